package apptest

import (
	"fmt"
	"net/http"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
)

// Tournament is one tournament, as one client uses it.
type Tournament struct {
	protocol.TournamentCreated
	client *Client
}

// Host creates a tournament, which the client owns.
func (c *Client) Host(plan Object) Tournament {
	c.site.T.Helper()
	if plan["name"] == nil {
		plan["name"] = "Club night"
	}
	t := Tournament{client: c}
	c.Post("/v1/tournaments", plan).Expect(http.StatusCreated).Into(&t.TournamentCreated)
	return t
}

// Swiss is the plan of a tournament with one Swiss stage.
func Swiss(rounds, tableSize int) Object {
	return Object{"table_size": tableSize, "stages": []Object{{"format": "swiss", "rounds": rounds}}}
}

// As is the same tournament for another client.
func (t Tournament) As(c *Client) Tournament { return Tournament{t.TournamentCreated, c} }

// Get reads a route under the tournament's.
func (t Tournament) Get(path string) Response { return t.client.Get("/v1/tournaments/" + t.ID + path) }

// Post posts to a route under the tournament's.
func (t Tournament) Post(path string, body any) Response {
	return t.client.Post("/v1/tournaments/"+t.ID+path, body)
}

// Send posts a command, whose fields are given as pairs of name and value.
func (t Tournament) Send(action string, fields ...any) Response {
	command := Object{"type": action}
	for i := 0; i < len(fields); i += 2 {
		command[fmt.Sprint(fields[i])] = fields[i+1]
	}
	return t.Post("/commands", command)
}

// Overview is the tournament as the client sees it.
func (t Tournament) Overview() (seen protocol.Tournament) {
	t.client.site.T.Helper()
	t.Get("").OK().Into(&seen)
	return seen
}

// Await waits for an overview that passes a check.
func (t Tournament) Await(passes func(protocol.Tournament) bool) (seen protocol.Tournament) {
	t.client.site.T.Helper()
	Until(t.client.site.T, "the tournament passes its check", func() bool {
		seen = t.Overview()
		return passes(seen)
	})
	return seen
}

// Over is a check for Await.
func Over(seen protocol.Tournament) bool { return seen.Status == protocol.TournamentOver }

// Entrants is the first page of the organisers' list, which has each personal link's code.
func (t Tournament) Entrants() []protocol.EntrantDetail {
	t.client.site.T.Helper()
	var page protocol.EntrantsPage
	t.Get("/entrants").OK().Into(&page)
	return page.Entrants
}

// Standings are all of them, as they are now.
func (t Tournament) Standings() (all []protocol.Standing) {
	t.client.site.T.Helper()
	version := t.Overview().Version
	for after := "0"; after != ""; {
		var page protocol.StandingsPage
		t.Get(fmt.Sprintf("/standings?limit=500&after=%s&min_version=%d", after, version)).OK().Into(&page)
		all, after = append(all, page.Standings...), page.Next
	}
	return all
}

// Tables are all that have been seated.
func (t Tournament) Tables() (all []protocol.TournamentTable) {
	t.client.site.T.Helper()
	for after := "0"; after != ""; {
		var page protocol.TablesPage
		t.Get("/tables?limit=500&after=" + after).OK().Into(&page)
		all, after = append(all, page.Tables...), page.Next
	}
	return all
}

// RequireRecount compares the standings with the last views of the games themselves. It is for a
// tournament with no no-show and no ruling on a table.
func (t Tournament) RequireRecount() {
	points, games := map[string]int{}, map[string]int{}
	for _, table := range t.Tables() {
		for _, seat := range t.client.View(table.Game).Seats {
			games[seat.Player]++
			if seat.Status == protocol.Boarded {
				points[seat.Player]++
			}
		}
	}
	for i, standing := range t.Standings() {
		require.Equal(t.client.site.T, []int{i + 1, points[standing.Player], games[standing.Player]}, []int{standing.Rank, standing.Points, standing.Games})
	}
}
