package bot

import (
	"math"
	"slices"

	"hellapagos/internal/protocol"
)

// The hard bot looks some rounds ahead, in a rough model where the others build at a steady pace.
// It weighs its chance to be alive when the boat sails by the standing that it will have then.
const (
	roundsAhead = 4
	// usualPace is the wood that another player is thought to add each round, until they are seen to.
	usualPace = 0.8
	// laterCardChance is the chance of getting a card in a round whose island is not known.
	laterCardChance = 0.75
	// buildWorth is what a build adds to the chance of a seat, when there are too few.
	buildWorth = 0.6
	// goodwill is what any build is worth. Without it, hard bots wait for each other to build, and all perish.
	goodwill = 0.5
)

// prospect is the bot's own situation in a line of play.
type prospect struct {
	life, water, food, builds int
	wood                      float64
}

type planner struct {
	*mind
	pace, worth float64
	// storms is the chance of a storm in this round and each of those ahead.
	storms [roundsAhead]float64
}

func (m *mind) plan() []protocol.Action {
	p := m.planner()
	now := prospect{life: m.me.Life, water: m.me.Water, food: m.me.Food, wood: float64(m.Wood)}
	if m.ability.SavesLife {
		now.life++
	}
	best, bestValue := []protocol.Action(nil), -1.0
	for _, actions := range m.candidates() {
		if value := p.try(now, actions); value > bestValue {
			best, bestValue = actions, value
		}
	}
	return best
}

func (m *mind) candidates() [][]protocol.Action {
	const build, water, food = protocol.ActionBuild, protocol.ActionWater, protocol.ActionFood
	if m.You.Legal.MaxActions > 1 {
		return [][]protocol.Action{{build, build}, {water, build}, {food, build}, {water, food}}
	}
	return [][]protocol.Action{{build}, {water}, {food}}
}

func (m *mind) planner() *planner {
	p := &planner{mind: m, worth: goodwill}
	for _, seat := range m.Standing {
		if seat != m.You.Seat {
			seen := m.recently(seat, protocol.ActionBuild) - m.recently(seat, protocol.ActionSabotage)
			p.pace += (usualPace + float64(seen)) / float64(len(m.Story))
		}
	}
	if m.surplus() > 0 {
		p.worth += buildWorth
	}
	if m.ability.Stormproof {
		return p
	}
	deck := m.Rules.Deck
	calm := float64(deck.Water+deck.Food+deck.Boat) / float64(deck.Water+deck.Food+deck.Boat+deck.Storm)
	for ahead := range p.storms {
		p.storms[ahead] = 1 - math.Pow(calm, float64(len(m.Island)))
	}
	for ahead, island := range [][]protocol.Card{m.Island, m.You.NextIsland} {
		if island != nil {
			p.storms[ahead] = float64(min(count(island, protocol.CardStorm), 1))
		}
	}
	return p
}

// try values this round's actions, whose island is known.
func (p *planner) try(now prospect, actions []protocol.Action) float64 {
	if len(actions) == 0 {
		return p.endRound(now, 0)
	}
	action, rest := actions[0], actions[1:]
	if action == protocol.ActionBuild {
		return p.try(p.act(now, action, slices.Contains(p.Island, protocol.CardBoat)), rest)
	}
	card := p.cardChance(action)
	return card*p.try(p.act(now, action, true), rest) + (1-card)*p.try(p.act(now, action, false), rest)
}

// playOn values a later round, in which the bot builds or gathers what it holds less of.
func (p *planner) playOn(now prospect, ahead int) float64 {
	gather := protocol.ActionFood
	if now.water < now.food {
		gather = protocol.ActionWater
	}
	gathering := laterCardChance*p.endRound(p.act(now, gather, true), ahead) +
		(1-laterCardChance)*p.endRound(p.act(now, gather, false), ahead)
	return max(gathering, p.endRound(p.act(now, protocol.ActionBuild, false), ahead))
}

func (p *planner) act(now prospect, action protocol.Action, card bool) prospect {
	gain, _ := p.rules.Yield(&p.ability, action, card)
	switch action {
	case protocol.ActionWater:
		now.water += gain
	case protocol.ActionFood:
		now.food += gain
	default:
		now.wood += float64(gain)
		now.builds++
	}
	return now
}

func (p *planner) endRound(now prospect, ahead int) float64 {
	now.wood += p.pace
	now.life -= max(1-now.water, 0) + max(1-now.food, 0)
	now.water, now.food = max(now.water-1, 0), max(now.food-1, 0)
	struck := now
	switch {
	case now.food > now.water:
		struck.food--
	case now.water > 0:
		struck.water--
	default:
		struck.life--
	}
	value, storm := 0.0, p.storms[ahead]
	if storm > 0 && struck.life > 0 {
		value += storm * p.endCheck(struck, ahead)
	}
	if storm < 1 && now.life > 0 {
		value += (1 - storm) * p.endCheck(now, ahead)
	}
	return value
}

func (p *planner) endCheck(now prospect, ahead int) float64 {
	spread := 1 + math.Sqrt(float64(len(p.Standing)*(ahead+1)))
	sails := min(max(0.5+(now.wood+0.5-float64(p.Rules.BoatWood))/spread, 0), 1)
	aboard := 1 + p.worth*float64(now.builds)
	switch {
	case sails == 1 || p.Round+ahead >= p.Rules.MaxRounds:
		// The little that is added keeps a hopeless bot building.
		return (sails + now.wood/1e6) * aboard
	case ahead == roundsAhead-1:
		reserves := float64(now.life + min(now.water, now.food))
		roundsToGo := max(float64(p.Rules.BoatWood)-now.wood, 0) / (max(p.pace, 0) + usualPace)
		return (sails + (1-sails)*reserves/(reserves+1+roundsToGo)) * aboard
	}
	return sails*aboard + (1-sails)*p.playOn(now, ahead+1)
}
