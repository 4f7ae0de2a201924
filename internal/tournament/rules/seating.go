package rules

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

const (
	minTable = 3
	maxTable = 10
	// partSize is about how many are seated by one command. The last part of a round takes up to half
	// as many again, so that it is never so small that it needs tables of a third size.
	partSize = 10_000
)

// seatPart seats the best of the free entrants, and says whether that was all of them.
func (s *State) seatPart() (tables [][]int, all bool) {
	size, numbers := s.tableSize(), s.freeByPoints()
	all = len(numbers) <= partSize*3/2
	if !all {
		numbers = numbers[:partSize-partSize%size]
	}
	sizes := tableSizes(len(numbers), size)
	if len(s.Rounds) == 1 && s.Entrant(numbers[0]).Tables == nil && len(s.Imports) > 0 {
		tables = s.spreadByRating(numbers, sizes)
	} else {
		tables = fillFromTop(numbers, sizes)
	}
	s.separate(tables)
	return tables, all
}

// freeByPoints lists the free entrants, most points first, and by a fresh lot among equals.
func (s *State) freeByPoints() []int {
	var byPoints [][]int
	for i := range s.Entrants {
		if e := &s.Entrants[i]; s.isFree(e) {
			for len(byPoints) <= e.Points {
				byPoints = append(byPoints, nil)
			}
			byPoints[e.Points] = append(byPoints[e.Points], i+1)
		}
	}
	lots := rand.New(rand.NewChaCha8(s.derive("seating", len(s.Tables))))
	numbers := make([]int, 0, s.Census.Free)
	for _, equals := range slices.Backward(byPoints) {
		lots.Shuffle(len(equals), func(i, j int) { equals[i], equals[j] = equals[j], equals[i] })
		numbers = append(numbers, equals...)
	}
	return numbers
}

// tableSizes splits three or more players into the fewest tables of at most the wanted size, as evenly
// as can be. Where that would leave a table with under three, there is one table fewer.
func tableSizes(players, wanted int) []int {
	sizes := make([]int, min((players+wanted-1)/wanted, players/minTable))
	for i := range sizes {
		sizes[i] = players / len(sizes)
		if i < players%len(sizes) {
			sizes[i]++
		}
	}
	return sizes
}

func fillFromTop(numbers, sizes []int) [][]int {
	tables := make([][]int, len(sizes))
	for i, size := range sizes {
		tables[i], numbers = slices.Clone(numbers[:size]), numbers[size:]
	}
	return tables
}

// spreadByRating deals the entrants to the tables there and back, strongest first.
func (s *State) spreadByRating(numbers, sizes []int) [][]int {
	rating := func(number int) float64 {
		if known := s.Entrant(number).Rating; known != nil {
			return *known
		}
		return math.Inf(-1)
	}
	slices.SortStableFunc(numbers, func(a, b int) int { return cmp.Compare(rating(b), rating(a)) })
	tables := make([][]int, len(sizes))
	for turn := 0; len(numbers) > 0; turn++ {
		i := turn % len(tables)
		if back := turn/len(tables)%2 == 1; back {
			i = len(tables) - 1 - i
		}
		if len(tables[i]) < sizes[i] {
			tables[i], numbers = append(tables[i], numbers[0]), numbers[1:]
		}
	}
	return tables
}
