//go:build system

package deploy_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSystemdUnderstandsTheUnit(t *testing.T) {
	t.Parallel()
	// It only warns of a line that it passes over, so any output is a failure.
	verify := func(unit string) string {
		said, err := exec.Command("systemd-analyze", "verify", write(t, filepath.Join(t.TempDir(), "hellapagos.service"), unit)).CombinedOutput()
		require.NoError(t, err, "%s", said)
		return string(said)
	}
	unit := strings.ReplaceAll(read(t, repository+"/deploy/hellapagos.service"), hellapagos, program(hellapagos))
	assert.Empty(t, verify(unit))
	assert.Contains(t, verify(strings.ReplaceAll(unit, "ProtectHome", "ProtectHouse")), "ProtectHouse")
}
