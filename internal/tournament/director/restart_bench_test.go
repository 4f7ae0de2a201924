package director_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"hellapagos/internal/testkit/apptest"
)

// BenchmarkRestart kills a server that has -entrants people at tables. It measures the time from ready
// until a player has read their table and moved, for the first of 20 who try at once, and for the last.
func BenchmarkRestart(b *testing.B) {
	server := apptest.StartProcess(b, "--sync", *syncFlag)
	plan := apptest.Swiss(1, 5)
	plan["timers"] = apptest.Object{"choose": 600}
	event := server.SignUp("Organiser").Host(plan)
	players := make([]*apptest.Client, *entrantsFlag)
	var joins errgroup.Group
	joins.SetLimit(64)
	for i := range players {
		joins.Go(func() error {
			players[i] = server.SignUp(fmt.Sprint("Castaway ", i))
			event.As(players[i]).Send("join").OK()
			return nil
		})
	}
	require.NoError(b, joins.Wait())
	event.Send("start").OK()
	for _, table := range event.Tables() {
		apptest.Until(b, "the game exists", func() bool { return players[0].Get("/v1/games/"+table.Game).Code() == "" })
	}
	var first, last time.Duration
	for b.Loop() {
		movers, games := players[:20], map[*apptest.Client]string{}
		players = players[len(movers):]
		for _, player := range movers {
			games[player] = event.As(player).Overview().You.Game
		}
		server.Restart()
		ready, took := time.Now(), make([]time.Duration, len(movers))
		var moves sync.WaitGroup
		for i, player := range movers {
			moves.Go(func() {
				player.Move(games[player])
				took[i] = time.Since(ready)
			})
		}
		moves.Wait()
		first, last = max(first, slices.Min(took)), max(last, slices.Max(took))
	}
	b.ReportMetric(first.Seconds(), "worst-s/first-move")
	b.ReportMetric(last.Seconds(), "worst-s/twentieth-move")
}
