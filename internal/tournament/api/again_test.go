package api_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"hellapagos/internal/pipeline/vault"

	ics "github.com/arran4/golang-ical"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func listOf(reader *apptest.Client, query string) (all []protocol.TournamentSummary) {
	for after := "0"; after != ""; {
		var page protocol.TournamentList
		reader.Get("/v1/tournaments?limit=2&after=" + after + query).OK().Into(&page)
		all, after = append(all, page.Tournaments...), page.Next
	}
	return all
}

func TestACopyFillsInWhatTheBodyLeavesOut(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	owner := server.SignUp("Organiser")
	original := owner.Host(object{
		"name": "Thursdays", "public": true, "check_in": true, "description": "Bring snacks", "question": "Phone?", "season": newSeason(owner, 0),
		"conditions": object{"password": "parrot", "min_games": 2}, "stages": []object{{"format": "swiss", "rounds": 5}, {"format": "final"}},
	})
	copyWith := func(body object) protocol.Tournament {
		copied := original
		body["copy_of"] = original.ID
		owner.Post("/v1/tournaments", body).Expect(http.StatusCreated).Into(&copied.TournamentCreated)
		return copied.Overview()
	}
	want, same := original.Overview().TournamentPlan, copyWith(object{})
	assert.Equal(t, "Thursdays", same.Name)
	assert.Equal(t, want, same.TournamentPlan)

	changed := copyWith(object{"name": "Fridays", "public": false, "season": "", "conditions": object{"password": ""}, "stages": []object{{"format": "arena"}}})
	want.Public, want.Season, want.Conditions = false, "", protocol.Conditions{MinGames: 2}
	want.Stages = []protocol.Stage{{Format: protocol.FormatArena, Seconds: 1800, Games: 30}}
	assert.Equal(t, want, changed.TournamentPlan)

	assert.Equal(t, protocol.NotHost, server.SignUp("Stranger").Post("/v1/tournaments", object{"copy_of": original.ID}).Code())
	assert.Equal(t, protocol.NotFound, owner.Post("/v1/tournaments", object{"copy_of": "nothing"}).Code())
	assert.Equal(t, protocol.Malformed, owner.Post("/v1/tournaments", object{}).Code())
}

func awaitNext(event apptest.Tournament) apptest.Tournament {
	next := event
	next.ID = event.Await(func(seen protocol.Tournament) bool { return seen.RepeatedAs != "" }).RepeatedAs
	return next
}

func startWithBots(event apptest.Tournament) {
	event.Send("add_bots", "count", 3).OK()
	event.Send("start").OK()
}

func TestAWeeklyEventIsMadeOnceAtTheSameLocalTimeUntilItIsStopped(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	owner, helper := server.SignUp("Organiser"), server.SignUp("Helper")
	berlin, err := time.LoadLocation("Europe/Berlin")
	require.NoError(t, err)
	// The clocks go forward in the week from 25 March.
	start := time.Date(time.Now().Year()+2, time.March, 24, 19, 0, 0, 0, berlin)
	weekly := object{"every": "week", "zone": "Europe/Berlin"}
	for _, plan := range []object{
		{"repeat": weekly}, {"starts_at": start, "repeat": object{"every": "month", "zone": "UTC"}}, {"starts_at": start, "repeat": object{"every": "week", "zone": "Berlin"}},
	} {
		plan["name"] = "Bad"
		assert.Equal(t, protocol.BadOption, owner.Post("/v1/tournaments", plan).Code(), plan)
	}
	first := owner.Host(object{"starts_at": start.UTC(), "repeat": weekly, "season": newSeason(owner, 0), "description": "Weekly", "conditions": object{"password": "parrot"}})
	erased := server.SignUp("Erased")
	first.Send("add_organiser", "player", erased.ID).OK()
	erased.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	first.Send("add_organiser", "player", helper.ID).OK()
	first.Send("schedule", "starts_at", start.Add(15*time.Minute)).OK()
	startWithBots(first)
	server.Restart()

	second := awaitNext(first)
	seen, want := second.Await(func(seen protocol.Tournament) bool { return len(seen.Organisers) > 0 }), first.Overview().TournamentPlan
	assert.Equal(t, helper.ID, seen.Organisers[0].Player, "an erased organiser is not carried on")
	assert.Equal(t, 7*24*time.Hour-time.Hour, seen.StartsAt.Sub(start))
	want.StartsAt = seen.StartsAt
	assert.Equal(t, want, seen.TournamentPlan)

	// Without its checkpoints the reactor meets every event again.
	require.NoError(t, vault.NewBucket(server.Bus, "reactor-checkpoint").ShredAll(t.Context(), "*"))
	server.Restart()
	startWithBots(second)
	third := awaitNext(second)
	assert.Equal(t, start.AddDate(0, 0, 14).UTC(), *third.Overview().StartsAt)

	assert.Equal(t, protocol.NotHost, third.As(helper).Send("stop_repeat").Code())
	first.Send("stop_repeat").OK()
	assert.Nil(t, third.Overview().Repeat)
	startWithBots(third)
	cancelled := owner.Host(object{"starts_at": start, "repeat": weekly})
	cancelled.Send("cancel").OK()
	var mine protocol.TournamentList
	owner.Get("/v1/tournaments?mine=true").OK().Into(&mine)
	assert.Len(t, mine.Tournaments, 4)
}

func TestAWeeklyEventThatNobodyEntersGoesOnNextWeek(t *testing.T) {
	t.Parallel()
	start := time.Now().UTC().Truncate(time.Second)
	event := apptest.Start(t).SignUp("Organiser").Host(object{"starts_at": start, "repeat": object{"every": "week", "zone": "UTC"}})
	assert.Equal(t, start.AddDate(0, 0, 7), *awaitNext(event).Overview().StartsAt)
}

func TestKillsAsTheNextEventIsMadeNeverDoubleOrLoseIt(t *testing.T) {
	t.Parallel()
	server := apptest.StartProcess(t)
	owner := server.SignUp("Organiser")
	var events []apptest.Tournament
	for range 2 {
		for range 10 {
			events = append(events, owner.Host(object{"starts_at": time.Now(), "repeat": object{"every": "week", "zone": "UTC"}}))
		}
		// The first of them has its next one, and others are on their way.
		awaitNext(events[len(events)-10])
		server.Restart()
	}
	for _, event := range events {
		awaitNext(event)
	}
	assert.Len(t, listOf(owner, "&mine=true"), 2*len(events))
}

func TestListsPutRunningAndUpcomingEventsFirst(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	owner := server.SignUp("Organiser")
	host := func(name string, hours int) apptest.Tournament {
		plan := object{"name": name, "public": true}
		if hours > 0 {
			plan["starts_at"] = time.Now().Add(time.Duration(hours) * time.Hour)
		}
		return owner.Host(plan)
	}
	running := host("running", 99)
	enter(server, running, 3)
	running.Send("start").OK()
	host("older", 1).Send("cancel").OK()
	host("soon", 2)
	host("some day", 0)
	host("later", 48)
	host("newer", 0).Send("cancel").OK()
	called := func(query string) (names []string) {
		for _, event := range listOf(owner, query) {
			names = append(names, event.Name)
		}
		return names
	}
	want := []string{"running", "soon", "later", "some day", "newer", "older"}
	assert.Equal(t, want, called(""))
	assert.Equal(t, want, called("&mine=true"))
	assert.Equal(t, want[:4], called("&upcoming=true"))
}

func TestAnEventIsAnnouncedByItsLinkAndItsCalendarFile(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	owner := server.SignUp("Organiser")
	const name = `"><script>$1 %ASSETS%; جام, A&B`
	description := "Rules: https://club.example/a;b\nEND:VEVENT\n" + strings.Repeat("جزیره ", 40) + "<b>"
	start := time.Now().Add(time.Hour).UTC().Truncate(time.Second)
	event := owner.Host(object{"name": name, "description": description, "starts_at": start})

	page := string(server.Spectator().Get("/t/" + event.ID).OK().Body)
	assert.Contains(t, page, `<meta property="og:title" content="&#34;&gt;&lt;script&gt;$1 %ASSETS%; جام, A&amp;B" />`)
	assert.Contains(t, page, `<meta property="og:description" content="Rules: https://club.example/a;b END:VEVENT `)
	assert.Contains(t, page, `<meta property="og:url" content="`+server.URL+`/t/`+event.ID+`" />`)
	assert.Contains(t, page, `<meta property="og:image" content="`+server.URL+`/preview.png" />`)
	assert.Equal(t, []int{1, 1, 0}, []int{strings.Count(page, "og:title"), strings.Count(page, "<script"), strings.Count(page, "<b>")})
	assert.Contains(t, string(owner.Get("/s/"+newSeason(owner, 0)).OK().Body), "<title>Winter</title>")
	assert.Contains(t, string(owner.Get("/t/nothing").OK().Body), "<title>Hellapagos</title>")

	file := string(event.Get("/calendar.ics").OK().Body)
	for line := range strings.Lines(file) {
		assert.True(t, strings.HasSuffix(line, "\r\n") && len(line) <= 77, line)
	}
	assert.Equal(t, 1, strings.Count(file, "\r\nEND:VEVENT"))
	calendar, err := ics.ParseCalendar(strings.NewReader(file))
	require.NoError(t, err)
	entry := calendar.Events()[0]
	begins, _ := entry.GetStartAt()
	assert.True(t, start.Equal(begins))
	assert.Equal(t, name, entry.GetProperty(ics.ComponentPropertySummary).Value)
	assert.Equal(t, description+"\n\n"+server.URL+"/t/"+event.ID, entry.GetProperty(ics.ComponentPropertyDescription).Value)
	assert.Equal(t, protocol.Conflict, owner.Host(object{}).Get("/calendar.ics").Code())

	assert.Equal(t, protocol.TooLarge, event.Send("describe", "text", strings.Repeat("a", 4001)).Code())
	event.Send("describe", "text", "Moved to the harbour").OK()
	assert.Equal(t, "Moved to the harbour", event.Overview().Description)
	event.Send("describe").OK()
	assert.Empty(t, event.Overview().Description)

	personal := owner.Host(object{"description": "Call me on 555 0100"}).As(server.Spectator())
	assert.False(t, onDisk(t, server.Flags.Data, "555 0100"))
	owner.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	personal.Await(func(seen protocol.Tournament) bool { return seen.Description == "" })
}
