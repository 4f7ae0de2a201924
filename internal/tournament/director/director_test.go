package director_test

import (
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
