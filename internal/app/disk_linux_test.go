package app_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func TestADiskThatTakesNoMoreRefusesCommandsAndLosesNone(t *testing.T) {
	t.Parallel()
	server := apptest.StartProcess(t, "--ops-listen", "127.0.0.1:0")
	game, players := server.Game(3, object{"options": object{"max_rounds": 1}})
	players[0].Send(game, choose(1, "build")).OK()

	// A limit on the size of files fails writes as a full disk does, and needs no privilege.
	require.NoError(t, unix.Prlimit(server.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Max: unix.RLIM_INFINITY}, nil))
	move := withID("m", choose(1, "food"))
	players[1].Send(game, move).Refused(http.StatusServiceUnavailable, protocol.Unavailable)
	assert.False(t, players[0].View(game).Seats[1].Moved, "what is not stored is not shown")
	ops := (&apptest.Site{T: t, URL: "http://" + server.OpsAddress}).Spectator()
	assert.Contains(t, string(ops.Get("/readyz").Expect(http.StatusServiceUnavailable).Body), "file too large")

	require.NoError(t, unix.Prlimit(server.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: unix.RLIM_INFINITY, Max: unix.RLIM_INFINITY}, nil))
	apptest.Until(t, "the move is taken, with no restart", func() bool { return players[1].Send(game, move).Code() == "" })
	ops.Get("/readyz").OK()
	players[0].Create(nil)

	server.Restart()
	assert.Equal(t, []protocol.Action{"build"}, players[0].View(game).You.Move.Actions)
	players[1].Send(game, move).OK()
	server.Finish(game, players...)
}
