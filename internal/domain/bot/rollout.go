package bot

import (
	"math/rand/v2"
	"slices"

	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/protocol"
)

// rollout is a bot's model of the game, small enough for an expert to copy and play out thousands of times a move.
// In it nobody is expelled, and those highest in standing board.
type rollout struct {
	*mind
	random  *rand.Rand
	players [ruleset.MaxSeats]castaway
	// order is the round's turn order, with the seats that are out among them.
	order       [ruleset.MaxSeats]int
	island      island
	round, wood int
}

type castaway struct {
	ability                  *ruleset.Character
	life, water, food, built int
	// sabotaged says that the player did so in the last round.
	sabotaged bool
}

// island counts the face-up cards.
type island struct{ water, food, boat, storm int }

var noAbility ruleset.Character

func islandOf(cards []protocol.Card) island {
	return island{count(cards, protocol.CardWater), count(cards, protocol.CardFood), count(cards, protocol.CardBoat), count(cards, protocol.CardStorm)}
}

func (m *mind) newRollout() *rollout {
	r := &rollout{mind: m, random: m.random, island: islandOf(m.Island), round: m.Round, wood: m.Wood}
	for _, number := range m.Standing {
		seat, ability := m.Seats[number], m.abilityOf(number)
		if number == m.You.Seat {
			seat, ability = m.me, m.ability
		}
		r.players[number] = castaway{&ability, seat.Life, seat.Water, seat.Food, seat.Built, !m.forgivable(number, 1)}
	}
	r.setOrder(m.Order)
	return r
}

// setOrder puts the seats that an order leaves out after it.
func (r *rollout) setOrder(order []int) {
	next := copy(r.order[:], order)
	for seat := range r.Seats {
		if !slices.Contains(order, seat) {
			r.order[next] = seat
			next++
		}
	}
}

func (r *rollout) living() (living int) {
	for seat := range r.Seats {
		if r.players[seat].life > 0 {
			living++
		}
	}
	return living
}

// play finishes the game, in which the expert begins with the given actions, and says whether it won.
func (r *rollout) play(first []protocol.Action) bool {
	for {
		r.playRound(first)
		switch {
		case r.players[r.You.Seat].life <= 0:
			return false
		case r.wood >= r.Rules.BoatWood:
			return r.place() < r.Rules.BoatSeats
		case r.round >= r.Rules.MaxRounds:
			return false
		}
		first = nil
		r.reveal()
	}
}

// place counts those who stand above the expert.
func (r *rollout) place() (above int) {
	mine, earlier := r.players[r.You.Seat].built, true
	for _, seat := range r.order[:len(r.Seats)] {
		other := &r.players[seat]
		if seat == r.You.Seat {
			earlier = false
		} else if other.life > 0 && (other.built > mine || other.built == mine && earlier) {
			above++
		}
	}
	return above
}

func (r *rollout) reveal() {
	r.round++
	order := r.order[:len(r.Seats)]
	if r.rules.ByLot {
		r.random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	} else {
		for i := range order {
			order[i] = (r.round - 1 + i) % len(order)
		}
	}
	if r.round == r.Round+1 && r.You.NextLot != nil {
		r.setOrder(r.You.NextLot)
	}
	if r.round == r.Round+1 && r.You.NextIsland != nil {
		r.island = islandOf(r.You.NextIsland)
		return
	}
	r.island = island{}
	for deck, drawn := r.Rules.Deck, 0; drawn < len(r.Island); drawn++ {
		switch card := r.random.IntN(ruleset.DeckSize - drawn); {
		case card < deck.Water-r.island.water:
			r.island.water++
		case card < deck.Water+deck.Food-r.island.water-r.island.food:
			r.island.food++
		case card < ruleset.DeckSize-drawn-(deck.Storm-r.island.storm):
			r.island.boat++
		default:
			r.island.storm++
		}
	}
}

// turnOrder lists the living in a buffer.
func (r *rollout) turnOrder(order []int) []int {
	for _, seat := range r.order[:len(r.Seats)] {
		if player := &r.players[seat]; player.life > 0 {
			order = append(order, seat)
		}
	}
	return order
}

func (r *rollout) playRound(mine []protocol.Action) {
	order := r.turnOrder(make([]int, 0, ruleset.MaxSeats))
	choices := r.choices(order)
	for _, seat := range order {
		player := &r.players[seat]
		actions := []protocol.Action{choices[seat], build}[:player.ability.MaxActions()]
		if seat == r.You.Seat && mine != nil {
			actions = mine
		}
		player.sabotaged = false
		for _, action := range actions {
			r.act(player, action)
		}
		if len(actions) > 1 {
			player.spend()
		}
	}
	for _, seat := range order {
		r.players[seat].endRound(r.island.storm > 0)
	}
}

func (r *rollout) act(player *castaway, action protocol.Action) {
	cards, gains := &r.island.boat, &r.wood
	switch action {
	case water:
		cards, gains = &r.island.water, &player.water
	case food:
		cards, gains = &r.island.food, &player.food
	case build:
		player.built++
	case sabotage:
		player.sabotaged = true
		if r.wood > 0 {
			r.wood--
			player.built -= r.rules.SabotageCost
			player.water += r.rules.Salvage
			player.food += r.rules.Salvage
		}
		return
	}
	amount, ability := r.rules.Yield(player.ability, action, *cards > 0)
	*gains += amount
	*cards = max(*cards-1, 0)
	if ability != "" {
		player.spend()
	}
}

func (c *castaway) spend() {
	if c.ability.Once {
		c.ability = &noAbility
	}
}

// endRound applies the needs and the storm.
func (c *castaway) endRound(storm bool) {
	lost := max(1-c.water, 0) + max(1-c.food, 0)
	c.water, c.food = max(c.water-1, 0), max(c.food-1, 0)
	switch {
	case !storm:
	case c.ability.Stormproof:
		c.spend()
	case c.food > c.water:
		c.food--
	case c.water > 0:
		c.water--
	default:
		lost++
	}
	if lost > 0 && c.ability.SavesLife {
		lost--
		c.spend()
	}
	c.life -= lost
}
