package app_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app/standalone"
	"hellapagos/internal/people/chat"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func anything[Data any](Data) bool { return true }

func TestOneSubscriptionOpensATableWithItsChatAndTakesItsMoves(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	game, players := server.Game(3, object{"timers": object{"choose": 600}})
	players[1].Send(game, object{"type": "say", "text": "Before you came"}).OK()
	socket, stranger := players[0].Follow("table/"+game), server.SignUp("Stranger").Follow("table/"+game)

	assert.Equal(t, players[0].View(game), apptest.NextData(socket, "view", anything[protocol.View]))
	assert.Equal(t, "Before you came", apptest.NextData(socket, "earlier_chat", anything[chat.Page]).Messages[0].Text)
	assert.Nil(t, apptest.NextData(stranger, "view", anything[protocol.View]).You)

	players[1].Send(game, object{"type": "say", "text": "Private"}).OK()
	move := choose(1, "build")
	move["id"] = "first"
	socket.Send(object{"type": "command", "topic": "table/" + game, "command": move})
	ack := socket.Next("ack", "error")
	assert.Equal(t, []any{"ack", "first"}, []any{ack.Type, ack.ID})
	assert.NotNil(t, players[0].View(game).You.Move)
	assert.Equal(t, "view", stranger.Next("view", "chat", "earlier_chat").Type, "a private table's chat is for those seated there")
}

func TestMovedStandsInForAViewAndShowsAMoveOnlyToItsMover(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	game, players := server.Game(3, object{"timers": object{"choose": 600}})
	follow := func(client *apptest.Client) *apptest.Socket {
		socket := client.Follow()
		socket.Send(object{"type": "subscribe", "topic": "table/" + game, "moved": true})
		socket.Next("view")
		return socket
	}
	mover, moversTablet, other, spectator := follow(players[2]), follow(players[2]), follow(players[0]), follow(server.Spectator())
	plain := players[1].Follow("table/" + game)
	plain.Next("view")
	expect := func(socket *apptest.Socket, data string) {
		t.Helper()
		frame := socket.Next("view", "moved")
		require.Equal(t, "moved", frame.Type)
		assert.JSONEq(t, data, string(frame.Data))
	}

	version := players[2].Send(game, choose(1, "build")).Version()
	for _, socket := range []*apptest.Socket{mover, moversTablet} {
		expect(socket, fmt.Sprintf(`{"version":%d,"seats":[2],"move":{"actions":["build"]}}`, version))
	}
	for _, socket := range []*apptest.Socket{other, spectator} {
		expect(socket, fmt.Sprintf(`{"version":%d,"seats":[2]}`, version))
	}
	assert.Equal(t, players[1].View(game), apptest.NextData(plain, "view", anything[protocol.View]))

	players[0].Send(game, choose(1, "water")).OK()
	expect(other, fmt.Sprintf(`{"version":%d,"seats":[0,2],"move":{"actions":["water"]}}`, version+1))
	players[1].Send(game, choose(1, "build")).OK()
	assert.Equal(t, players[0].View(game), apptest.NextData(other, "view", anything[protocol.View]), "a new phase is a whole view")
}

func TestACommandRightAfterItsSubscriptionWaitsForTheTopic(t *testing.T) {
	t.Parallel()
	game, players := apptest.Start(t).Game(3, object{"timers": object{"choose": 600}})
	socket := players[0].Follow("table/" + game)
	socket.Send(object{"type": "command", "topic": "table/" + game, "command": choose(1, "build")})
	assert.Equal(t, "ack", socket.Next("ack", "error").Type)
}

func TestABadSubscriptionOrFrameIsRefusedAndTheSocketGoesOn(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	game, _ := server.Lobby(1, nil)
	socket := server.Spectator().Follow()
	for topic, want := range map[string]protocol.Code{
		"me": protocol.Unauthenticated, "table/none": protocol.NotFound, "table/>": protocol.NotFound, "table": protocol.NotFound,
		"changes/weather": protocol.NotFound, "changes/moderation": protocol.Forbidden,
		"tournament/none": protocol.NotFound, "standings/a.*": protocol.NotFound, `we"ather`: protocol.NotFound,
	} {
		socket.Send(object{"type": "subscribe", "topic": topic})
		refused := socket.Next("refused")
		assert.Equal(t, topic, refused.Topic)
		assert.Contains(t, string(refused.Data), fmt.Sprintf(`"code":%q`, want), topic)
	}
	socket.Send("not JSON")
	assert.Equal(t, protocol.Malformed, socket.Next("error").Code)
	socket.Send(object{"type": "command", "topic": "table/" + game, "command": object{"type": "start"}})
	assert.Equal(t, protocol.Conflict, socket.Next("error").Code)
	socket.Send(object{"type": "subscribe", "topic": "table/" + game})
	assert.Equal(t, "table/"+game, socket.Next("view").Topic)
}

func TestATournamentIsPushedWithEachReadersOwnPart(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	plan := apptest.Swiss(1, 3)
	plan["timers"] = object{"choose": 60}
	event, sara := server.SignUp("Organiser").Host(plan), server.SignUp("Sara")
	page, watcher := sara.Follow("me", "tournament/"+event.ID), server.Spectator().Follow("standings/"+event.ID)
	bulletin := server.Spectator().Follow("bulletin/" + event.ID)
	assert.Nil(t, apptest.NextData(bulletin, "tournament", anything[protocol.Tournament]).You)

	event.As(sara).Send("join").OK()
	pushed := apptest.NextData(page, "tournament", func(seen protocol.Tournament) bool { return seen.Entrants == 1 })
	assert.Equal(t, event.As(sara).Overview(), pushed)
	apptest.NextData(watcher, "standings", func(page protocol.StandingsPage) bool { return page.Total == 1 })

	event.Send("announce", "text", "Welcome").OK()
	assert.Len(t, apptest.NextData(bulletin, "tournament", anything[protocol.Tournament]).Announcements, 1, "a bulletin leaves the entry out")

	event.Send("add_bots", "count", 2).OK()
	event.Send("start").OK()
	var call struct{ Game string }
	require.NoError(t, json.Unmarshal(page.Next("table").Data, &call))
	view := sara.View(call.Game)
	assert.Greater(t, view.Deadline.Sub(*event.Overview().RoundBegan), 67*time.Second, "there is time to arrive")
}

func TestAnOrganiserIsPushedThePasswordAndHearsOfAReport(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	host, sara, omid := server.SignUp("Organiser"), server.SignUp("Sara"), server.SignUp("Omid")
	plan := apptest.Swiss(1, 3)
	plan["conditions"] = object{"password": "open sesame"}
	event := host.Host(plan)
	event.As(sara).Send("join", "password", "open sesame").OK()
	event.As(omid).Send("join", "password", "open sesame").OK()
	event.As(omid).Post("/chat", object{"text": "Rude"}).Expect(http.StatusCreated)
	console := host.Follow("tournament/" + event.ID)
	shown := apptest.NextData(console, "tournament", anything[protocol.Tournament])
	assert.Equal(t, "open sesame", shown.Conditions.Password)
	assert.NotContains(t, string(sara.Follow("tournament/"+event.ID).Next("tournament").Data), "sesame")

	event.As(sara).Post("/chat/reports", object{"player": omid.ID}).Expect(http.StatusNoContent)
	assert.Equal(t, shown, apptest.NextData(console, "tournament", anything[protocol.Tournament]))
}

func TestAnErasedNameLeavesWhatWasPushed(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	host, sara := server.SignUp("Dariush"), server.SignUp("Nickname")
	event := host.Host(apptest.Swiss(1, 3))
	event.Post("/roster", "name\nSara Karimi\n").OK()
	event.As(sara).Post("/claim", object{"code": event.Entrants()[0].Code}).OK()
	standings, bulletin := server.Spectator().Follow("standings/"+event.ID), server.Spectator().Follow("bulletin/"+event.ID)
	eraseAndHear := func(player *apptest.Client, name string, socket *apptest.Socket, kind string) {
		shows := func(data json.RawMessage) bool { return bytes.Contains(data, []byte(name)) }
		apptest.NextData(socket, kind, shows)
		player.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
		apptest.NextData(socket, kind, func(data json.RawMessage) bool { return !shows(data) })
	}
	eraseAndHear(sara, "Sara Karimi", standings, "standings")
	eraseAndHear(host, "Dariush", bulletin, "tournament")
}

func TestSpectatorsLeaveRoomForPlayers(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, func(flags *standalone.Serve) { flags.MaxConnections = 10 })
	game, players := server.Lobby(1, nil)
	for range 9 {
		server.Spectator().Socket(game)
	}
	server.Spectator().Get("/v1/games/"+game+"/stream").Refused(http.StatusServiceUnavailable, protocol.Unavailable)
	players[0].Socket(game).Next("view")
}

func TestAChangeIsAnnouncedAndOnlyModeratorsHearOfReports(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	player, moderator := server.SignUp("Sara"), server.SignUp("Moderator")
	server.Moderate(sanction.AddModerator, moderator)
	assert.Equal(t, "refused", player.Follow("changes/moderation").Next("changed", "refused").Type)

	queue := moderator.Follow("changes/moderation")
	require.Equal(t, "changed", queue.Next("changed", "refused").Type, "a topic begins with a notice")
	player.Post("/v1/players/"+moderator.ID+"/reports", object{"reason": "Rude"}).Expect(http.StatusNoContent)
	queue.Next("changed")
}
