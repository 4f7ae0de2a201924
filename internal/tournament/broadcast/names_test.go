package broadcast_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func TestARostersEntrantHasOneNameEverywhere(t *testing.T) {
	t.Parallel()
	plan := apptest.Swiss(1, 3)
	plan["chat_on_air"] = true
	s := newStage(t, 2, plan)
	upload := func(name string) { s.cup.Post("/roster", "name,ref\n"+name+",7\n").OK() }
	upload("Sara Karimi")
	var found protocol.EntrantsPage
	s.cup.Get("/entrants?q=Sara").OK().Into(&found)
	player := s.SignUp("Nickname")
	s.cup.As(player).Post("/claim", apptest.Object{"code": found.Entrants[0].Code}).OK()
	s.cup.Send("start").OK()
	game := s.seated(1)[0].Game
	say(player, game, "Hello")
	s.showUpTo(time.Now())
	feed := s.feed("").untilShows(game)
	assert.NotContains(t, fmt.Sprint(feed.heard), "Nickname")
	assert.Equal(t, "Sara Karimi", feed.talk.Messages[0].Name)

	upload("Sara Karami")
	feed.until(func() bool { return feed.talk.Messages[0].Name == "Sara Karami" })
	s.Finish(game, append(s.players, player)...)
	table := "/v1/games/" + game
	for _, path := range []string{table, table + "/chat", table + "/replay", table + "/replay/chat", s.path("/standings"), s.path("/tables")} {
		body := string(s.Spectator().Get(path).OK().Body)
		assert.Contains(t, body, "Sara Karami", path)
		assert.NotRegexp(t, "Nickname|Karimi", body, path)
	}

	player.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	assert.NotContains(t, string(s.Spectator().Get(table+"/replay").OK().Body), "Sara")
	feed.until(func() bool {
		return !strings.Contains(fmt.Sprint(feed.view.Seats, feed.channel.Standings, feed.talk), "Sara")
	})
}
