package bot

import (
	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/protocol"
)

// Normal and hard bots choose by one rule: build, unless a supply will not last until the boat sails and a card
// is likely to be left. The figures in docs/players/contest.md depend on these weights.
const (
	// pace is the wood that a player adds in a round, and lastPace the same in the round that finishes the boat.
	pace, lastPace = 0.45, 0.8
	// drain is how much of each supply a round uses, storms included, and a life stands in for lifeAsSupply of each.
	drain, lifeAsSupply = 1.25, 0.25
	// A build is worth from 1 to 2, by luck, so that the bot cannot be read exactly. A sure gain of fullCard
	// needed supplies is worth cardWorth, and up to hungerWorth more to a player who holds little.
	fullCard, cardWorth, hungerWorth = 4, 1.3, 2.0
	// These are the chances that another player takes the card that the rule says, and that they take one anyway.
	takesAsRuled, takesAnyway = 0.8, 0.1
	// salvageChance is the chance that the boat's wood is not gone before a saboteur's turn.
	salvageChance = 0.5
	// normalHorizon is the most rounds that a normal bot provides for.
	normalHorizon = 4
)

// outlook is what a player expects when choosing.
type outlook struct {
	roundsLeft, buildWorth float64
	// water and food are the chances of getting a card.
	water, food float64
}

// byRule is the bot's own choice. A second action is always a build.
func (r *rollout) byRule() []protocol.Action {
	choices := r.choices(r.turnOrder(nil))
	return []protocol.Action{choices[r.You.Seat], build}[:r.You.Legal.MaxActions]
}

// choices applies the rule to each seat in turn, and each allows for the cards that those before it will take.
func (r *rollout) choices(order []int) (choices [ruleset.MaxSeats]protocol.Action) {
	living := float64(len(order))
	roundsLeft := 1 + max(float64(r.Rules.BoatWood-r.wood)-lastPace*living, 0)/(pace*living)
	if r.Strength == protocol.Normal {
		roundsLeft = min(roundsLeft, normalHorizon)
	}
	var luck [ruleset.MaxSeats]float64
	for seat := range r.Seats {
		// Drawn for the dead too, so that one player's fate does not shift the luck of the others.
		luck[seat] = r.random.Float64()
	}
	waterCards, foodCards := float64(r.island.water), float64(r.island.food)
	for _, seat := range order {
		player := &r.players[seat]
		expects := outlook{roundsLeft, 1 + luck[seat], r.gatherChance(player, waterCards), r.gatherChance(player, foodCards)}
		if r.survives(*player, 0, 0) {
			choices[seat] = r.bestGain(player, expects)
		} else {
			choices[seat] = r.bestRescue(player, expects)
		}
		waterCards -= takeChance(choices[seat] == water)
		foodCards -= takeChance(choices[seat] == food)
	}
	return choices
}

func takeChance(ruled bool) float64 {
	if ruled {
		return takesAsRuled
	}
	return takesAnyway
}

// gatherChance counts what a forager finds as part of a card.
func (r *rollout) gatherChance(player *castaway, cardsLeft float64) float64 {
	chance := min(max(cardsLeft, 0), 1)
	return chance + (1-chance)*float64(player.ability.Forages)/float64(r.rules.SupplyCard)
}

func (r *rollout) bestGain(player *castaway, expects outlook) protocol.Action {
	life := player.life
	if player.ability.SavesLife {
		life++
	}
	worth := func(held int) float64 {
		short := drain*expects.roundsLeft - float64(held) - lifeAsSupply*float64(life)
		return min(short, float64(r.rules.SupplyCard)) / fullCard * (cardWorth + hungerWorth/float64(1+held))
	}
	switch forWater, forFood := expects.water*worth(player.water), expects.food*worth(player.food); {
	case forWater > max(forFood, expects.buildWorth):
		return water
	case forFood > expects.buildWorth:
		return food
	}
	return build
}

// bestRescue is the likeliest way through a round in which building would be fatal.
func (r *rollout) bestRescue(player *castaway, expects outlook) protocol.Action {
	best, bestChance := build, 0.0
	if salvage := r.rules.Salvage; r.wood > 0 && !player.sabotaged && r.survives(*player, salvage, salvage) {
		best, bestChance = sabotage, salvageChance
	}
	if expects.water > bestChance && r.survives(*player, r.rules.SupplyCard, 0) {
		best, bestChance = water, expects.water
	}
	needier := expects.food == bestChance && bestChance > 0 && player.food < player.water
	if (expects.food > bestChance || needier) && r.survives(*player, 0, r.rules.SupplyCard) {
		best = food
	}
	return best
}

// survives says whether a player lives through this round with some more supplies.
func (r *rollout) survives(player castaway, moreWater, moreFood int) bool {
	player.water += moreWater
	player.food += moreFood
	player.endRound(r.island.storm > 0)
	return player.life > 0
}
