package app_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app/operator"
	"hellapagos/internal/app/standalone"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func TestCheckNamesDamageAndAcceptLossParksWhatItHit(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	game, players := finished(t, server)
	check := func() (string, error) {
		var said strings.Builder
		err := (&operator.Check{Installation: folder(server.Flags.Data)}).Run(t.Context(), printing(&said))
		return said.String(), err
	}
	said, err := check()
	require.NoError(t, err)
	assert.Contains(t, said, "Nothing is damaged")
	stream := fmt.Sprintf("EVT_%02d", server.Bus.PartitionOf(game))
	require.NoError(t, server.Stop())

	block := filepath.Join(server.Flags.Data, "jetstream", "$G", "streams", stream, "msgs", "1.blk")
	damaged, err := os.ReadFile(block)
	require.NoError(t, err)
	damaged[len(damaged)/2] ^= 1
	require.NoError(t, os.WriteFile(block, damaged, 0o600))
	said, err = check()
	require.Error(t, err)
	assert.Contains(t, said, "stream "+stream+": "+filepath.Join("msgs", "1.blk")+" is damaged at byte")
	_, err = server.Flags.Start(t.Context(), io.Discard)
	require.ErrorContains(t, err, stream)

	server.Flags.AcceptLoss = true
	server.Restart()
	players[0].Get("/v1/games/"+game).Refused(http.StatusLocked, protocol.Parked)
	kept, err := filepath.Glob(filepath.Join(server.Flags.Data, "damaged", "*", stream, "msgs", "1.blk"))
	require.NoError(t, err)
	require.Len(t, kept, 1)
	content, err := os.ReadFile(kept[0])
	require.NoError(t, err)
	assert.Equal(t, damaged, content)
	said, err = check()
	require.Error(t, err)
	assert.Contains(t, said, game)

	server.Flags.AcceptLoss = false
	server.Restart()
	finished(t, server)
}

func TestARotatedTokenKeyIsNoDamage(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	path, fresh := filepath.Join(server.Flags.Data, standalone.TokenKeyFile), strings.Repeat("k", 32)
	old, err := os.ReadFile(path)
	require.NoError(t, err)
	for _, keys := range []string{fresh + "," + string(old), fresh + "\r\n"} {
		require.NoError(t, os.WriteFile(path, []byte(keys), 0o600))
		server.Restart()
	}
	require.NoError(t, os.Remove(path))
	assert.ErrorContains(t, standalone.CheckTokenKeys(server.Flags.Data), "sign every player out")
}

func TestAStorageLimitIsReadAsPeopleTypeIt(t *testing.T) {
	t.Parallel()
	var size standalone.Size
	for text, bytes := range map[string]standalone.Size{"400MB": 400e6, " 1.5 gb ": 1.5e9, "20G": 20e9, "2GiB": 2 << 30, "2Gi": 2 << 30} {
		require.NoError(t, size.UnmarshalText([]byte(text)))
		assert.Equal(t, bytes, size, text)
	}
	for text, cause := range map[string]string{"1,5GB": "comma", "400": "give a unit", "-1GB": "not a size", "lots": "not a size", "9EB": "not a size"} {
		assert.ErrorContains(t, size.UnmarshalText([]byte(text)), cause)
	}
}
