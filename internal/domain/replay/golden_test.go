package replay_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain/replay"
	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/testkit/gametest"
	"hellapagos/internal/tools/verify"
)

// The files in testdata stand for installations' logs and players' records. Add to them, and never rewrite them.
func TestStoredLogsStillGiveTheirRecordsByteForByte(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.log.ndjson")
	require.NoError(t, err)
	var all []byte
	for _, path := range paths {
		stored, err := os.ReadFile(path)
		require.NoError(t, err)
		all = append(all, stored...)
		var log []decider.Stored
		for line := range bytes.Lines(stored) {
			log = append(log, decider.Stored{Data: line})
		}
		want, err := os.ReadFile(strings.Replace(path, ".log.", ".record.", 1))
		require.NoError(t, err)
		got, err := replay.Export(gametest.ID, log)
		require.NoError(t, err)
		assert.Equal(t, string(want), string(got), path)
		_, err = verify.Record(want, verify.Kept{})
		assert.NoError(t, err, path)
	}
	for name := range events.Game {
		assert.True(t, bytes.Contains(all, []byte(`{"type":"`+name+`"`)), "no stored log has a %s event", name)
	}
}
