package api_test

import (
	"encoding/json"
	"flag"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app/standalone"
	"hellapagos/internal/people/moderation"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/internal/testkit/hooktest"
)

var outage = flag.Duration("outage", 2*time.Second, "how long a webhook's receiver is down")

func reachingLoopback(flags *standalone.Serve) { flags.OutboundAllow = []string{"127.0.0.1/32"} }

// feedOf reads the whole feed in small pages, as each event's JSON.
func feedOf(event apptest.Tournament) (all []string) {
	for after := "0"; after != ""; {
		var page struct {
			Events []json.RawMessage
			Next   string
		}
		event.Get("/events?limit=3&after=" + after).OK().Into(&page)
		for _, one := range page.Events {
			all = append(all, string(one))
		}
		after = page.Next
	}
	return all
}

func eventsOf(event apptest.Tournament) (all []protocol.FeedEvent, types []protocol.FeedType) {
	var page protocol.FeedPage
	event.Get("/events").OK().Into(&page)
	for _, one := range page.Events {
		types = append(types, one.Type)
	}
	return page.Events, types
}

func addWebhook(event apptest.Tournament, body object) (hook protocol.WebhookCreated) {
	event.Post("/webhooks", body).Expect(http.StatusCreated).Into(&hook)
	return hook
}

func webhooksOf(event apptest.Tournament) []protocol.Webhook {
	var list protocol.WebhookList
	event.Get("/webhooks").OK().Into(&list)
	return list.Webhooks
}

func awaitBodies(t *testing.T, receiver *hooktest.Receiver, hook protocol.WebhookCreated, count int) (bodies []string) {
	t.Helper()
	apptest.Until(t, strconv.Itoa(count)+" deliveries have come", func() bool {
		bodies = receiver.Bodies(hook.Secret)
		return len(bodies) >= count
	})
	return bodies
}

func TestTheFeedStaysAsItWasButForNamesAndWords(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	owner, sara, waiting := server.SignUp("Organiser"), server.SignUp("Sara"), server.SignUp("Waiting")
	plan := apptest.Swiss(1, 3)
	plan["entry"] = "approval"
	cup := owner.Host(plan)
	public := cup.As(server.Spectator())
	cup.As(sara).Send("join").OK()
	cup.As(waiting).Send("join").OK()
	cup.Send("approve", "entrant", 1).OK()
	cup.Send("add_bots", "count", 2).OK()
	cup.Send("announce", "text", "Welcome").OK()
	cup.Send("message", "entrant", 1, "text", "Private").OK()
	cup.Send("remove", "entrants", []int{2}).OK()
	cup.Send("start").OK()
	cup.Await(func(seen protocol.Tournament) bool { return seen.TablesOpen == 1 })
	cup.Send("correct", "round", 1, "table", 1, "winners", []int{1}, "reason", "Private").OK()
	cup.Await(apptest.Over)

	events, types := eventsOf(public)
	require.Equal(t, []protocol.FeedType{"announcement", "started", "round_started", "table_finished", "ruling", "round_finished", "finished"}, types)
	assert.Equal(t, "Welcome", events[0].Data.Text)
	assert.Contains(t, events[3].Data.Seats, protocol.FeedEntrant{Entrant: 1, Name: "Sara", Won: true})
	assert.Equal(t, &protocol.FeedEntrant{Entrant: 1, Name: "Sara"}, events[6].Data.Champion)
	before := feedOf(public)
	assert.Equal(t, before, feedOf(cup))

	cup.Send("void", "round", 1, "table", 1, "reason", "Private").OK()
	cup.Send("disqualify", "entrant", 1, "reason", "Private").OK()
	server.Restart()
	after := feedOf(public)
	require.Len(t, after, len(before)+2)
	assert.Equal(t, before, after[:len(before)])
	assert.Contains(t, after[len(before)], `"status":"void"`)
	assert.Contains(t, after[len(before)+1], `"action":"disqualify","entrants":[{"entrant":1,"name":"Sara"}]`)
	text := func() string { return string(public.Get("/events").OK().Body) }
	assert.NotRegexp(t, "Private|Waiting", text())

	require.NoError(t, server.Reports.Act(t.Context(), "", moderation.Action{Type: sanction.TakeDown, Tournament: cup.ID}))
	assert.NotContains(t, text(), "Welcome")
	sara.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	assert.NotContains(t, text(), "Sara")
	assert.Len(t, feedOf(public), len(after))

	// This server allows no private network.
	other := owner.Host(apptest.Swiss(1, 3))
	receiver := hooktest.Start(t)
	refusal := other.Post("/webhooks", object{"url": receiver.URL})
	refusal.Refused(http.StatusUnprocessableEntity, protocol.BadOption)
	assert.Contains(t, string(refusal.Body), "not HTTPS")
	hook := addWebhook(other, object{"url": strings.Replace(receiver.URL, "http://127.0.0.1", "https://localhost", 1)})
	var delivery protocol.WebhookDelivery
	other.Post("/webhooks/"+hook.ID+"/test", nil).OK().Into(&delivery)
	assert.Equal(t, "private_address", delivery.Failure)
}

// To try a longer outage, add -outage=1m.
func TestEveryEventArrivesInOrderThroughAKillAndAnOutage(t *testing.T) {
	t.Parallel()
	server := apptest.StartProcess(t, "--outbound-allow", "127.0.0.1/32", "--sync", "interval")
	plan := apptest.Swiss(2, 3)
	plan["options"] = object{"max_rounds": 1}
	cup := server.SignUp("Organiser").Host(plan)
	flaky, sound, dead := hooktest.Start(t), hooktest.Start(t), hooktest.Start(t)
	dead.Answer(hooktest.Hang)
	for range 8 {
		addWebhook(cup, object{"url": dead.URL})
	}
	flakyHook, soundHook := addWebhook(cup, object{"url": flaky.URL}), addWebhook(cup, object{"url": sound.URL})
	cup.Post("/webhooks", object{"url": sound.URL}).Refused(http.StatusConflict, protocol.Conflict)
	cup.Send("announce", "text", "Before").OK()
	awaitBodies(t, flaky, flakyHook, 1)
	apptest.Until(t, "each dead receiver has its request", func() bool { return dead.Attempts() >= 8 })
	assert.Empty(t, webhooksOf(cup)[0].Deliveries, "the others were served before a dead receiver timed out")

	flaky.Answer(http.StatusServiceUnavailable)
	backAt := time.Now().Add(*outage)
	cup.Send("add_bots", "count", 9).OK()
	cup.Send("start").OK()
	apptest.Until(t, "the hook is failing", func() bool { return webhooksOf(cup)[8].Status == "failing" })
	logs := server.Logs
	server.Restart()
	cup.Await(apptest.Over)
	cup.Send("announce", "text", "After the end").OK()
	want := feedOf(cup)
	require.Len(t, want, 14)
	assert.Equal(t, want, awaitBodies(t, sound, soundHook, len(want)))

	server.Restart()
	<-time.After(time.Until(backAt))
	flaky.Answer(http.StatusOK)
	assert.Equal(t, want, awaitBodies(t, flaky, flakyHook, len(want)))
	apptest.Until(t, "the hook is active", func() bool { return webhooksOf(cup)[8].Status == "active" })
	assert.NotRegexp(t, "a-secret-path|whsec_", logs.String()+server.Logs.String()+string(cup.Get("/webhooks").Body)+string(cup.Get("/audit").Body))
}

func TestOrganisersAddTestAndRemoveWebhooks(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, reachingLoopback)
	owner := server.SignUp("Organiser")
	cup := owner.Host(object{
		"name": "Cup_1", "stages": []object{{"format": "swiss", "rounds": 1}}, "options": object{"max_rounds": 1},
		"starts_at": time.Now().Add(time.Hour), "repeat": object{"every": "week", "zone": "UTC"},
	})
	path, stranger := "/v1/tournaments/"+cup.ID+"/webhooks", cup.As(server.SignUp("Stranger"))
	discord, telegram, gone := hooktest.Start(t), hooktest.Start(t), hooktest.Start(t)
	gone.Answer(http.StatusGone)
	cup.Send("announce", "text", "Too early").OK()
	var discordHook, retried protocol.WebhookCreated
	for _, into := range []*protocol.WebhookCreated{&discordHook, &retried} {
		body := object{"url": discord.URL, "format": "discord", "types": []string{"announcement"}}
		owner.Do(http.MethodPost, path, body, "Idempotency-Key", "once").Expect(http.StatusCreated).Into(into)
	}
	assert.Equal(t, discordHook, retried)
	telegramHook := addWebhook(cup, object{"url": telegram.URL + "?chat_id=-42", "format": "telegram"})
	addWebhook(cup, object{"url": gone.URL})
	for _, refused := range []apptest.Response{
		stranger.Post("/webhooks", object{"url": discord.URL}), stranger.Get("/webhooks"), stranger.Post("/webhooks/"+discordHook.ID+"/test", nil),
		server.SignUp("Other").Do(http.MethodDelete, path+"/"+discordHook.ID, nil),
	} {
		assert.Equal(t, protocol.NotHost, refused.Code())
	}
	assert.Equal(t, protocol.Malformed, cup.Post("/webhooks", object{"url": discord.URL, "types": []string{"move"}}).Code())
	assert.Equal(t, protocol.Malformed, cup.Send("add_webhook").Code())

	cup.Send("announce", "text", "Hello @everyone").OK()
	assert.JSONEq(t, `{"content": "Cup\\_1: Hello @\u200beveryone", "allowed_mentions": {"parse": []}, "flags": 4}`, awaitBodies(t, discord, discordHook, 1)[0])
	assert.JSONEq(t, `{"text": "Cup_1: Hello @\u200beveryone", "chat_id": "-42", "link_preview_options": {"is_disabled": true}}`, awaitBodies(t, telegram, telegramHook, 1)[0])
	apptest.Until(t, "the hook that is gone is off", func() bool { return webhooksOf(cup)[2].Status == "off" })
	cup.Post("/webhooks/"+discordHook.ID+"/test", nil).OK()
	assert.Contains(t, awaitBodies(t, discord, discordHook, 2)[1], "a test")
	shown := webhooksOf(cup)[0]
	assert.Equal(t, "127.0.0.1", shown.Host)
	assert.Equal(t, []protocol.FeedType{"test", "announcement"}, []protocol.FeedType{shown.Deliveries[0].Type, shown.Deliveries[1].Type})

	owner.Do(http.MethodDelete, path+"/"+telegramHook.ID, nil).Expect(http.StatusNoContent)
	owner.Do(http.MethodDelete, path+"/"+telegramHook.ID, nil).Refused(http.StatusNotFound, protocol.NotFound)
	startWithBots(cup)
	next := awaitNext(cup)
	apptest.Until(t, "the series passes the live hook on", func() bool { return len(webhooksOf(next)) > 0 })
	next.Send("announce", "text", "Next week").OK()
	assert.Contains(t, awaitBodies(t, discord, discordHook, 3)[2], "Next week")
	assert.Len(t, webhooksOf(next), 1)
	assert.Equal(t, []int{3, 1, 1}, []int{discord.Attempts(), telegram.Attempts(), gone.Attempts()})
}

func TestASeriesKeepsItsWebhookThroughAnOutageOfTheReceiver(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, reachingLoopback)
	first := server.SignUp("Organiser").Host(object{
		"stages": []object{{"format": "swiss", "rounds": 1}}, "options": object{"max_rounds": 1},
		"starts_at": time.Now().Add(time.Hour), "repeat": object{"every": "week", "zone": "UTC"},
	})
	receiver := hooktest.Start(t)
	receiver.Answer(http.StatusServiceUnavailable)
	hook := addWebhook(first, object{"url": receiver.URL, "types": []string{"announcement"}})
	first.Send("announce", "text", "First").OK()
	apptest.Until(t, "the hook is failing", func() bool { return webhooksOf(first)[0].Status == "failing" })
	startWithBots(first)
	second := awaitNext(first)
	second.Send("announce", "text", "Second").OK()
	startWithBots(second)
	second.Await(apptest.Over)
	awaitNext(second).Send("announce", "text", "Third").OK()

	receiver.Answer(http.StatusOK)
	sent := strings.Join(awaitBodies(t, receiver, hook, 3), "")
	for _, text := range []string{"First", "Second", "Third"} {
		assert.Contains(t, sent, text)
	}
}

// A backup copies the vault after it has cut the logs.
func TestAWebhookGoesOnWhenItsProgressIsAheadOfARestoredLog(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, reachingLoopback)
	cup, receiver := server.SignUp("Organiser").Host(apptest.Swiss(1, 3)), hooktest.Start(t)
	hook := addWebhook(cup, object{"url": receiver.URL})
	cup.Send("add_bots").OK() // It waits for the reactor to store the webhook's task.
	ahead, _ := json.Marshal(object{"done": 9, "done_at": time.Now()})
	require.NoError(t, vault.NewBucket(server.Bus, "webhook-progress").Put(t.Context(), cup.ID+"."+hook.ID, ahead, 0))
	require.NoError(t, vault.NewBucket(server.Bus, "reactor-task").ShredAll(t.Context(), ">"))
	server.Restart()
	cup.Send("cancel", "reason", "Rain").OK()
	assert.Contains(t, awaitBodies(t, receiver, hook, 1)[0], `"cancelled"`)
}
