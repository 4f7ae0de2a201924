package app_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachRolesProgramLinksOnlyItsOwnLibraries(t *testing.T) {
	t.Parallel()
	linkedBy := map[string]string{
		"github.com/evanw/esbuild/pkg/api": "gateway", "github.com/xuri/excelize/v2": "gateway", "modernc.org/sqlite": "projector",
		"hellapagos/internal/play/botrunner": "coordinator", "github.com/nats-io/nats-server/v2/server": "nobody",
		"github.com/minio/minio-go/v7": "coordinator, projector", "hellapagos/internal/pipeline/archive": "coordinator, projector",
	}
	for _, role := range []string{"gateway", "coordinator", "projector"} {
		listed, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "hellapagos/cmd/"+role).Output()
		require.NoError(t, err)
		for library, user := range linkedBy {
			assert.Equal(t, strings.Contains(user, role), slices.Contains(strings.Fields(string(listed)), library), "whether the %s links %s", role, library)
		}
	}
}
