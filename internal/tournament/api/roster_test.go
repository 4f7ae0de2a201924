package api_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func rosterOf(event apptest.Tournament) (lines []string) {
	for _, e := range event.Entrants() {
		line := e.Name + "|" + e.Team + "|"
		if e.Rating != nil {
			line += fmt.Sprint(*e.Rating)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestAnotherUploadChangesOnlyWhatItHolds(t *testing.T) {
	t.Parallel()
	owner := apptest.Start(t).SignUp("Organiser")
	const full = "name,team,rating\nEva,Red,1840\nJon,Blue,1700\n"
	kept := []string{"Eva|Red|1840", "Jon|Blue|1700"}
	for _, c := range []struct {
		first, then, changes string
		want                 []string
	}{
		{full, "name\nJon\nEva\n", "same same", kept},
		{full, "name,ref\nEva,m1\nAl,m3\n", "updated new", append(kept, "Al||")},
		{full, "name,rating\nEva,1850\nJon,\n", "updated updated", []string{"Eva|Red|1850", "Jon|Blue|"}},
		{"name\nEva\nJon\n", full, "updated updated", kept},
		{"name\neva\nJon\n", "name,team\nEva,Red\n", "updated", []string{"Eva|Red|", "Jon||"}},
		{full, "name,team\nEva,Blue\nJon,\n", "updated updated", []string{"Eva|Blue|1840", "Jon||1700"}},
		// Another club's list may hold a namesake.
		{full, "name,team\nEva,Green\nAl,Green\n", "new new", append(kept, "Eva|Green|", "Al|Green|")},
		{"name,team\nEva,Red\n", "name,team\nEva,Blue\nEva,Red\n", "new same", []string{"Eva|Red|", "Eva|Blue|"}},
		{"name,ref\nEva,m1\n", "name,ref\nEva,m2\n", "new", []string{"Eva||", "Eva||"}},
	} {
		event, changes := owner.Host(object{}), ""
		upload(event, "", c.first)
		for _, line := range upload(event, "", c.then).Entrants {
			changes += " " + string(line.Change)
		}
		assert.Equal(t, " "+c.changes, changes, c.then)
		assert.Equal(t, c.want, rosterOf(event), c.then)
	}

	event := owner.Host(object{})
	upload(event, "", full+"Eva,Blue,1500\n")
	again := upload(event, "", string(event.Get("/links.csv").OK().Body))
	assert.Zero(t, again.Added+again.Updated)
	assert.Contains(t, string(event.Post("/roster", "name,rating\nEva,1900\n").Body), "could be entrant 1 or 3")
	assert.Equal(t, append(kept, "Eva|Blue|1500"), rosterOf(event))
}

func TestTheGridShowsAFileThatWouldBeRefused(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	event := server.SignUp("Organiser").Host(object{})
	const file = "Namn,Klubb,Sócio\nEva Holm,Faro,7\n2 entries as of 1 March\n"
	gridOf := func(query string) (grid protocol.RosterGrid) {
		event.Post("/roster/grid"+query, file).OK().Into(&grid)
		return grid
	}
	guess := gridOf("")
	assert.Equal(t, []any{"columns", 1, map[string]int{"name": 1}}, []any{guess.Problem.Asks, guess.Header, guess.Columns})
	assert.Equal(t, []string{"Eva Holm", "Faro", "7"}, guess.Rows[1].Cells)
	assert.Equal(t, 3, gridOf("?header=1&columns=name:1,team:2").Problem.Row)

	const chosen = "?header=1&columns=name:1,team:2&skip=3"
	want := protocol.RosterLine{Name: "Eva Holm", Team: "Faro", Row: 2, Change: protocol.RosterNew}
	assert.Equal(t, &want, gridOf(chosen).Rows[1].Entrant)
	assert.Empty(t, event.Entrants())
	reply := upload(event, chosen, file)
	assert.Equal(t, []protocol.RosterLine{want}, reply.Entrants)
	assert.Equal(t, []protocol.RosterColumn{{Column: 3, Heading: "Sócio"}}, reply.Ignored)
	assert.Equal(t, 1, gridOf(chosen).Same)
	event.As(server.SignUp("Stranger")).Post("/roster/grid", file).Refused(http.StatusForbidden, protocol.NotHost)
	event.Post("/roster?columns=club:2", file).Refused(http.StatusBadRequest, protocol.Malformed)
}

func TestAWorkbookIsImported(t *testing.T) {
	t.Parallel()
	book := excelize.NewFile()
	for i, row := range [][]any{{"Spring open"}, {}, {"Name", "Rtg"}, {"Holm, Eva", 1840.5}} {
		require.NoError(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	file, err := book.WriteToBuffer()
	require.NoError(t, err)
	event := apptest.Start(t).SignUp("Organiser").Host(object{})
	assert.Equal(t, 4, upload(event, "", file.String()).Entrants[0].Row)
	assert.Equal(t, []string{"Holm, Eva||1840.5"}, rosterOf(event))
}
