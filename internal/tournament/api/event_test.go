package api_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app"
	"hellapagos/internal/app/operator"
	"hellapagos/internal/domain/deal"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

type object = apptest.Object

func sheet(t *testing.T, reply apptest.Response) [][]string {
	t.Helper()
	rows, err := csv.NewReader(bytes.NewReader(reply.OK().Body)).ReadAll()
	require.NoError(t, err)
	return rows
}

// seatedGame waits until an entrant is at a table whose game has been made.
func seatedGame(event apptest.Tournament, entrant *apptest.Client) string {
	return event.As(entrant).Await(func(seen protocol.Tournament) bool {
		return seen.You.Game != "" && entrant.Get("/v1/games/"+seen.You.Game).Status == http.StatusOK
	}).You.Game
}

// enter signs people up and has them join.
func enter(server *apptest.Server, event apptest.Tournament, count int) (people []*apptest.Client) {
	for i := range count {
		people = append(people, server.SignUp(fmt.Sprintf("Castaway %c", 'A'+i)))
		event.As(people[i]).Send("join").OK()
	}
	return people
}

func TestAnEventOfBotsThroughEveryStage(t *testing.T) {
	server := apptest.Start(t)
	event := server.SignUp("Organiser").Host(object{"table_size": 5, "stages": []object{
		{"format": "swiss", "rounds": 2}, {"format": "cut", "top": 12}, {"format": "arena", "games": 1},
		{"format": "cut", "top": 4}, {"format": "final", "wait": true},
	}})
	event.Send("add_bots", "count", 23).OK()
	open := event.Overview()
	require.Equal(t, protocol.TournamentOpen, open.Status)
	require.Empty(t, open.Seed)
	event.Send("start").OK()
	event.Send("start").Refused(http.StatusConflict, protocol.AlreadyStarted)

	event.Await(func(seen protocol.Tournament) bool { return seen.WaitingForGo })
	before := event.Standings()
	event.Send("disqualify", "entrant", before[0].Entrant, "reason", "Had help.").OK()
	event.Send("go").OK()
	over := event.Await(apptest.Over)
	after := event.Standings()
	assert.Equal(t, after[0], *over.Champion)
	assert.Equal(t, before[0].Entrant, after[22].Entrant)
	for _, finalist := range after[:4] {
		assert.Contains(t, []int{before[1].Entrant, before[2].Entrant, before[3].Entrant, before[4].Entrant}, finalist.Entrant)
	}
	assert.Equal(t, protocol.EntrantEliminated, after[4].Status)

	seed, err := deal.ParseSeed(over.Seed)
	require.NoError(t, err)
	assert.Equal(t, open.Commitment, deal.Commitment(seed))
	tables := event.Tables()
	assert.Equal(t, fmt.Sprintf("%x", deal.TableSeed(seed, 1, 2)), server.Spectator().View(tables[1].Game).Seed)

	rows := sheet(t, event.As(server.Spectator()).Get("/standings.csv"))
	require.Len(t, rows, 24)
	assert.Equal(t, []string{"rank", "name", "points", "games", "opponents", "margin", "lot"}, rows[0][:7])
	assert.Equal(t, []string{"1", after[0].Name, strconv.Itoa(after[0].Points), strconv.Itoa(after[0].Games)}, rows[1][:4])
	lines := json.NewDecoder(bytes.NewReader(event.Get("/standings.ndjson").OK().Body))
	for _, want := range after {
		var got protocol.Standing
		require.NoError(t, lines.Decode(&got))
		require.Equal(t, want, got)
	}

	event.Send("reinstate", "entrant", before[0].Entrant).OK()
	event.RequireRecount()
	metrics, err := http.Get("http://" + server.OpsAddress + "/metrics")
	require.NoError(t, err)
	defer metrics.Body.Close()
	text, err := io.ReadAll(metrics.Body)
	require.NoError(t, err)
	assert.Contains(t, string(text), "hellapagos_tournament_tables_open 0\n")
	assert.Contains(t, string(text), fmt.Sprintf("hellapagos_tournament_round_duration_seconds_count %d\n", over.Round))
}

func TestPeopleAreTakenToEachTableAndARebuildChangesNothing(t *testing.T) {
	server := apptest.Start(t)
	event := server.SignUp("Organiser").Host(apptest.Swiss(2, 3))
	people := enter(server, event, 3)
	calls := people[0].Stream("/v1/me/stream")
	event.Send("start").OK()
	for round := 1; round <= 2; round++ {
		var call struct {
			Game   string
			Origin protocol.Origin
		}
		for call.Origin.Round != round {
			calls.Next("table", &call)
		}
		require.Equal(t, event.ID, call.Origin.Tournament)
		server.Finish(call.Game, people...)
	}
	event.Await(apptest.Over)
	event.RequireRecount()

	standings, overview := event.Get("/standings.csv").OK().Body, event.Overview()
	ratings := func() (pages []string) {
		for _, person := range people {
			pages = append(pages, string(person.Get("/v1/players/"+person.ID).OK().Body))
		}
		return pages
	}
	apptest.Until(t, "both games are rated", func() bool { return strings.Contains(ratings()[0], `"games":2`) })
	rated := ratings()
	rebuild := operator.Rebuild{Installation: operator.Installation{Data: server.Flags.Data, NATSFlags: app.NATSFlags{Replicas: 1}}}
	require.NoError(t, rebuild.Run(t.Context(), operator.Console{Stdout: io.Discard, Stderr: io.Discard}))
	server.Restart()
	assert.Equal(t, rated, ratings())
	assert.Equal(t, string(standings), string(event.Get("/standings.csv").OK().Body))
	assert.Equal(t, overview, event.Overview())
}

func TestTheConsoleReachesTheTables(t *testing.T) {
	server := apptest.Start(t)
	event := server.SignUp("Organiser").Host(apptest.Swiss(2, 3))
	people := enter(server, event, 3)
	event.Send("start").OK()
	game := seatedGame(event, people[0])
	deadline := *people[0].View(game).Deadline

	event.Send("extend", "id", "more", "seconds", 600).OK()
	event.Send("extend", "id", "more", "seconds", 600).OK()
	extended := people[0].Await(game, func(view protocol.View) bool { return view.Deadline.After(deadline.Add(599 * time.Second)) })
	event.Send("pause").OK()
	people[0].Await(game, func(view protocol.View) bool { return view.Paused })

	// The next director sends everything again.
	server.Restart()
	assert.Equal(t, protocol.TournamentPaused, event.Overview().Status)
	event.Send("resume").OK()
	resumed := people[0].Await(game, func(view protocol.View) bool { return !view.Paused })
	assert.WithinDuration(t, *extended.Deadline, *resumed.Deadline, 5*time.Minute, "the extension has one effect")

	var holding protocol.TablesPage
	event.Get("/tables?open=true").OK().Into(&holding)
	require.Len(t, holding.Tables, 1)
	assert.Equal(t, game, holding.Tables[0].Game)
	event.Send("correct", "round", 1, "table", 1, "winners", []int{2}).Refused(http.StatusBadRequest, protocol.Malformed)
	event.Send("correct", "round", 1, "table", 1, "winners", []int{2}, "reason", "The others gave up.").OK()
	assert.Equal(t, protocol.Aborted, *people[0].Await(game, func(view protocol.View) bool { return view.Ending != nil }).Ending)
	assert.Equal(t, "Castaway B", event.Standings()[0].Name)

	second := seatedGame(event, people[0])
	event.Send("cancel", "reason", "The hall is closing.").OK()
	people[0].Await(second, func(view protocol.View) bool { return view.Ending != nil })
	assert.Nil(t, event.Overview().Champion)
	var audit protocol.AuditPage
	event.Get("/audit?limit=2").OK().Into(&audit)
	assert.Equal(t, []string{"The hall is closing.", "The others gave up.", "Organiser"}, []string{audit.Lines[0].Text, audit.Lines[1].Text, audit.Lines[1].By.Name})
	event.Get("/audit?after=" + audit.Next).OK().Into(&audit)
	assert.Len(t, audit.Lines, 5)
}

func TestOrganisersReviewAReportedGameOnceItIsOver(t *testing.T) {
	server := apptest.Start(t)
	plan := apptest.Swiss(1, 3)
	plan["record"] = "sealed"
	event := server.SignUp("Organiser").Host(plan)
	people := enter(server, event, 3)
	event.Send("start").OK()
	game := seatedGame(event, people[0])
	people[1].Send(game, object{"type": "say", "text": "I will sink us."}).OK()
	people[0].Post("/v1/games/"+game+"/reports", object{"player": people[1].ID, "reason": "Threats"}).Expect(http.StatusNoContent)
	event.Get("/tables/1/1/review").Refused(http.StatusConflict, protocol.NotOver)
	server.Finish(game, people...)
	event.Await(apptest.Over)

	var reports protocol.ReportsPage
	event.Get("/reports").OK().Into(&reports)
	require.Len(t, reports.Reports, 1)
	assert.Equal(t, []any{2, "Threats", true}, []any{reports.Reports[0].Entrant, reports.Reports[0].Reason, reports.Reports[0].Finished})
	var review protocol.TableReview
	event.Get("/tables/1/1/review").OK().Into(&review)
	assert.Equal(t, "I will sink us.", review.Chat[0].Text)
	assert.GreaterOrEqual(t, len(review.Rounds[0].Moves), 6)
	assert.Equal(t, reports.Reports, review.Reports)
	for _, path := range []string{"/tables/1/1/review", "/reports", "/audit", "/entrants", "/links.csv", "/recovery-code"} {
		event.As(people[0]).Get(path).Refused(http.StatusForbidden, protocol.NotHost)
		event.As(server.Spectator()).Get(path).Refused(http.StatusUnauthorized, protocol.Unauthenticated)
	}
}

func TestAScheduledStartDropsANoShow(t *testing.T) {
	server := apptest.Start(t)
	plan := apptest.Swiss(2, 4)
	plan["timers"], plan["preset"] = object{"choose": 1, "vote": 1, "board": 1}, "rulebook"
	event := server.SignUp("Organiser").Host(plan)
	absent := enter(server, event, 1)[0]
	event.Send("add_bots", "count", 3).OK()
	event.Send("schedule", "starts_at", time.Now().Add(-time.Hour)).Refused(http.StatusUnprocessableEntity, protocol.BadOption)
	event.Send("schedule", "starts_at", time.Now().Add(200*time.Millisecond)).OK()
	event.Await(func(seen protocol.Tournament) bool { return seen.Status == protocol.TournamentRunning })
	you := event.As(absent).Await(apptest.Over).You.Standing
	assert.Equal(t, []any{protocol.EntrantNoShow, 0, 1}, []any{you.Status, you.Points, you.Games})
}
