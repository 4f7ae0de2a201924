package ruleset

import "hellapagos/internal/protocol"

// version1 is the rulebook's game. The golden records in tools/verify freeze it.
var version1 = Ruleset{
	Version: 1,
	Presets: map[string]func(int) protocol.Rules{protocol.PresetRulebook: rulebook, protocol.PresetLong: long},
	Characters: []Character{
		{ID: protocol.Athlete, SecondAction: true, Once: true},
		{ID: protocol.Elder, ExtraWeight: 1},
		{ID: protocol.Dowser, Bonus: protocol.ActionWater},
		{ID: protocol.Fisher, Bonus: protocol.ActionFood},
		{ID: protocol.Forager, Forages: 1},
		{ID: protocol.Carpenter, Bonus: protocol.ActionBuild},
		{ID: protocol.Medic, SavesLife: true, Once: true},
		{ID: protocol.Sailor, Stormproof: true},
		{ID: protocol.Lookout, SeesNextIsland: true},
		{ID: protocol.Scout, ActsFirst: true},
		{ID: protocol.Diplomat, Immune: true, Once: true},
		{ID: protocol.Drifter, Swaps: true},
	},
	SupplyCard:   1,
	SabotageCost: 1,
}

func rulebook(int) protocol.Rules {
	return protocol.Rules{
		Life: 2, Water: 3, Food: 2, BoatWood: 6, BoatSeats: 4, MaxRounds: 12,
		Deck: protocol.Deck{Water: 14, Food: 14, Boat: 8, Storm: 4},
	}
}

func long(seats int) protocol.Rules {
	rules := rulebook(seats)
	rules.Water, rules.Food = 5, 5
	rules.BoatWood, rules.BoatSeats = 3*seats, min(seats-1, 4)
	return rules
}
