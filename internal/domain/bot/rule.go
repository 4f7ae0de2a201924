package bot

import (
	"math"

	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/protocol"
)

// Normal and hard bots choose by one rule: build, unless a supply will not last until the boat sails and a card
// is likely to be left. The figures in docs/players/contest.md depend on these weights.
const (
	// pace is the wood that a player adds in a round, and lastPace the same in the round that finishes the boat.
	pace, lastPace = 0.67, 1.05
	// drain is how much of each supply a bot lays in for a round. A spare life stands in for lifeAsSupply of each, and
	// being stormproof for shelterAsSupply.
	drain, lifeAsSupply, shelterAsSupply = 1.51, 0.48, 0.4
	// A build is worth from 1 to 1+whim, by luck, so that the bot cannot be read exactly. A sure gain of fullCard
	// needed supplies is worth cardWorth, and up to hungerWorth more to a player who holds little.
	whim, fullCard, cardWorth, hungerWorth = 2.5, 3.55, 2.65, 1.6
	// These are the chances that another player takes the card that the rule says, and that they take one anyway.
	takesAsRuled, takesAnyway = 0.96, 0.12
	// salvageChance is the chance that the boat's wood is not gone before a saboteur's turn.
	salvageChance = 0.55
	// The horizons are the most rounds that a bot provides for.
	normalHorizon, hardHorizon = 4, 12
	// The athlete adds a build to a gathering once fewer than lateRounds are left, and to anything below lastRounds.
	lateRounds, lastRounds = 4.8, 1.5
)

// outlook is what a player expects when choosing.
type outlook struct {
	roundsLeft float64
	// water and food are the chances of getting a card.
	water, food float64
}

// roundsLeft is how many more rounds so many builders are likely to need.
func (g *model) roundsLeft(builders int) float64 {
	if g.wood >= g.table.BoatWood {
		return 0
	}
	return 1 + max(float64(g.table.BoatWood-g.wood)-lastPace*float64(builders), 0)/(pace*float64(builders))
}

// choices applies the rule to each seat in turn, and each allows for the cards that those before it will take.
func (g *model) choices(horizon float64) (choices [ruleset.MaxSeats]choice) {
	var buffer [ruleset.MaxSeats]int
	order := g.turnOrder(&buffer)
	roundsLeft := min(g.roundsLeft(len(order)), horizon)
	// A seat's luck is its own secret, so the others go by a guess at it.
	var luck, guessedLuck [ruleset.MaxSeats]float64
	for seat := range g.seats {
		// Drawn for the dead too, so that one player's fate does not shift the luck of the others.
		luck[seat], guessedLuck[seat] = g.random.Float64(), g.random.Float64()
	}
	waterCards, foodCards := float64(g.island.water), float64(g.island.food)
	for _, seat := range order {
		player, chosen := &g.players[seat], &choices[seat]
		expects := outlook{roundsLeft, g.gatherChance(player, waterCards), g.gatherChance(player, foodCards)}
		best, worth := g.bestButBuilding(player, expects)
		chosen.first = orBuild(best, worth, luck[seat])
		if player.ability.SecondAction && (chosen.first != build && roundsLeft < lateRounds || roundsLeft < lastRounds) {
			chosen.second = build
		}
		guess := orBuild(best, worth, guessedLuck[seat])
		waterCards -= takeChance(guess == water)
		foodCards -= takeChance(guess == food)
	}
	return choices
}

func orBuild(other protocol.Action, worth, luck float64) protocol.Action {
	if worth > 1+whim*luck {
		return other
	}
	return build
}

func takeChance(ruled bool) float64 {
	if ruled {
		return takesAsRuled
	}
	return takesAnyway
}

// gatherChance counts what a forager finds as part of a card.
func (g *model) gatherChance(player *castaway, cardsLeft float64) float64 {
	chance := min(max(cardsLeft, 0), 1)
	return chance + (1-chance)*float64(player.ability.Forages)/float64(g.rules.SupplyCard)
}

// bestButBuilding is what a player would do instead of building, and its worth.
func (g *model) bestButBuilding(player *castaway, expects outlook) (protocol.Action, float64) {
	if !g.survives(*player, 0, 0) {
		return g.bestRescue(player, expects), math.Inf(1)
	}
	reserve := lifeAsSupply * float64(player.life-1)
	if player.ability.SavesLife {
		reserve += lifeAsSupply
	}
	if player.ability.Stormproof {
		reserve += shelterAsSupply
	}
	worth := func(held int) float64 {
		short := drain*expects.roundsLeft - float64(held) - reserve
		return min(short, float64(g.rules.SupplyCard), fullCard) / fullCard * (cardWorth + hungerWorth/float64(1+held))
	}
	forWater, forFood := expects.water*worth(player.water), expects.food*worth(player.food)
	if forWater > forFood || forWater == forFood && player.water < player.food {
		return water, forWater
	}
	return food, forFood
}

// bestRescue is the likeliest way through a round in which building would be fatal.
func (g *model) bestRescue(player *castaway, expects outlook) protocol.Action {
	best, bestChance := build, 0.0
	if salvage := g.rules.Salvage; g.wood > 0 && g.forgivable(player, 1) && g.survives(*player, salvage, salvage) {
		best, bestChance = sabotage, salvageChance
	}
	if expects.water > bestChance && g.survives(*player, g.rules.SupplyCard, 0) {
		best, bestChance = water, expects.water
	}
	needier := expects.food == bestChance && bestChance > 0 && player.food < player.water
	if (expects.food > bestChance || needier) && g.survives(*player, 0, g.rules.SupplyCard) {
		best = food
	}
	return best
}

// survives says whether a player lives through this round with some more supplies.
func (g *model) survives(player castaway, moreWater, moreFood int) bool {
	player.water += moreWater
	player.food += moreFood
	player.endRound(g.island.storm > 0)
	return player.life > 0
}
