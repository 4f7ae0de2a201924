package app_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app/standalone"
	"hellapagos/internal/people/chat"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func sayText(text string) object { return object{"type": "say", "text": text} }

func chatPage(reader *apptest.Client, game, query string) (page chat.Page) {
	reader.Get("/v1/games/" + game + "/chat" + query).OK().Into(&page)
	return page
}

func chatTexts(reader *apptest.Client, game string) (texts []string) {
	for _, message := range chatPage(reader, game, "").Messages {
		texts = append(texts, message.Text)
	}
	return texts
}

func TestChatIsHeardLiveAndSaidOnceAcrossARestart(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	game, players := server.Lobby(2, nil)
	sara, omid := players[0], players[1]
	socket, stream := sara.Socket(game), omid.Stream("/v1/games/"+game+"/stream")
	const markup = `<img src=x> می` + "\u200c" + `سازم`

	socket.Send(withID("a", sayText(markup)))
	ack := socket.Next("ack", "error")
	require.Equal(t, apptest.Frame{Type: "ack", ID: "a", Version: sara.View(game).Version}, ack)
	var heard protocol.Message
	stream.Next("chat", &heard)
	assert.Equal(t, protocol.Message{ID: 1, Player: sara.ID, Name: sara.Name, Text: markup, At: heard.At}, heard)

	listener := sara.Socket(game)
	omid.Send(game, object{"id": "a", "type": "say", "phrase": "thanks", "player": sara.ID}).OK()
	phrase := listener.Next("chat").Message
	assert.Equal(t, protocol.Message{ID: 2, Player: omid.ID, Name: omid.Name, Phrase: protocol.PhraseThanks, About: sara.ID, At: phrase.At}, phrase)

	sara.Send(game, object{"type": "leave"}).OK()
	server.Restart()
	assert.Equal(t, ack.Version, sara.Send(game, withID("a", sayText(markup))).Version(), "a retry gets its first answer")
	assert.Equal(t, []protocol.Message{heard, phrase}, chatPage(omid, game, "").Messages)
}

func TestChatIsPagedAndRefusesBadInput(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	game, players := server.Lobby(1, nil)
	host := players[0]
	for _, bad := range []object{
		{}, {"text": " \u200b"}, {"phrase": "shout"}, {"phrase": "hello", "text": "hi"},
		{"phrase": "hello", "player": host.ID}, {"phrase": "expel", "player": "nobody"},
	} {
		bad["type"] = "say"
		host.Send(game, withID("0", bad)).Refused(http.StatusBadRequest, protocol.Malformed)
	}
	host.Send(game, sayText(strings.Repeat("ن", 501))).Refused(http.StatusRequestEntityTooLarge, protocol.TooLarge)
	host.Send("nowhere", sayText("hi")).Refused(http.StatusNotFound, protocol.NotFound)
	host.Get("/v1/games/%3E/chat").Refused(http.StatusNotFound, protocol.NotFound)
	assert.JSONEq(t, `{"messages": []}`, string(host.Get("/v1/games/"+game+"/chat").OK().Body))

	for i := range 6 {
		host.Send(game, withID(strconv.Itoa(i), sayText(strconv.Itoa(i)))).OK()
	}
	var pages []string
	for after := "0"; after != ""; {
		page, texts := chatPage(host, game, "?limit=2&after="+after), ""
		for _, message := range page.Messages {
			texts += message.Text
		}
		pages, after = append(pages, texts), page.Next
	}
	assert.Equal(t, []string{"01", "23", "45"}, pages)

	require.NoError(t, server.Bus.Chat().Purge(t.Context(), "", 0))
	host.Send(game, sayText("after the old ones expired")).OK()
	assert.Equal(t, []string{"after the old ones expired"}, chatTexts(host, game))
}

func TestSpectatorsReadChatOnlyAtPublicTables(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	game, players := server.Lobby(2, nil)
	host, removed, stranger := players[0], players[1], server.SignUp("Stranger")
	outsiders := []*apptest.Client{removed, stranger, server.Spectator()}
	var sockets []*apptest.Socket
	for _, outsider := range outsiders {
		sockets = append(sockets, outsider.Socket(game))
	}
	host.Send(game, object{"type": "remove", "player": removed.ID}).OK()
	host.Send(game, sayText("private")).OK()
	stranger.Send(game, sayText("let me in")).Refused(http.StatusForbidden, protocol.NotSeated)
	for _, outsider := range outsiders {
		outsider.Get("/v1/games/"+game+"/chat").Refused(http.StatusForbidden, protocol.NotSeated)
	}

	host.Send(game, object{"type": "configure", "settings": object{"public": true}}).OK()
	host.Send(game, sayText("public")).OK()
	for i, socket := range sockets {
		assert.Equal(t, "public", socket.Next("chat").Message.Text)
		assert.Equal(t, []string{"public"}, chatTexts(outsiders[i], game))
	}
	stranger.Send(game, sayText("hello")).Refused(http.StatusForbidden, protocol.NotSeated)

	stranger.Send(game, object{"type": "join"}).OK()
	host.Send(game, object{"type": "add_bot"}).OK()
	host.Send(game, object{"type": "start"}).OK()
	server.Finish(game, host, stranger)
	for _, reader := range []*apptest.Client{host, stranger, server.Spectator(), host} {
		for _, page := range [][]byte{
			reader.Follow("table/" + game).Next("earlier_chat").Data,
			reader.Get("/v1/games/" + game + "/chat").OK().Body,
			reader.Get("/v1/games/" + game + "/replay/chat").OK().Body,
		} {
			assert.Contains(t, string(page), `"public"`)
			assert.Equal(t, reader == host, strings.Contains(string(page), `"private"`), "%s reads %s", reader.Name, page)
		}
	}
}

func TestOnlyTheLivingPostWhileTheGameRuns(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	game, bySeat := server.Game(3, object{"preset": "long", "options": object{"max_rounds": 2}})
	view := bySeat[0].View(game)
	out := slices.IndexFunc(view.Seats, func(seat protocol.Seat) bool {
		return seat.Character != protocol.Diplomat && seat.Character != protocol.Elder
	})
	for _, player := range bySeat {
		player.Send(game, choose(view.Step, "water")).OK()
	}
	for seat, player := range bySeat {
		ballot := object{"type": "vote", "step": view.Step + 1, "expel": out}
		if seat == out {
			ballot["expel"] = nil
		}
		player.Send(game, ballot).OK()
	}
	expelled, living := bySeat[out], bySeat[(out+1)%3]
	expelled.Send(game, sayText("unfair")).Refused(http.StatusUnprocessableEntity, protocol.IllegalMove)
	living.Send(game, sayText("sorry")).OK()
	server.Finish(game, bySeat...)
	expelled.Send(game, sayText("good game")).OK()
	assert.Equal(t, []string{"sorry", "good game"}, chatTexts(expelled, game))
}

func TestABotsPhraseBearsItsName(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	host := server.SignUp("Sara")
	game := host.Create(object{"bots": []string{"easy"}})
	bot := host.View(game).Seats[1]
	_, err := chat.Say(t.Context(), server.Bus, game, bot.Player, protocol.Command{Phrase: protocol.PhraseSorry})
	require.NoError(t, err)
	said := chatPage(host, game, "").Messages
	require.Len(t, said, 1)
	assert.Equal(t, protocol.Message{ID: 1, Player: bot.Player, Name: bot.Name, Phrase: protocol.PhraseSorry, At: said[0].At}, said[0])
}

func TestAFloodOfChatIsSlowedAndMovesAreNot(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, func(flags *standalone.Serve) { flags.RateLimit = true })
	game, players := server.Lobby(2, nil)
	var reply apptest.Response
	said := 0
	for ; said < 150; said++ {
		reply = players[0].Send(game, sayText(fmt.Sprint(said)))
		if reply.Code() != "" {
			break
		}
	}
	reply.Refused(http.StatusTooManyRequests, protocol.RateLimited)
	assert.NotEmpty(t, reply.Header.Get("Retry-After"))
	assert.GreaterOrEqual(t, said, 30)
	players[0].Send(game, object{"type": "add_bot"}).OK()
	players[1].Send(game, sayText("my turn")).OK()
}
