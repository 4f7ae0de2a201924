package service

import (
	"cmp"
	"strings"

	"hellapagos/internal/tournament/roster"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/standings"
)

// rosterChange is the rows of an upload that add or change an entrant: for the log, and beside it.
type rosterChange struct {
	Imported
	imports int
	rows    []rules.RosterRow
	labels  []standings.Label
}

func compare(state *rules.State, register *standings.Register, rows []roster.Entrant) rosterChange {
	change, teams := rosterChange{imports: len(state.Imports)}, teamsOf(state, register)
	for i, number := range recognise(state, register, rows) {
		row, before := rows[i], register.Label(number)
		label := standings.Label{Name: row.Name, Team: row.Team, Ref: cmp.Or(row.Ref, before.Ref)}
		switch {
		case number == 0:
			change.Added++
		case label != before || !sameRating(row.Rating, state.Entrant(number).Rating):
			change.Updated++
		default:
			continue
		}
		change.rows = append(change.rows, rules.RosterRow{Entrant: number, Team: teams.numberOf(row.Team), Rating: row.Rating})
		change.labels = append(change.labels, label)
	}
	return change
}

func sameRating(a, b *float64) bool { return a == b || (a != nil && b != nil && *a == *b) }

// recognise gives the entrant that each row is, or 0: by its ref, or else by name and team, each entrant once.
func recognise(state *rules.State, register *standings.Register, rows []roster.Entrant) []int {
	byRef, byName := map[string]int{}, map[standings.Label][]int{}
	for i := range state.Entrants {
		if label := register.Label(i + 1); state.Entrants[i].Import != 0 {
			byRef[label.Ref] = i + 1
			byName[label.WithoutRef()] = append(byName[label.WithoutRef()], i+1)
		}
	}
	delete(byRef, "")
	numbers, taken := make([]int, len(rows)), make([]bool, len(state.Entrants)+1)
	for i, row := range rows {
		numbers[i] = byRef[row.Ref]
		taken[numbers[i]] = true
	}
	for i, row := range rows {
		key := standings.Label{Name: row.Name, Team: row.Team}
		for numbers[i] == 0 && len(byName[key]) > 0 {
			number := byName[key][0]
			byName[key] = byName[key][1:]
			// Two different refs are two people, whatever their names.
			if !taken[number] && (row.Ref == "" || register.Label(number).Ref == "") {
				numbers[i] = number
			}
		}
	}
	return numbers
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
	if name = strings.ToLower(name); name != "" && t.numbers[name] == 0 {
		t.highest++
		t.numbers[name] = t.highest
	}
	return t.numbers[name]
}
