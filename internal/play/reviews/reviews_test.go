package reviews_test

import (
	"net/http"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app/standalone"
	"hellapagos/internal/domain/review"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

var oneRound = apptest.Object{"preset": "contest", "options": apptest.Object{"boat_wood": 1, "max_rounds": 1}}

func TestAFinishedGameHasTheSameReviewForEveryoneAndAfterARestart(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	game, players := server.Game(3, oneRound)
	stranger, path := server.Spectator(), "/v1/games/"+game+"/review"
	players[0].Get(path+"?seat=0").Refused(http.StatusConflict, protocol.NotOver)
	stranger.Get("/v1/games/nothing/review?seat=0").Refused(http.StatusNotFound, protocol.NotFound)
	end := server.Finish(game, players...)
	for _, query := range []string{"", "?seat=-2", "?seat=all", "?seat=3"} {
		assert.Equal(t, protocol.Malformed, stranger.Get(path+query).Code(), query)
	}

	reply := players[1].Get(path + "?seat=1").OK()
	var report review.Report
	reply.Into(&report)
	require.Len(t, report.Moves, end.Step-1)
	assert.Equal(t, protocol.PhaseChoose, report.Moves[0].Phase)
	assert.GreaterOrEqual(t, len(report.Moves[0].Options), 4)
	server.Restart()
	assert.Equal(t, reply.Body, stranger.Get(path+"?seat=1").OK().Body)
}

func TestOnlyNewReviewsCountForAPlayersLimit(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, func(serve *standalone.Serve) { serve.RateLimit = true })
	var paths []string
	for range 4 {
		// With no food and one life, a game is over in a round.
		game, players := server.Game(8, apptest.Object{"record": "sealed", "options": apptest.Object{"life": 1, "food": 0, "max_rounds": 1}})
		server.Finish(game, players...)
		for seat := range players {
			paths = append(paths, "/v1/games/"+game+"/review?seat="+strconv.Itoa(seat))
		}
	}
	eager := server.SignUp("Eager")
	for _, path := range paths[:30] {
		eager.Get(path).OK()
	}
	refused := eager.Get(paths[30])
	refused.Refused(http.StatusTooManyRequests, protocol.RateLimited)
	assert.NotEmpty(t, refused.Header.Get("Retry-After"))
	eager.Get(paths[0]).OK()
	server.SignUp("Other").Get(paths[30]).OK()
}
