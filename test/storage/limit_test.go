//go:build system && unix

package storage_test

import (
	"crypto/rand"
	"flag"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app/operator"
	"hellapagos/internal/app/standalone"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

var (
	limit = flag.String("limit", "6MB", "the --max-storage that a tournament fills")
	bots  = flag.Int("bots", 400, "how many bots that tournament has")
)

func prune(t testing.TB, data string) string {
	var said strings.Builder
	command := operator.Prune{Before: time.Now().Format(time.RFC3339Nano), Installation: folder(data)}
	require.NoError(t, command.Run(t.Context(), operator.Console{Stdout: &said, Stderr: &said}))
	return strings.TrimSpace(said.String())
}

func folderBytes(dir string) (total int64) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil
		}
		if info, err := entry.Info(); err == nil && !info.IsDir() {
			total += info.Size()
		}
		return nil
	})
	return total
}

func TestPruneBringsAFullServerBack(t *testing.T) {
	t.Parallel()
	server := apptest.StartProcess(t, "--max-storage", *limit)
	whileFull := func() { t.Log("full at", folderBytes(server.Data), "bytes") }
	game, players := server.FillAndPrune(*bots, whileFull, func() { t.Log(prune(t, server.Data)) })
	server.Finish(game, players...)
	t.Log("in play again at", folderBytes(server.Data), "bytes")
	assert.Contains(t, server.Logs.String(), "storage is full")
	assert.NotContains(t, server.Logs.String(), "parked")
	server.Restart()
}

func TestNearTheLimitGamesFinishAndAtItClocksStand(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, func(flags *standalone.Serve) { flags.MaxStorage = 10_000_000 })
	running, players := server.Game(3, apptest.Object{"options": apptest.Object{"max_rounds": 1}})
	occupy := func(bytes int, pressure bus.Pressure) {
		filler := make([]byte, bytes)
		_, _ = rand.Read(filler)
		require.NoError(t, server.Bus.SaveSnapshot(t.Context(), "filler", filler))
		apptest.Until(t, "the usage is measured", func() bool { return server.Bus.Usage().Pressure() == pressure })
	}
	const phase = 5 * time.Second
	timed, waiting := server.Game(3, apptest.Object{"timers": apptest.Object{"choose": phase.Seconds()}})
	before := waiting[0].View(timed)

	occupy(9_500_000, bus.Full)
	waiting[0].Send(timed, apptest.Object{"type": "choose"}).Refused(http.StatusServiceUnavailable, protocol.Unavailable)
	apptest.Until(t, "the deadline is past", func() bool { return time.Since(*before.Deadline) > time.Second })

	require.NoError(t, server.Bus.DropSnapshots(t.Context()))
	after := waiting[0].Await(timed, func(view protocol.View) bool { return view.Version > before.Version })
	assert.Equal(t, before.Step, after.Step, "the phase ran out while no move was taken")
	assert.True(t, after.Deadline.After(time.Now()))

	occupy(8_400_000, bus.NearlyFull)
	players[0].Post("/v1/games", nil).Refused(http.StatusServiceUnavailable, protocol.Unavailable)
	players[0].Do(http.MethodPut, "/v1/quick-match", nil).Refused(http.StatusServiceUnavailable, protocol.Unavailable)
	server.Finish(running, players...)
}
