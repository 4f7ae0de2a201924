package referee_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/tools/referee"
)

func TestEveryScenarioGivesItsResult(t *testing.T) {
	wants, err := filepath.Glob("testdata/*.want.json")
	require.NoError(t, err)
	require.NotEmpty(t, wants)
	for _, path := range wants {
		name := strings.TrimSuffix(path, ".want.json")
		t.Run(filepath.Base(name), func(t *testing.T) {
			got, err := referee.Play(readFile(t, name+".json"))
			require.NoError(t, err)
			assert.JSONEq(t, string(readFile(t, path)), string(got))
		})
	}
}

func readFile(tb testing.TB, path string) []byte {
	tb.Helper()
	data, err := os.ReadFile(path)
	require.NoError(tb, err)
	return data
}
