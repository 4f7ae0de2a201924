package verify_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/tools/verify"
)

// testdata/version-N holds records as the first release of that ruleset wrote them. Never rewrite them.
func TestGoldenRecordsFreezeEachRuleset(t *testing.T) {
	folders, err := filepath.Glob("testdata/version-*")
	require.NoError(t, err)
	require.NotEmpty(t, folders)
	for i := range folders {
		paths, err := filepath.Glob(fmt.Sprintf("testdata/version-%d/*.ndjson", i+1))
		require.NoError(t, err)
		all := ""
		for _, path := range paths {
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			report, err := verify.Record(data, verify.Kept{})
			require.NoError(t, err, path)
			assert.Equal(t, i+1, report.Table.RulesVersion, path)
			all += string(data)
		}
		for _, id := range ruleset.ByVersion(i + 1).IDs() {
			assert.Contains(t, all, `"character":"`+id, "no record of version %d has the %s", i+1, id)
		}
	}
}
