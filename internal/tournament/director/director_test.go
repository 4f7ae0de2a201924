package director_test

import (
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func TestATableWithAPersonNeverWaitsForBots(t *testing.T) {
	server := apptest.Start(t)
	organiser := server.SignUp("Organiser")
	large, small := organiser.Host(apptest.Swiss(1, 3)), organiser.Host(apptest.Swiss(1, 3))
	large.Send("add_bots", "count", 899).OK()
	large.Send("join").OK()
	large.Send("start").OK()
	game := large.Await(func(seen protocol.Tournament) bool { return seen.You.Game != "" }).You.Game
	// A pause admits no more of the bots' tables, so this would wait for good if it stood behind them.
	large.Send("pause").OK()
	apptest.Until(t, "the person's game is made", func() bool { return organiser.Get("/v1/games/"+game).Status == http.StatusOK })

	small.Send("add_bots", "count", 9).OK()
	small.Send("start").OK()
	small.Await(apptest.Over)

	// The seed is shown once every table is accounted for, those whose games were never made too.
	large.Send("cancel").OK()
	large.Await(func(seen protocol.Tournament) bool { return seen.Seed != "" })
	for _, table := range large.Tables() {
		require.NotEmpty(t, table.Ending)
	}
}

func TestARestartCreatesNoLiveTableAgain(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	event := server.SignUp("Organiser").Host(apptest.Swiss(1, 3))
	event.Send("add_bots", "count", 2).OK()
	event.Send("join").OK()
	event.Send("start").OK()
	game := event.Await(func(seen protocol.Tournament) bool { return seen.You.Game != "" }).You.Game
	apptest.Until(t, "the game is made", func() bool { return server.Spectator().Get("/v1/games/"+game).Status == http.StatusOK })

	server.Restart()
	// A director passes a pause on only to a table that it knows to exist.
	event.Send("pause").OK()
	server.Spectator().Await(game, func(view protocol.View) bool { return view.Paused })
	reply, err := http.Get("http://" + server.OpsAddress + "/metrics")
	require.NoError(t, err)
	defer reply.Body.Close()
	metrics, err := io.ReadAll(reply.Body)
	require.NoError(t, err)
	require.Regexp(t, `commands_total\{.*"tournament_pause".*\} 1`, string(metrics))
	require.NotRegexp(t, `commands_total\{.*"create".*\} [1-9]`, string(metrics))
}
