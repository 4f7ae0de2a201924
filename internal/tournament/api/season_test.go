package api_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app"
	"hellapagos/internal/app/operator"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func newSeason(owner *apptest.Client, best int) string {
	var created protocol.SeasonSummary
	owner.Post("/v1/seasons", object{"name": "Winter", "best": best}).Expect(http.StatusCreated).Into(&created)
	return created.ID
}

// seasonTable reads a few lines at a time, so that paging is tested too.
func seasonTable(reader *apptest.Client, id string) (all []protocol.SeasonStanding) {
	for after := "0"; after != ""; {
		var page protocol.SeasonStandingsPage
		reader.Get("/v1/seasons/" + id + "/standings?limit=4&after=" + after).OK().Into(&page)
		all, after = append(all, page.Standings...), page.Next
	}
	return all
}

// settle rules on each table as it is seated, until the tournament is over.
func settle(t *testing.T, event apptest.Tournament, winners func(protocol.TournamentTable) []int) {
	t.Helper()
	apptest.Until(t, "the tournament is over", func() bool {
		for _, table := range event.Tables() {
			if table.Status == protocol.TableOpen {
				event.Send("correct", "round", table.Round, "table", table.Table, "winners", winners(table), "reason", "played over the board").OK()
			}
		}
		return event.Overview().Seed != ""
	})
}

// recount adds a season up from its tournaments' tables, and gives each player's points and events.
func recount(events []apptest.Tournament, season string, best int) map[string][2]int {
	scores := map[string][]int{}
	for _, event := range events {
		if seen := event.Overview(); seen.Season != season || seen.Status != protocol.TournamentOver {
			continue
		}
		points := map[string]int{}
		for _, table := range event.Tables() {
			for _, seat := range table.Seats {
				if table.Status != protocol.TableVoid && !seat.Bot {
					points[seat.Player] += map[bool]int{true: 1}[seat.Won]
				}
			}
		}
		for _, standing := range event.Standings() {
			if score, played := points[standing.Player]; played && standing.Status != protocol.EntrantDisqualified {
				scores[standing.Player] = append(scores[standing.Player], score)
			}
		}
	}
	sums := map[string][2]int{}
	for player, all := range scores {
		slices.Sort(all)
		slices.Reverse(all)
		sum := 0
		for i, score := range all {
			if best == 0 || i < best {
				sum += score
			}
		}
		sums[player] = [2]int{sum, len(all)}
	}
	return sums
}

func TestASeasonEqualsARecountAfterAnyRulingsAndARebuild(t *testing.T) {
	t.Parallel()
	const seed = 17
	dice := rand.New(rand.NewPCG(seed, 0))
	server := apptest.Start(t)
	owner, best := server.SignUp("Organiser"), 2
	season, other := newSeason(owner, best), newSeason(owner, 0)
	var people []*apptest.Client
	for i := range 8 {
		people = append(people, server.SignUp(fmt.Sprint("Member ", i)))
	}
	someOf := func(table protocol.TournamentTable) (winners []int) {
		for _, seat := range table.Seats {
			if dice.IntN(2) == 0 {
				winners = append(winners, seat.Entrant)
			}
		}
		return winners
	}
	var events []apptest.Tournament
	check := func() {
		got, lines := map[string][2]int{}, seasonTable(server.Spectator(), season)
		for i, line := range lines {
			got[line.Player] = [2]int{line.Points, line.Events}
			require.Equal(t, i+1, line.Rank)
			require.LessOrEqual(t, line.Points, lines[max(i-1, 0)].Points)
		}
		require.Equal(t, recount(events, season, best), got, "seed %d", seed)
	}
	for i := range 6 {
		plan := apptest.Swiss(2, 3)
		plan["season"] = season
		event := owner.Host(plan)
		events = append(events, event)
		for _, person := range dice.Perm(len(people))[:5] {
			event.As(people[person]).Send("join").OK()
		}
		event.Send("add_bots").OK()
		event.Send("start").OK()
		check()
		if i == 2 {
			event.Send("cancel").OK()
		} else {
			settle(t, event, someOf)
		}
		check()
	}
	require.NotEmpty(t, recount(events, season, best))
	accepted := 0
	for range 60 {
		event := events[dice.IntN(len(events))]
		var reply apptest.Response
		tables := append(event.Tables(), protocol.TournamentTable{})
		switch table := tables[dice.IntN(len(tables))]; dice.IntN(7) {
		case 0:
			reply = event.Send("void", "round", table.Round, "table", table.Table, "reason", "why")
		case 1, 2:
			reply = event.Send("correct", "round", table.Round, "table", table.Table, "winners", someOf(table), "reason", "why")
		case 3:
			reply = event.Send("disqualify", "entrant", 1+dice.IntN(5), "reason", "why")
		case 4:
			reply = event.Send("reinstate", "entrant", 1+dice.IntN(5))
		case 5:
			reply = event.Send("set_season", "season", []string{season, season, other, ""}[dice.IntN(4)])
		default:
			best = dice.IntN(4)
			reply = owner.Do(http.MethodPatch, "/v1/seasons/"+season, object{"best": best}).OK()
		}
		if reply.Status == http.StatusOK {
			accepted++
		}
		check()
	}
	require.Greater(t, accepted, 30)

	before := seasonTable(owner, season)
	rebuild := operator.Rebuild{Installation: operator.Installation{Data: server.Flags.Data, NATSFlags: app.NATSFlags{Replicas: 1}}}
	require.NoError(t, rebuild.Run(t.Context(), operator.Console{Stdout: io.Discard, Stderr: io.Discard}))
	server.Restart()
	check()
	assert.Equal(t, before, seasonTable(owner, season))
}

func TestASeasonIsItsOwnersAndShowsOnlyWhatItMay(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	owner, stranger := server.SignUp("Organiser"), server.SignUp("Stranger")
	id := newSeason(owner, 0)
	path := "/v1/seasons/" + id
	assert.Equal(t, protocol.BadName, owner.Post("/v1/seasons", object{"name": " "}).Code())
	assert.Equal(t, protocol.BadOption, owner.Post("/v1/seasons", object{"name": "S", "best": -1}).Code())
	assert.Equal(t, protocol.NotFound, owner.Post("/v1/tournaments", object{"name": "T", "season": "a.*"}).Code())
	assert.Equal(t, protocol.NotFound, owner.Get("/v1/seasons/nothing/standings").Code())
	assert.Equal(t, protocol.Forbidden, stranger.Post("/v1/tournaments", object{"name": "T", "season": id}).Code())
	assert.Equal(t, protocol.Forbidden, stranger.Host(object{}).Send("set_season", "season", id).Code())
	assert.Equal(t, protocol.Forbidden, stranger.Do(http.MethodPatch, path, object{"best": 1}).Code())
	var mine protocol.SeasonList
	owner.Get("/v1/seasons").OK().Into(&mine)
	require.Len(t, mine.Seasons, 1)

	plan := apptest.Swiss(1, 3)
	plan["season"] = id
	event := owner.Host(plan)
	assert.Equal(t, "Winter", event.Overview().SeasonName)
	upload(event, "", "name\n\"Holm, Eva\"\n=Łucja\nJon\n")
	var people []*apptest.Client
	for entrant := 1; entrant <= 3; entrant++ {
		people = append(people, server.SignUp("Guest"))
		event.As(people[entrant-1]).Post("/claim", codeOf(event, entrant)).OK()
	}
	event.Send("start").OK()
	settle(t, event, func(protocol.TournamentTable) []int { return []int{2} })

	assert.Equal(t, [][]string{{"rank", "player", "name", "points", "events", "total"}, {"1", people[1].ID, "'=Łucja", "1", "1", "1"}},
		sheet(t, stranger.Get(path+"/standings.csv"))[:2])
	assert.Equal(t, people[1].ID, sheet(t, event.Get("/standings.csv"))[1][12])
	found := func(path, query string) int {
		var page struct{ Total int }
		owner.Get(path + "?q=" + query).OK().Into(&page)
		return page.Total
	}
	for _, list := range []string{path + "/standings", "/v1/tournaments/" + event.ID + "/standings", "/v1/tournaments/" + event.ID + "/entrants"} {
		assert.Equal(t, []int{1, 1, 0}, []int{found(list, "eva+holm"), found(list, "lucja"), found(list, "eva+dahl")}, list)
	}
	for reader, want := range map[*apptest.Client]string{owner: event.ID, people[0]: event.ID, stranger: "", server.Spectator(): ""} {
		var seen protocol.Season
		reader.Get(path).OK().Into(&seen)
		assert.Equal(t, want, seen.Events[0].ID, "a private event's ID lets anyone join")
	}

	event.Send("hide_name", "entrant", 1).OK()
	assert.Zero(t, found(path+"/standings", "eva"))
	people[1].Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	apptest.Until(t, "the erased name is gone", func() bool { return seasonTable(stranger, id)[0].Name == "" })
}
