package tournament

// What it costs for two entrants to share a table.
const (
	costTeamMates = 1 << 32
	costRepeat    = 100 // for each time that they have met
	costGap       = 5   // times the square of their gap in points
)

const (
	maxPasses = 8
	// A swap is looked for at the nearest tables: at least minReach each way, and all of them in a small field.
	minReach     = 4
	searchEffort = 50_000_000
)

// separate swaps entrants between tables for as long as that parts team-mates or repeat opponents at a lower cost.
func (s *State) separate(tables [][]int) {
	players := len(tables) * len(tables[0])
	reach := min(len(tables), max(minReach, searchEffort/players/players))
	for pass, swapped := 0, true; swapped && pass < maxPasses; pass++ {
		swapped = false
		for at, table := range tables {
			for position := range table {
				if s.clashes(table, position) && s.swapAway(tables, at, position, reach) {
					swapped = true
				}
			}
		}
	}
}

func (s *State) clashes(table []int, position int) bool {
	e := &s.Entrants[table[position]-1]
	for i, other := range table {
		if i != position && clashCost(e, &s.Entrants[other-1]) > 0 {
			return true
		}
	}
	return false
}

// swapAway makes the best swap that the nearest table with a worthwhile one offers.
func (s *State) swapAway(tables [][]int, at, position, reach int) bool {
	home, number := tables[at], tables[at][position]
	staying := s.cost(number, home, position)
	for step := 2; step < 2*reach+2; step++ {
		away := at + step/2*(1-step%2*2) // +1, -1, +2, -2, …
		if away < 0 || away >= len(tables) {
			continue
		}
		table, best, bestGain := tables[away], -1, int64(0)
		for i, other := range table {
			gain := staying + s.cost(other, table, i) - s.cost(number, table, i)
			if gain <= bestGain {
				continue
			}
			if gain -= s.cost(other, home, position); gain > bestGain {
				best, bestGain = i, gain
			}
		}
		if best >= 0 {
			home[position], table[best] = table[best], number
			return true
		}
	}
	return false
}

// cost is what it costs for an entrant to take a position at a table.
func (s *State) cost(number int, table []int, position int) int64 {
	var total int64
	e := &s.Entrants[number-1]
	for i, otherNumber := range table {
		if i != position {
			other := &s.Entrants[otherNumber-1]
			gap := int64(e.Points - other.Points)
			total += clashCost(e, other) + costGap*gap*gap
		}
	}
	return total
}

func clashCost(a, b *Entrant) int64 {
	cost := costRepeat * meetings(a.Tables, b.Tables)
	if a.Team != 0 && a.Team == b.Team {
		cost += costTeamMates
	}
	return cost
}

// meetings counts the tables that two rising lists share.
func meetings(a, b []int32) (count int64) {
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] < b[j]:
			i++
		case a[i] > b[j]:
			j++
		default:
			count++
			i++
			j++
		}
	}
	return count
}
