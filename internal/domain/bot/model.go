package bot

import (
	"math/rand/v2"
	"slices"

	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/protocol"
)

// model is the game as one seat knows it, small enough to copy and play out thousands of times a move.
type model struct {
	*frame
	players [ruleset.MaxSeats]castaway
	// order is the round's turn order, and ties the order of equals in standing. Both keep the seats that are out.
	order, ties [ruleset.MaxSeats]int
	island      island
	round, wood int
}

// frame is what does not change in a model.
type frame struct {
	rules  *ruleset.Ruleset
	table  protocol.Rules
	seats  int
	random *rand.Rand
}

type castaway struct {
	ability *ruleset.Character
	// life is 0 for a seat that is out.
	life, water, food, built int
	// sabotages counts those of this round, and sabotagesBefore those of the last.
	sabotages, sabotagesBefore int
}

// island counts the face-up cards.
type island struct{ water, food, boat, storm int }

// nobody stands for no seat, as in a ballot that says no.
const nobody = -1

var noAbility ruleset.Character

func islandOf(cards []protocol.Card) island {
	return island{count(cards, protocol.CardWater), count(cards, protocol.CardFood), count(cards, protocol.CardBoat), count(cards, protocol.CardStorm)}
}

func newModel(v *protocol.View, random *rand.Rand) *model {
	rules := ruleset.ByVersion(v.RulesVersion)
	g := &model{frame: &frame{rules, v.Rules, len(v.Seats), random}, island: islandOf(v.Island), round: v.Round, wood: v.Wood}
	for _, number := range v.Standing {
		seat := &v.Seats[number]
		g.players[number] = castaway{
			ability: new(rules.Character(seat.Character, seat.Spent)), life: seat.Life, water: seat.Water, food: seat.Food, built: seat.Built,
			sabotages: timesIn(v, v.Round, number, sabotage), sabotagesBefore: timesIn(v, v.Round-1, number, sabotage),
		}
	}
	g.ties = g.withTheRest(v.Standing)
	g.setOrder(g.withTheRest(v.Order))
	return g
}

// withTheRest puts the seats that an order leaves out after it.
func (g *model) withTheRest(order []int) (all [ruleset.MaxSeats]int) {
	next := copy(all[:], order)
	for seat := range g.seats {
		if !slices.Contains(order, seat) {
			all[next] = seat
			next++
		}
	}
	return all
}

func (g *model) setOrder(order [ruleset.MaxSeats]int) {
	g.order = order
	if !g.rules.BuildersFirst {
		g.ties = order
	}
}

// living copies the living of an order into a buffer.
func (g *model) living(order, buffer *[ruleset.MaxSeats]int) []int {
	living := buffer[:0]
	for _, seat := range order[:g.seats] {
		if g.players[seat].life > 0 {
			living = append(living, seat)
		}
	}
	return living
}

func (g *model) turnOrder(buffer *[ruleset.MaxSeats]int) []int { return g.living(&g.order, buffer) }

// standing lists the living in a buffer, highest first.
func (g *model) standing(buffer *[ruleset.MaxSeats]int) []int {
	living := g.living(&g.ties, buffer)
	slices.SortStableFunc(living, func(a, b int) int { return g.players[b].built - g.players[a].built })
	return living
}

func (c *castaway) weight() int { return 1 + c.ability.ExtraWeight }

// reveal begins a round, with cards drawn from a whole deck.
func (g *model) reveal() {
	g.round++
	for seat := range g.seats {
		player := &g.players[seat]
		player.sabotagesBefore, player.sabotages = player.sabotages, 0
	}
	g.setOrder(g.drawOrder())
	g.island = island{}
	for deck, drawn := g.table.Deck, 0; drawn <= g.seats; drawn++ {
		switch card := g.random.IntN(ruleset.DeckSize - drawn); {
		case card < deck.Water-g.island.water:
			g.island.water++
		case card < deck.Water+deck.Food-g.island.water-g.island.food:
			g.island.food++
		case card < ruleset.DeckSize-drawn-(deck.Storm-g.island.storm):
			g.island.boat++
		default:
			g.island.storm++
		}
	}
}

func (g *model) drawOrder() (order [ruleset.MaxSeats]int) {
	for i := range g.seats {
		order[i] = (g.round - 1 + i) % g.seats
	}
	if g.rules.ByLot {
		g.random.Shuffle(g.seats, func(i, j int) { order[i], order[j] = order[j], order[i] })
	}
	return g.scoutFirst(order)
}

func (g *model) scoutFirst(order [ruleset.MaxSeats]int) [ruleset.MaxSeats]int {
	for at, seat := range order[:g.seats] {
		if player := &g.players[seat]; player.life > 0 && player.ability.ActsFirst {
			copy(order[1:], order[:at])
			order[0] = seat
		}
	}
	return order
}

// swap makes a drifter another character.
func (g *model) swap(seat int, character *ruleset.Character) {
	player := &g.players[seat]
	player.ability = character
	player.water += character.WaterChange(player.water)
	g.setOrder(g.scoutFirst(g.order))
}

// choice is a seat's action, and the athlete's second or "".
type choice struct{ first, second protocol.Action }

// act carries out each living seat's choice.
func (g *model) act(choices *[ruleset.MaxSeats]choice) {
	for _, seat := range g.order[:g.seats] {
		player := &g.players[seat]
		if player.life <= 0 {
			continue
		}
		g.actOnce(player, choices[seat].first)
		if choices[seat].second != "" {
			g.actOnce(player, choices[seat].second)
			player.spend()
		}
	}
	if g.rules.BuildersFirst {
		g.moveBuildersUp(choices)
	}
}

func (g *model) moveBuildersUp(choices *[ruleset.MaxSeats]choice) {
	builders := 0
	for at, seat := range g.ties[:g.seats] {
		if choices[seat].first == build || choices[seat].second == build {
			copy(g.ties[builders+1:], g.ties[builders:at])
			g.ties[builders] = seat
			builders++
		}
	}
}

func (g *model) actOnce(player *castaway, action protocol.Action) {
	cards, gains := &g.island.boat, &g.wood
	switch action {
	case water:
		cards, gains = &g.island.water, &player.water
	case food:
		cards, gains = &g.island.food, &player.food
	case build:
		player.built++
	case sabotage:
		player.sabotages++
		if g.wood > 0 {
			g.wood--
			player.built -= g.rules.SabotageCost
			player.water += g.rules.Salvage
			player.food += g.rules.Salvage
		}
		return
	}
	amount, ability := g.rules.Yield(player.ability, action, *cards > 0)
	*gains += amount
	*cards = max(*cards-1, 0)
	if ability != "" {
		player.spend()
	}
}

// countVote takes each living seat's ballot, and expels the most named if yes outweighs no.
func (g *model) countVote(ballots *[ruleset.MaxSeats]int) {
	var named [ruleset.MaxSeats]int
	lead := 0
	for seat := range g.seats {
		switch voter := &g.players[seat]; {
		case voter.life <= 0:
		case ballots[seat] == nobody:
			lead -= voter.weight()
		default:
			lead += voter.weight()
			named[ballots[seat]] += voter.weight()
		}
	}
	if lead <= 0 {
		return
	}
	if picked := &g.players[g.mostNamed(&named)[0]]; picked.ability.Immune {
		picked.spend()
	} else {
		picked.life = 0
	}
}

// mostNamed orders the living by the weight against them, and equals from the lowest in standing.
func (g *model) mostNamed(named *[ruleset.MaxSeats]int) []int {
	ranked := g.standing(new([ruleset.MaxSeats]int))
	slices.Reverse(ranked)
	slices.SortStableFunc(ranked, func(a, b int) int { return named[b] - named[a] })
	return ranked
}

// endRound applies the needs and the storm.
func (g *model) endRound() {
	for seat := range g.seats {
		if player := &g.players[seat]; player.life > 0 {
			player.endRound(g.island.storm > 0)
		}
	}
}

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

func (c *castaway) spend() {
	if c.ability.Once {
		c.ability = &noAbility
	}
}

// forgivable says that bots overlook a seat's recent sabotage, and so much more. Where sabotage salvages
// supplies, they take one in two rounds for hunger.
func (g *model) forgivable(c *castaway, more int) bool {
	return c.sabotages+c.sabotagesBefore+more <= min(g.rules.Salvage, 1)
}
