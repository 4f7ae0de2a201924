package app_test

import (
	"net/http"
	"slices"
	"strconv"
	"testing"
	"time"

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

func TestMyGamesNameOpponentsAndWhoseMoveItIsAndStatsCountThem(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	sara, omid := server.SignUp("Sara"), server.SignUp("Omid")
	newest := func(player *apptest.Client) mygames.Game {
		var page mygames.Page
		player.Get("/v1/me/games").OK().Into(&page)
		return page.Games[0]
	}
	const day = 86_400
	game := sara.Create(object{"preset": "contest", "bots": []string{"easy"}, "options": object{"max_rounds": 1}, "timers": object{"choose": day}})
	omid.Send(game, object{"type": "join"}).OK()
	assert.Equal(t, []any{false, time.Time{}}, []any{newest(sara).YourMove, newest(sara).Deadline}, "a lobby")

	sara.Send(game, object{"type": "start"}).OK()
	view := sara.View(game)
	sara.Send(game, object{"type": "choose", "step": view.Step, "actions": []string{"build"}}).OK()
	assert.False(t, newest(sara).YourMove)
	assert.True(t, newest(omid).YourMove)
	assert.WithinDuration(t, *view.Deadline, newest(omid).Deadline, 0)
	assert.Equal(t, []protocol.Person{{Player: sara.ID, Name: "Sara"}}, newest(omid).Opponents)

	view = server.Finish(game, sara, omid)
	over := newest(sara)
	assert.Equal(t, []any{false, 1, []protocol.Person{{Player: omid.ID, Name: "Omid"}}}, []any{over.YourMove, over.Bots, over.Opponents})

	own := slices.IndexFunc(view.Seats, func(seat protocol.Seat) bool { return seat.Player == sara.ID })
	tally := protocol.Tally{Games: 1}
	if slices.Contains(view.Winners, own) {
		tally.Wins = 1
	}
	var stats protocol.PlayerStats
	server.Spectator().Get("/v1/players/" + sara.ID + "/stats").OK().Into(&stats)
	assert.Equal(t, protocol.PlayerStats{
		Tally: tally, WithBots: tally, ByCharacter: map[protocol.Character]protocol.Tally{view.Seats[own].Character: tally}, Ratings: []protocol.RatingPoint{},
	}, stats)
	sara.Get("/v1/players/nobody/stats").Refused(http.StatusNotFound, protocol.NotFound)

	lena := server.SignUp("Lena")
	event := sara.Host(apptest.Swiss(1, 3))
	for _, player := range []*apptest.Client{sara, omid, lena} {
		event.As(player).Send("join").OK()
	}
	event.Send("hide_name", "entrant", 2).OK()
	event.Send("start").OK()
	apptest.Until(t, "they are seated", func() bool { return newest(sara).Origin != nil })
	assert.ElementsMatch(t, []protocol.Person{{Player: omid.ID}, {Player: lena.ID, Name: "Lena"}}, newest(sara).Opponents)
}
