package app_test

import (
	"net/http"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/results"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

type object = apptest.Object

func choose(step int, action string) object {
	return object{"type": "choose", "step": step, "actions": []string{action}}
}

func withID(id string, command object) object {
	command["id"] = id
	return command
}

func TestAPersonPlaysAWholeGameAgainstBots(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	host := server.SignUp("سارا")
	game := host.Create(object{"options": object{"max_rounds": 2}})
	socket, stream := host.Socket(game), server.Spectator().Stream("/v1/games/"+game+"/stream")
	assert.Equal(t, "hellapagos.v1", socket.Conn.Subprotocol())
	first, err := socket.Read()
	require.NoError(t, err)
	assert.Equal(t, protocol.PhaseLobby, first.View.Phase)
	assert.NotEmpty(t, first.View.Commitment)

	for i, command := range []string{"add_bot", "add_bot", "start"} {
		socket.Send(object{"id": strconv.Itoa(i), "type": command})
		assert.Equal(t, apptest.Frame{Type: "ack", ID: strconv.Itoa(i), Version: i + 2}, socket.Next("ack", "error"))
	}
	final := server.Finish(game, host)
	require.NotNil(t, final.Ending)
	assert.Equal(t, "سارا", final.Seats[final.You.Seat].Name)

	for last := 0; last < final.Version; {
		var seen protocol.View
		event := stream.Next("view", &seen)
		require.Greater(t, seen.Version, last)
		require.Equal(t, strconv.Itoa(seen.Version), event.ID)
		require.NotContains(t, event.Data, `"you"`)
		last = seen.Version
	}
	var history struct{ Rounds []protocol.Round }
	host.Get("/v1/games/" + game + "/history").OK().Into(&history)
	assert.Len(t, history.Rounds, final.Round)

	server.Restart()
	assert.Equal(t, final, host.View(game), "a finished game reads the same from the log")
}

func TestTenPlayersWhoActInTheSameInstantAreAllCounted(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	players := []*apptest.Client{server.SignUp("Host")}
	game := players[0].Create(object{"preset": "long"})
	for _, name := range []string{"Ana", "Ben", "Cem", "Dev", "Eva", "Fay", "Gus", "Hal", "Ida"} {
		players = append(players, server.SignUp(name))
	}
	together := func(players []*apptest.Client, command object) {
		var sending sync.WaitGroup
		gun := make(chan struct{})
		for _, player := range players {
			sending.Go(func() {
				<-gun
				reply := player.Send(game, command)
				assert.Equal(t, http.StatusOK, reply.Status, "%s", reply.Body)
			})
		}
		close(gun)
		sending.Wait()
	}
	together(players[1:], object{"type": "join"})
	server.SignUp("Late").Send(game, object{"type": "join"}).Refused(http.StatusConflict, protocol.TableFull)
	players[0].Send(game, object{"type": "start"}).OK()
	together(players, choose(1, "build"))
	view := players[0].View(game)
	assert.Equal(t, protocol.PhaseVote, view.Phase)
	assert.Equal(t, 1+9+1+10, view.Version)
	for _, seat := range view.Seats {
		assert.Equal(t, 1, seat.Built)
	}
}

func TestACommandHasOneEffectHoweverOftenItIsSent(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	game, players := server.Game(3, object{"preset": "long"})
	first := players[0].Send(game, withID("a", choose(1, "build"))).Version()
	changed := players[0].Send(game, withID("b", choose(1, "water"))).Version()
	retry := func() {
		assert.Equal(t, first, players[0].Send(game, withID("a", choose(1, "build"))).Version())
		view := players[0].View(game)
		assert.Equal(t, []protocol.Action{"water"}, view.You.Move.Actions)
	}
	retry()
	assert.Equal(t, changed, players[0].View(game).Version)
	server.Restart()
	retry()

	assert.Greater(t, players[1].Send(game, withID("a", choose(1, "food"))).Version(), changed, "an ID is one player's")
	players[2].Send(game, choose(1, "food")).OK()
	players[2].Send(game, choose(1, "build")).Refused(http.StatusConflict, protocol.StaleStep)
	server.Finish(game, players...)
	assert.Equal(t, first, players[0].Send(game, withID("a", choose(1, "build"))).Version(), "also when the game has left memory")
}

func TestARefusedCommandIsJudgedAfreshOnlyWhenSentAgain(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	game, players := server.Lobby(2, nil)
	start := object{"id": "s", "type": "start"}
	players[0].Send(game, start).Refused(http.StatusConflict, protocol.TooFewPlayers)
	players[0].Send(game, object{"type": "add_bot"}).OK()
	server.Restart()
	players[0].Send(game, object{"type": "add_bot"}).OK()
	players[0].Send(game, start).OK()
	assert.Len(t, players[0].View(game).Seats, 4)
}

func TestATableWhereNobodyMovesEndsByItself(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	game, _ := server.Game(3, object{"timers": object{"choose": 1, "vote": 1, "board": 1}})
	view := server.Spectator().Await(game, func(view protocol.View) bool { return view.Phase == protocol.PhaseOver })
	assert.Contains(t, []protocol.Ending{protocol.Perished, protocol.Stranded}, *view.Ending)
	apptest.Until(t, "its result is stored", func() bool {
		result, err := results.NewIndex(server.Bus).OfGame(t.Context(), game)
		return err == nil && result.Ending == *view.Ending
	})
}

func TestAnIdempotencyKeyGivesOneTable(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	host, other := server.SignUp("Ana"), server.SignUp("Ben")
	create := func(player *apptest.Client) string {
		return string(player.Do(http.MethodPost, "/v1/games", object{"public": true}, "Idempotency-Key", "k").Expect(http.StatusCreated).Body)
	}
	first := create(host)
	server.Restart()
	assert.Equal(t, first, create(host))
	assert.NotEqual(t, first, create(other))
	assert.NotContains(t, first, ids.Derive("game", host.ID, "", "k"), "it cannot be worked out from what is public")
	host.Create(nil)

	var page struct {
		Games []struct{ Host string }
		Next  string
	}
	server.Spectator().Get("/v1/games?limit=1").OK().Into(&page)
	assert.Equal(t, "Ben", page.Games[0].Host)
	after := page.Next
	page.Next = ""
	server.Spectator().Get("/v1/games?limit=1&after=" + after).OK().Into(&page)
	assert.Equal(t, "Ana", page.Games[0].Host)
	assert.Empty(t, page.Next, "the private table is not listed")
}

func TestARematchCallsTheSameCompanyToOneLobby(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	game, players := server.Game(3, object{"record": "sealed", "options": object{"max_rounds": 1}})
	path := "/v1/games/" + game + "/rematch"
	players[0].Post(path, nil).Refused(http.StatusConflict, protocol.NotOver)
	server.Finish(game, players...)
	server.SignUp("Stranger").Post(path, nil).Refused(http.StatusForbidden, protocol.NotSeated)

	early := players[1].Stream("/v1/me/stream")
	var rematch, same struct{ ID string }
	players[0].Post(path, nil).OK().Into(&rematch)
	for _, stream := range []*apptest.Events{early, players[2].Stream("/v1/me/stream")} {
		var call struct {
			Game   string
			Origin protocol.Origin
		}
		stream.Next("table", &call)
		assert.Equal(t, rematch.ID, call.Game)
		assert.Equal(t, protocol.Origin{Kind: protocol.OriginRematch, Game: game}, call.Origin)
	}
	players[1].Post(path, nil).OK().Into(&same)
	assert.Equal(t, rematch, same)
	lobby := players[1].View(rematch.ID)
	assert.Len(t, lobby.Seats, 2)
	assert.Equal(t, protocol.RecordSealed, lobby.Settings.Record)

	players[0].Send(rematch.ID, object{"type": "leave"}).OK()
	players[1].Send(rematch.ID, object{"type": "leave"}).OK()
	players[2].Post(path, nil).OK().Into(&same)
	assert.Equal(t, protocol.PhaseLobby, players[2].View(same.ID).Phase, "an abandoned rematch is stepped over")
}
