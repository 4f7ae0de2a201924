package ruleset

import "hellapagos/internal/protocol"

// version3 is the game for competition: version2 with ties broken by play, and more rounds for a large table.
// docs/players/contest.md gives the reason for each difference from the rulebook, and the figures.
var version3 = Ruleset{
	Version:       3,
	Presets:       map[string]func(int) protocol.Rules{protocol.PresetContest: longerContest},
	Characters:    version2.Characters,
	SupplyCard:    4,
	Salvage:       2,
	ByLot:         true,
	BuildersFirst: true,
}

func longerContest(seats int) protocol.Rules {
	rules := contest(seats)
	rules.MaxRounds = 20
	return rules
}
