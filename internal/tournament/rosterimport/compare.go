package rosterimport

import (
	"cmp"
	"slices"
	"strings"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/roster"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/standings"
)

// The letters of Imported.Changes.
const (
	rowNew     = 'n'
	rowUpdated = 'u'
	rowSame    = 's'
)

// ChangeOf says what the upload's i-th entrant changed.
func (imported Imported) ChangeOf(i int) protocol.RosterChange {
	switch {
	case i >= len(imported.Changes) || imported.Changes[i] == rowNew:
		return protocol.RosterNew
	case imported.Changes[i] == rowUpdated:
		return protocol.RosterUpdated
	}
	return protocol.RosterSame
}

// rosterChange is the rows of an upload that add or change an entrant: for the log, and beside it.
type rosterChange struct {
	Imported
	imports int
	rows    []rules.RosterRow
	labels  []standings.Label
}

// compare keeps what the file has no column for. An empty cell clears a team or a rating.
func compare(state *rules.State, register *standings.Register, rows []roster.Entrant, lacks Lacks) (rosterChange, error) {
	change, teams := rosterChange{imports: len(state.Imports)}, teamsOf(state, register)
	numbers, err := recognise(state, register, rows, lacks)
	changes := make([]byte, len(numbers))
	for i, number := range numbers {
		row, before := rows[i], register.Label(number)
		if lacks.Team {
			row.Team = before.Team
		}
		if lacks.Rating && number != 0 {
			row.Rating = state.Entrant(number).Rating
		}
		label := standings.Label{Name: row.Name, Team: row.Team, Ref: cmp.Or(row.Ref, before.Ref)}
		switch {
		case number == 0:
			change.Added++
			changes[i] = rowNew
		case label != before || !sameRating(row.Rating, state.Entrant(number).Rating):
			change.Updated++
			changes[i] = rowUpdated
		default:
			changes[i] = rowSame
			continue
		}
		change.rows = append(change.rows, rules.RosterRow{Entrant: number, Team: teams.numberOf(row.Team), Rating: row.Rating})
		change.labels = append(change.labels, label)
	}
	change.Changes = string(changes)
	return change, err
}

func sameRating(a, b *float64) bool { return a == b || (a != nil && b != nil && *a == *b) }

// matching pairs a file's rows with the roster's entrants, each of them once.
type matching struct {
	register *standings.Register
	rows     []roster.Entrant
	// numbers has each row's entrant, or 0. free are the entrants who have no row yet.
	numbers, free []int
}

// recognise gives the entrant that each row is, or 0: by its ref, then by name and team, then by its name
// where one side has no team. A file that lists most of the roster again may also move people between teams.
func recognise(state *rules.State, register *standings.Register, rows []roster.Entrant, lacks Lacks) ([]int, error) {
	m := matching{register: register, rows: rows, numbers: make([]int, len(rows))}
	for i := range state.Entrants {
		if state.Entrants[i].Import != 0 {
			m.free = append(m.free, i+1)
		}
	}
	listed := len(m.free)
	byRef := func(label standings.Label) string { return label.Ref }
	byNameAndTeam := func(label standings.Label) string { return strings.ToLower(label.Name + "\n" + label.Team) }
	byName := func(label standings.Label) string { return strings.ToLower(label.Name) }
	anyTeam := func(string, string) bool { return true }

	m.pair(byRef, anyTeam)
	m.pair(func(label standings.Label) string { return label.Name + "\n" + label.Team }, anyTeam)
	m.pair(byNameAndTeam, anyTeam)
	if err := m.checkNamesakes(byName, lacks); err != nil {
		return nil, err
	}
	m.pair(byName, func(rowTeam, team string) bool { return rowTeam == "" || team == "" })
	moved := m
	moved.numbers, moved.free = slices.Clone(m.numbers), slices.Clone(m.free)
	moved.pair(byName, anyTeam)
	if len(moved.free)*2 < listed {
		return moved.numbers, nil
	}
	return m.numbers, nil
}

func labelOf(row roster.Entrant) standings.Label {
	return standings.Label{Name: row.Name, Team: row.Team, Ref: row.Ref}
}

func (m *matching) freeBy(key func(standings.Label) string) map[string][]int {
	free := map[string][]int{}
	for _, number := range m.free {
		label := key(m.register.Label(number))
		free[label] = append(free[label], number)
	}
	delete(free, "")
	return free
}

// pair gives each row that has no entrant yet the first free one with the same key whose team fits.
func (m *matching) pair(key func(standings.Label) string, teamFits func(rowTeam, team string) bool) {
	// lookAhead bounds the work on a file of namesakes.
	const lookAhead = 100
	free, taken := m.freeBy(key), map[int]bool{}
	for i := 0; i < len(m.rows) && len(free) > 0; i++ {
		if m.numbers[i] != 0 {
			continue
		}
		row := m.rows[i]
		rowKey := key(labelOf(row))
		alike := free[rowKey]
		at := slices.IndexFunc(alike[:min(len(alike), lookAhead)], func(number int) bool {
			// Two different refs are two people, whatever their names.
			label := m.register.Label(number)
			return (row.Ref == "" || label.Ref == "" || row.Ref == label.Ref) && teamFits(row.Team, label.Team)
		})
		if at >= 0 {
			m.numbers[i], taken[alike[at]] = alike[at], true
			copy(alike[1:], alike[:at])
			free[rowKey] = alike[1:]
		}
	}
	m.free = slices.DeleteFunc(m.free, func(number int) bool { return taken[number] })
}

// checkNamesakes refuses to give a rating or a ref to one of two namesakes whom only their teams tell apart.
func (m *matching) checkNamesakes(byName func(standings.Label) string, lacks Lacks) error {
	free := m.freeBy(byName)
	for i, row := range m.rows {
		alike := free[byName(labelOf(row))]
		if m.numbers[i] != 0 || row.Team != "" || len(alike) < 2 || lacks.Rating && row.Ref == "" {
			continue
		}
		one, other := m.register.Label(alike[0]), m.register.Label(alike[len(alike)-1])
		if one.Team != other.Team && (row.Ref == "" || one.Ref == "" && other.Ref == "") {
			return protocol.Refuse(protocol.BadRoster, "row %d: %q could be entrant %d or %d, who are in different teams; add the team's column",
				row.Row, row.Name, alike[0], alike[len(alike)-1])
		}
	}
	return nil
}

// teams numbers the teams, whatever the case of their names.
type teams struct {
	numbers map[string]int
	highest int
}

func teamsOf(state *rules.State, register *standings.Register) *teams {
	known := &teams{numbers: map[string]int{}}
	for i := range state.Entrants {
		if team := state.Entrants[i].Team; team != 0 {
			known.numbers[strings.ToLower(register.Label(i+1).Team)], known.highest = team, max(known.highest, team)
		}
	}
	return known
}

func (t *teams) numberOf(name string) int {
	name = strings.ToLower(name)
	if name != "" && t.numbers[name] == 0 {
		t.highest++
		t.numbers[name] = t.highest
	}
	return t.numbers[name]
}
