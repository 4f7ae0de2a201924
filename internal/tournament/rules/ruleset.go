package rules

// ruleset is what may differ between tournaments of different releases. The first event of a log names its
// version. A version that has been released never changes: its standings and its seatings can be checked for good.
type ruleset struct {
	// winPoints is what boarding the boat is worth, at any table. Anything else is worth 0.
	winPoints int
	costs     seatingCosts
}

// seatingCosts is what it costs for two entrants to share a table.
type seatingCosts struct {
	teamMates int64
	// repeat is for each time that they have met, and gap is times the square of their gap in points.
	repeat, gap int64
}

var rulesets = map[int]*ruleset{
	1: {winPoints: 1, costs: seatingCosts{teamMates: 1 << 32, repeat: 100, gap: 5}},
}

func (s *State) ruleset() *ruleset { return rulesets[s.Ruleset] }

func (r *ruleset) points(won Seats, position int) int {
	if won.Has(position) {
		return r.winPoints
	}
	return 0
}
