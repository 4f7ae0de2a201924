package rules

// ruleset is what may differ between tournaments of different releases. The first event of a log names its
// version. A version that has been released never changes: its standings and its seatings can be checked for good.
type ruleset struct {
	// winPoints is what boarding the boat is worth, at any table. Anything else is worth 0.
	winPoints int
	costs     seatingCosts
	// waitsForPlayers keeps a tournament open while too few are ready, where version 1 ends it.
	waitsForPlayers bool
	// titleNeedsPlay keeps whoever left early or never moved from winning. Version 1 asks only that finalists stay.
	titleNeedsPlay bool
	// ranksStayers ranks someone who was removed below those who stayed, and leaves out whoever withdrew with no table.
	ranksStayers bool
	// arenaRests lets an arena's players rest.
	arenaRests bool
	// arenaAwaitsNewcomers keeps an arena open for someone who has had no game in it.
	arenaAwaitsNewcomers bool
	// flagAt is the sum of a pair's scores at which their ballots are flagged, or 0 for no flags of any kind.
	flagAt int
}

// seatingCosts is what it costs for two entrants to share a table.
type seatingCosts struct {
	teamMates, flaggedPair, oneNetwork int64
	// repeat is for each time that they have met, and gap is times the square of their gap in points.
	repeat, gap int64
}

const newestRuleset = 3

var rulesets = map[int]*ruleset{
	1: {winPoints: 1, costs: seatingCosts{teamMates: 1 << 32, repeat: 100, gap: 5}},
	2: {
		winPoints: 1, waitsForPlayers: true, titleNeedsPlay: true, flagAt: 45,
		costs: seatingCosts{teamMates: 1 << 32, flaggedPair: 1 << 26, oneNetwork: 1 << 20, repeat: 100, gap: 5},
	},
	3: {
		winPoints: 1, waitsForPlayers: true, titleNeedsPlay: true, ranksStayers: true, arenaRests: true, arenaAwaitsNewcomers: true, flagAt: 45,
		costs: seatingCosts{teamMates: 1 << 32, flaggedPair: 1 << 26, oneNetwork: 1 << 20, repeat: 100, gap: 5},
	},
}

func (s *State) ruleset() *ruleset { return rulesets[s.Ruleset] }

func (r *ruleset) points(won Seats, position int) int {
	if won.Has(position) {
		return r.winPoints
	}
	return 0
}
