package rules

import "slices"

const (
	maxPasses = 8
	// A swap is looked for at the nearest tables: at least minReach each way, and all of them in a small field.
	minReach     = 4
	searchEffort = 50_000_000
)

// search is the seating as it stands, with what is kept so that weighing a swap reads no entrant's
// history. The other games of the partition wait while it runs.
type search struct {
	*State
	weights seatingCosts
	tables  [][]int
	reach   int
	// costs has what each seat of a table costs its entrant, or nil if that is yet to be worked out.
	costs [][]int64
	// By entrant number, during one swapAway: how often they have met the mover, and the rest of the mover's table.
	metMover, metRest []int32
}

// separate swaps entrants between tables for as long as that parts tied entrants or repeat opponents at a lower cost.
func (s *State) separate(tables [][]int) {
	players := len(tables) * len(tables[0])
	search := search{
		State: s, weights: s.ruleset().costs, tables: tables, reach: min(len(tables), max(minReach, searchEffort/players/players)),
		costs: make([][]int64, len(tables)), metMover: make([]int32, len(s.Entrants)+1), metRest: make([]int32, len(s.Entrants)+1),
	}
	for pass, swapped := 0, true; swapped && pass < maxPasses; pass++ {
		swapped = false
		for at, table := range tables {
			for position := range table {
				if search.clashes(table, position) && search.swapAway(at, position) {
					swapped = true
				}
			}
		}
	}
}

func (s *search) clashes(table []int, position int) bool {
	e := &s.Entrants[table[position]-1]
	for i, number := range table {
		if other := &s.Entrants[number-1]; i != position && (s.weights.ties(e, other, number) > 0 || meetings(e.Tables, other.Tables) > 0) {
			return true
		}
	}
	return false
}

// swapAway makes the best swap that the nearest table with a worthwhile one offers.
func (s *search) swapAway(at, position int) bool {
	home, mover := s.tables[at], s.tables[at][position]
	rest := slices.Delete(slices.Clone(home), position, position+1)
	s.tally(mover, rest, +1)
	defer s.tally(mover, rest, -1)
	staying := s.costsAt(at)[position]
	for step := 2; step < 2*s.reach+2; step++ {
		away := at + step/2*(1-step%2*2) // +1, -1, +2, -2, …
		if away < 0 || away >= len(s.tables) {
			continue
		}
		if best := s.bestSwap(mover, rest, staying, away); best >= 0 {
			home[position], s.tables[away][best] = s.tables[away][best], mover
			s.costs[at], s.costs[away] = nil, nil
			return true
		}
	}
	return false
}

// bestSwap gives the position at another table that the mover gains most by, or -1.
func (s *search) bestSwap(mover int, rest []int, staying int64, away int) int {
	withMover := func(other int) int64 { return s.weights.repeat*int64(s.metMover[other]) + s.mismatch(mover, other) }
	table, costs := s.tables[away], s.costsAt(away)
	var withAll int64
	for _, other := range table {
		withAll += withMover(other)
	}
	best, bestGain := -1, int64(0)
	for i, other := range table {
		gain := staying + costs[i] - (withAll - withMover(other)) - s.weights.repeat*int64(s.metRest[other])
		for j := 0; j < len(rest) && gain > bestGain; j++ {
			gain -= s.mismatch(other, rest[j])
		}
		if gain > bestGain {
			best, bestGain = i, gain
		}
	}
	return best
}

// tally adds a table's earlier meetings to metMover and metRest, or takes them out again.
func (s *search) tally(mover int, rest []int, by int32) {
	add := func(met []int32, number int) {
		for _, index := range s.Entrants[number-1].Tables {
			for _, opponent := range s.Tables[index].Entrants {
				met[opponent] += by
			}
		}
	}
	add(s.metMover, mover)
	for _, number := range rest {
		add(s.metRest, number)
	}
}

func (s *search) costsAt(at int) []int64 {
	if s.costs[at] != nil {
		return s.costs[at]
	}
	table, costs := s.tables[at], make([]int64, len(s.tables[at]))
	for i, a := range table {
		for j, b := range table[:i] {
			cost := s.weights.repeat*meetings(s.Entrants[a-1].Tables, s.Entrants[b-1].Tables) + s.mismatch(a, b)
			costs[i] += cost
			costs[j] += cost
		}
	}
	s.costs[at] = costs
	return costs
}

// mismatch is what it costs for two entrants to share a table, apart from having met.
func (s *search) mismatch(first, second int) int64 {
	a, b := &s.Entrants[first-1], &s.Entrants[second-1]
	gap := int64(a.Points - b.Points)
	return s.weights.gap*gap*gap + s.weights.ties(a, b, second)
}

// ties is the cost of whatever may make two entrants act together.
func (c *seatingCosts) ties(a, b *Entrant, numberOfB int) (cost int64) {
	if a.Team != 0 && a.Team == b.Team {
		cost += c.teamMates
	}
	if a.Network != 0 && a.Network == b.Network {
		cost += c.oneNetwork
	}
	if slices.Contains(a.Partners, numberOfB) {
		cost += c.flaggedPair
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
