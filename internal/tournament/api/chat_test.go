package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/people/moderation"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func say(event apptest.Tournament, text string) apptest.Response {
	return event.Post("/chat", object{"text": text})
}

func textsOf(page protocol.EventChat) (texts []string) {
	for _, message := range page.Messages {
		texts = append(texts, message.Text)
	}
	return texts
}

func chatOf(event apptest.Tournament, query string) (page protocol.EventChat) {
	event.Get("/chat" + query).OK().Into(&page)
	return page
}

func TestEntrantsTalkBeforeTheStartAndBetweenRounds(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	plan := apptest.Swiss(2, 3)
	plan["break_seconds"] = 600
	event := server.SignUp("Organiser").Host(plan)
	people := enter(server, event, 3)
	eva, jon, stranger := event.As(people[0]), event.As(people[1]), event.As(server.SignUp("Stranger"))
	socket := people[1].Follow("event-chat/" + event.ID)
	hear := func(want ...string) {
		apptest.NextData(socket, "event-chat", func(page protocol.EventChat) bool { return assert.ObjectsAreEqual(want, textsOf(page)) })
	}

	for range 2 {
		eva.Post("/chat", object{"id": "once", "text": "hello"}).Expect(http.StatusCreated)
	}
	hear("hello")
	assert.Equal(t, protocol.NotSeated, say(stranger, "hi").Code())
	assert.Equal(t, protocol.NotSeated, stranger.Get("/chat").Code())
	assert.Equal(t, protocol.NotFound, people[2].Get("/v1/games/"+event.ID+"/chat").Code())
	assert.Equal(t, protocol.TooLarge, say(eva, strings.Repeat("a", 501)).Code())

	event.Send("start").OK()
	seatedGame(event, people[0])
	assert.Equal(t, protocol.Conflict, say(eva, "psst").Code())
	say(event, "good luck").Expect(http.StatusCreated)
	event.Send("void", "round", 1, "table", 1, "reason", "why").OK()
	say(jon, "again?").Expect(http.StatusCreated)
	hear("hello", "good luck", "again?")
	assert.True(t, chatOf(eva, "").Messages[1].Organiser)
	assert.Equal(t, []string{"again?"}, textsOf(chatOf(eva, "?limit=1")))
	assert.Equal(t, "1", chatOf(eva, "?limit=1&after=0").Next)

	jon.Post("/chat/reports", object{"player": people[0].ID, "reason": "rude"}).Expect(http.StatusNoContent)
	assert.Equal(t, protocol.NotFound, jon.Post("/chat/reports", object{"player": people[2].ID}).Code())
	assert.Equal(t, protocol.NotSeated, stranger.Post("/chat/reports", object{"player": people[0].ID}).Code())
	var reports protocol.ReportsPage
	event.Get("/reports").OK().Into(&reports)
	require.Len(t, reports.Reports, 1)
	assert.Equal(t, 1, reports.Reports[0].Entrant)
	var cases moderation.CasesPage
	moderatorOf(t, server).Get("/v1/moderation/reports").OK().Into(&cases)
	assert.Equal(t, "hello", cases.Reports[0].Said[0].Text)

	event.Send("mute", "entrant", 1).OK()
	assert.Equal(t, protocol.Forbidden, say(eva, "but").Code())
	event.Send("hide_name", "entrant", 1).OK()
	assert.Empty(t, chatOf(jon, "").Messages[0].Name)
	people[0].Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	hear("good luck", "again?")
	assert.False(t, onDisk(t, server.Flags.Data, "good luck"))

	event.Send("close_chat").OK()
	assert.Equal(t, protocol.Forbidden, say(jon, "hm").Code())
	assert.Contains(t, string(socket.Next("refused").Data), protocol.NotSeated)
	event.Send("open_chat").OK()
	say(jon, "back").Expect(http.StatusCreated)
	event.Send("remove", "entrant", 2).OK()
	assert.Equal(t, protocol.NotSeated, jon.Get("/chat").Code())
}

func TestACrowdSlowsTheChat(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	event := server.SignUp("Organiser").Host(object{})
	eva := event.As(enter(server, event, 1)[0])
	for i := range 3 {
		say(eva, fmt.Sprint(i)).Expect(http.StatusCreated)
	}
	upload(event, "", "name\n"+strings.Repeat("Member\n", 999))
	assert.Equal(t, 100, chatOf(eva, "").SlowSeconds)
	for range 2 {
		eva.Post("/chat", object{"id": "once", "text": "a retry is not slowed"}).Expect(http.StatusCreated)
		say(event, "nor is an organiser").Expect(http.StatusCreated)
	}
	say(eva, "more").Refused(http.StatusTooManyRequests, protocol.RateLimited)
}

func moderatorOf(t *testing.T, server *apptest.Server) *apptest.Client {
	t.Helper()
	moderator := server.SignUp("Moderator")
	server.Moderate(sanction.AddModerator, moderator)
	return moderator
}
