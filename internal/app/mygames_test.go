package app_test

import (
	"net/http"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"hellapagos/internal/play/mygames"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func gamesOf(player *apptest.Client, query string) (games []string) {
	for after := ""; ; {
		var page mygames.Page
		player.Get("/v1/me/games?" + query + "&after=" + after).OK().Into(&page)
		for _, game := range page.Games {
			games = append(games, game.ID+" "+string(game.Phase))
		}
		after = page.Next
		if after == "" {
			return games
		}
	}
}

func TestMyGamesListsLiveTablesThenFinishedOnesOnPagesOfAnySize(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	sara, omid := server.SignUp("Sara"), server.SignUp("Omid")
	start := func() string {
		game := sara.Create(object{"bots": []string{"easy", "easy"}, "options": object{"max_rounds": 1}, "timers": object{"choose": 600}})
		sara.Send(game, object{"type": "start"}).OK()
		return game
	}
	running, first, second, lobby, left := start(), start(), start(), omid.Create(nil), sara.Create(nil)
	sara.Send(lobby, object{"type": "join"}).OK()
	sara.Send(left, object{"type": "leave"}).OK()
	server.Finish(first, sara)
	server.Finish(second, sara)

	expected := []string{lobby + " lobby", running + " choose", second + " over", first + " over"}
	for limit := 5; limit > 0; limit-- {
		assert.Equal(t, expected, gamesOf(sara, "limit="+strconv.Itoa(limit)), limit)
	}
	server.Restart()
	assert.Equal(t, expected, gamesOf(sara, ""))
	assert.Equal(t, expected[:2], gamesOf(sara, "live=true"))
	assert.Equal(t, expected[:1], gamesOf(omid, ""))
	sara.Get("/v1/me/games?after=nonsense").Refused(http.StatusBadRequest, protocol.Malformed)
}
