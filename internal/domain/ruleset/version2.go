package ruleset

import "hellapagos/internal/protocol"

// version2 is the first contest, in which the lot breaks every tie in standing. It stays for its logs.
var version2 = Ruleset{
	Version: 2,
	Presets: map[string]func(int) protocol.Rules{protocol.PresetContest: contest},
	Characters: []Character{
		{ID: protocol.Athlete, SecondAction: true, Once: true, ExtraWater: -3},
		{ID: protocol.Elder, ExtraWeight: 1, ExtraWater: 1},
		{ID: protocol.Dowser, Bonus: protocol.ActionWater},
		{ID: protocol.Fisher, Bonus: protocol.ActionFood},
		{ID: protocol.Forager, Forages: 1, ExtraWater: 1},
		{ID: protocol.Carpenter, Bonus: protocol.ActionBuild, Once: true, ExtraWater: 1},
		{ID: protocol.Medic, SavesLife: true, Once: true},
		{ID: protocol.Sailor, Stormproof: true, Once: true},
		{ID: protocol.Lookout, SeesNextIsland: true, ExtraWater: 1},
		{ID: protocol.Scout, SeesNextLot: true, ExtraWater: 1},
		{ID: protocol.Diplomat, Immune: true, Once: true, ExtraWater: 1},
		{ID: protocol.Drifter, Swaps: true},
	},
	SupplyCard: 4,
	Salvage:    2,
	ByLot:      true,
}

func contest(seats int) protocol.Rules {
	rules := long(seats)
	rules.Water, rules.Food = 3, 3
	rules.BoatWood, rules.BoatSeats = 4*seats, (seats+1)/2
	return rules
}
