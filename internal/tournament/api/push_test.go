package api_test

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/internal/testkit/hooktest"
	"hellapagos/internal/testkit/pushtest"
)

const subscriptions = "/v1/me/push-subscriptions"

func startPushService(t *testing.T, site *apptest.Site) *pushtest.Service {
	var key struct{ Key string }
	site.Spectator().Get("/v1/push-key").OK().Into(&key)
	service := pushtest.Start(key.Key)
	t.Cleanup(service.Close)
	return service
}

func subscribe(service *pushtest.Service, player *apptest.Client) *pushtest.Browser {
	browser := service.NewBrowser()
	player.Post(subscriptions, browser.Subscription()).Expect(http.StatusNoContent)
	return browser
}

func pushesOf(t *testing.T, browser *pushtest.Browser, kind string) []pushtest.Push {
	all, err := browser.Pushes()
	require.NoError(t, err)
	return slices.DeleteFunc(all, func(push pushtest.Push) bool { return kind != "" && push.Type != kind })
}

func awaitPush(t *testing.T, browser *pushtest.Browser, kind string, number int) pushtest.Push {
	t.Helper()
	apptest.Until(t, kind+" is pushed", func() bool { return len(pushesOf(t, browser, kind)) >= number })
	return pushesOf(t, browser, kind)[number-1]
}

func TestEntrantsWithNoPageOpenArePushedWhatTheyMustNotMiss(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, reachingLoopback)
	service, owner := startPushService(t, server.Site), server.SignUp("Organiser")
	sara, omid, watching, robbed := server.SignUp("Sara"), server.SignUp("Omid"), server.SignUp("Watching"), server.SignUp("Robbed")
	saras, omids, watchers, thiefs, expired := subscribe(service, sara), subscribe(service, omid), subscribe(service, watching), subscribe(service, robbed), subscribe(service, sara)
	removed := subscribe(service, sara)
	sara.Do(http.MethodDelete, subscriptions, removed.Subscription()).Expect(http.StatusNoContent)
	omids.Refuse(http.StatusServiceUnavailable)
	expired.Refuse(http.StatusGone)
	robbed.Post("/v1/me/sign-out-others", nil).OK().Into(robbed)
	watching.Follow("me").Next("player")
	hiddenTab := sara.Follow()
	hiddenTab.Send(object{"type": "hidden"})
	hiddenTab.Send(object{"type": "subscribe", "topic": "me"})
	hiddenTab.Next("player")

	plan := apptest.Swiss(1, 4)
	plan["name"], plan["check_in"], plan["starts_at"] = "Heat", true, time.Now().Add(2*time.Hour)
	heat := owner.Host(plan)
	final := owner.Host(object{"name": "Final", "qualifiers": []object{{"tournament": heat.ID, "top": 1}}})
	for _, player := range []*apptest.Client{sara, omid, watching, robbed} {
		heat.As(player).Send("join").OK()
	}
	start := time.Now().Add(30 * time.Minute).UTC().Truncate(time.Second)
	heat.Send("schedule", "starts_at", start).OK()
	checkIn := awaitPush(t, saras, "check_in", 1)
	assert.JSONEq(t, `{"type": "check_in", "url": "/t/`+heat.ID+`", "name": "Heat", "deadline": "`+start.Format(time.RFC3339)+`"}`, checkIn.Payload)
	assert.InDelta(t, 30, checkIn.TTL.Minutes(), 1)
	assert.NotContains(t, checkIn.Topic, heat.ID)
	awaitPush(t, omids, "check_in", 1)

	for _, player := range []*apptest.Client{sara, omid, watching, robbed} {
		heat.As(player).Send("check_in").OK()
	}
	heat.Send("schedule", "starts_at", time.Now().Add(4*time.Second)).OK()
	assert.Equal(t, 1, awaitPush(t, saras, "round_soon", 1).Round)
	ready, game := awaitPush(t, saras, "table_ready", 1), heat.Tables()[0].Game
	assert.Equal(t, "/g/"+game, ready.URL)
	apptest.Until(t, "the game exists", func() bool { return sara.Get("/v1/games/"+game).Code() == "" })
	assert.WithinDuration(t, *sara.View(game).Deadline, ready.Deadline, 5*time.Second)
	awaitPush(t, omids, "table_ready", 1)

	heat.Send("correct", "round", 1, "table", 1, "winners", []int{1}, "reason", "Agreed").OK()
	qualified := awaitPush(t, saras, "qualified", 1)
	assert.Equal(t, []string{"/t/" + final.ID, "Final"}, []string{qualified.URL, qualified.Name})
	assert.Len(t, pushesOf(t, saras, ""), 4)
	assert.Len(t, pushesOf(t, omids, ""), 3)
	for _, silent := range []*pushtest.Browser{watchers, thiefs, expired, removed} {
		assert.Empty(t, pushesOf(t, silent, ""))
	}

	assert.Contains(t, string(sara.Get("/v1/me/export").OK().Body), `"push_endpoints":["`+saras.Endpoint+`"]`)
	sara.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	_, _, err := vault.NewBucket(server.Bus, "push-devices").Get(t.Context(), sara.ID)
	assert.ErrorIs(t, err, bus.ErrNotFound)
	assert.Contains(t, string(heat.Get("/calendar.ics").OK().Body), "BEGIN:VALARM\r\nACTION:DISPLAY\r\nTRIGGER:-PT15M")

	for cause, spoil := range map[string]func(object){
		"not HTTPS":   func(s object) { s["endpoint"] = "ftp://127.0.0.1/push" },
		"keys.p256dh": func(s object) { s["keys"].(map[string]string)["p256dh"] = "AAAA" },
		"keys.auth":   func(s object) { s["keys"].(map[string]string)["auth"] = "" },
	} {
		body := omids.Subscription()
		spoil(body)
		assert.Contains(t, string(omid.Post(subscriptions, body).Expect(http.StatusUnprocessableEntity).Body), cause)
	}
	omid.Do(http.MethodDelete, subscriptions, nil).Expect(http.StatusNoContent)
	assert.NotContains(t, string(omid.Get("/v1/me/export").OK().Body), "push_endpoints")
}

func TestAMoveInASlowGameIsPushedOnceThroughARestart(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, reachingLoopback)
	service := startPushService(t, server.Site)
	require.NoError(t, server.Bus.RequireUnused(t.Context()), "the keys alone keep no backup from being restored")
	const day = 86_400
	game, players := server.Lobby(3, object{"options": object{"water": 5, "food": 5}, "timers": object{"choose": day, "vote": day}})
	quick, others := server.Lobby(3, object{})
	first, second, hurried := subscribe(service, players[0]), subscribe(service, players[1]), subscribe(service, others[0])
	page := players[1].Stream("/v1/games/" + game + "/stream")
	page.Next("view", &protocol.View{})
	others[0].Send(quick, object{"type": "start"}).OK()
	players[0].Send(game, object{"type": "start"}).OK()
	push := awaitPush(t, first, "your_move", 1)
	assert.Equal(t, "/g/"+game, push.URL)
	assert.InDelta(t, 24, push.TTL.Hours(), 0.1)
	apptest.Until(t, "the push is noted", func() bool {
		_, _, err := vault.NewBucket(server.Bus, "push-sent").Get(t.Context(), game+"."+players[0].ID)
		return err == nil
	})
	assert.Empty(t, pushesOf(t, second, ""), "their page is open")

	// The restart closes that page, with the move still due. The keys outlast it, or nothing would verify.
	server.Restart()
	awaitPush(t, second, "your_move", 1)
	assert.Len(t, pushesOf(t, first, ""), 1)
	for _, player := range players {
		player.Move(game)
	}
	assert.Equal(t, push.Topic, awaitPush(t, first, "your_move", 2).Topic)
	assert.Empty(t, pushesOf(t, hurried, ""))
}

func TestAPushServiceThatHangsHoldsUpNobodyElse(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, reachingLoopback)
	service, hanging := startPushService(t, server.Site), hooktest.Start(t)
	hanging.Answer(hooktest.Hang)
	game, players := server.Lobby(3, object{"timers": object{"choose": 86_400}})
	stuck := service.NewBrowser().Subscription()
	stuck["endpoint"] = hanging.URL
	players[0].Post(subscriptions, stuck).Expect(http.StatusNoContent)
	// Each of these pushes gets through only on the turn after the one that hangs.
	saras, omids := subscribe(service, players[1]), subscribe(service, players[2])
	saras.Refuse(http.StatusServiceUnavailable)
	omids.Refuse(http.StatusServiceUnavailable)
	players[2].Send(game, object{"type": "leave"}).OK()
	players[0].Send(game, object{"type": "add_bot"}).OK()
	players[0].Send(game, object{"type": "start"}).OK()
	heat := players[0].Host(object{"check_in": true, "starts_at": time.Now().Add(2 * time.Hour)})
	heat.Send("join").OK()
	heat.As(players[2]).Send("join").OK()
	heat.Send("schedule", "starts_at", time.Now().Add(30*time.Minute)).OK()

	awaitPush(t, saras, "your_move", 1)
	awaitPush(t, omids, "check_in", 1)
	families, err := server.Telemetry.Registry.Gather()
	require.NoError(t, err)
	for _, family := range families {
		if family.GetName() == "hellapagos_outbound_requests_total" {
			assert.NotContains(t, family.String(), "timeout")
		}
	}
	assert.Equal(t, 2, hanging.Attempts(), "a push that is under way is not sent again")
}
