package bot

import (
	"math/rand/v2"
	"slices"

	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/protocol"
)

// Forecast counts how a move turned out, in games that were played on from a view.
type Forecast struct {
	// Each game counts in one of these. A seat is Stranded if it lives and the boat never sails.
	Won, Died, Expelled, Left, Stranded int
	// EmptyHanded counts the games in which the move gathered, and found no card.
	EmptyHanded int
}

// Add counts another forecast's games too.
func (f *Forecast) Add(more Forecast) {
	*f = Forecast{
		f.Won + more.Won, f.Died + more.Died, f.Expelled + more.Expelled, f.Left + more.Left, f.Stranded + more.Stranded,
		f.EmptyHanded + more.EmptyHanded,
	}
}

// Foresee plays a game out so many times after a move in the view's open phase. Every seat then plays as a hard bot,
// and the cards, lots and choices that the viewer cannot know are drawn from the seed. Under one seed all moves meet
// the same luck, so that few games are enough to tell two apart.
func Foresee(v protocol.View, move protocol.Move, games int, seed uint64) Forecast {
	return foresee(&v, calls{}, move, games, seed)
}

func foresee(v *protocol.View, heard calls, move protocol.Move, games int, seed uint64) Forecast {
	seeds, source := rand.NewPCG(seed, seed), rand.NewPCG(0, 0)
	start := newRollout(v, rand.New(source))
	start.heard = heard
	var fates [fateCount]int
	emptyHanded := 0
	for range games {
		source.Seed(seeds.Uint64(), seeds.Uint64())
		game := start
		fates[game.play(move)]++
		if game.emptyHanded {
			emptyHanded++
		}
	}
	return Forecast{fates[won], fates[died], fates[expelled], fates[left], fates[stranded], emptyHanded}
}

type fate int

const (
	playing fate = iota
	won
	died
	expelled
	left
	stranded
	fateCount
)

// rollout is one game that is played on from a view.
type rollout struct {
	model
	view *protocol.View
	me   int
	// faceDown lists what the face-down character may be, for all that the viewer knows.
	faceDown    []*ruleset.Character
	heard       calls
	emptyHanded bool
}

func newRollout(v *protocol.View, random *rand.Rand) rollout {
	r := rollout{model: *newModel(v, random), view: v, me: v.You.Seat}
	for i := range r.rules.Characters {
		character := &r.rules.Characters[i]
		dealt := slices.ContainsFunc(v.Seats, func(seat protocol.Seat) bool { return seat.Character == character.ID })
		if character.ID == v.You.Hidden || v.You.Hidden == "" && !dealt {
			r.faceDown = append(r.faceDown, character)
		}
	}
	return r
}

func (r *rollout) play(first protocol.Move) fate {
	if r.view.Phase == protocol.PhaseBoard {
		return r.board(&first)
	}
	ballot := &first
	if r.view.Phase == protocol.PhaseChoose {
		r.chooseFirst(first)
		ballot = nil
	}
	end := r.finishRound(ballot)
	for end == playing {
		r.reveal()
		r.recall()
		r.swapDrifters(true)
		choices := r.choices(hardHorizon)
		r.act(&choices)
		end = r.finishRound(nil)
	}
	return end
}

func (r *rollout) chooseFirst(move protocol.Move) {
	r.swapDrifters(move.Swap)
	choices := r.choices(hardHorizon)
	choices[r.me] = choice{first: move.Actions[0]}
	if len(move.Actions) > 1 {
		choices[r.me].second = move.Actions[1]
	}
	me := &r.players[r.me]
	before := me.water + me.food
	r.act(&choices)
	gathers := slices.Contains(move.Actions, water) || slices.Contains(move.Actions, food)
	r.emptyHanded = gathers && me.water+me.food-before < r.rules.SupplyCard
}

func (r *rollout) swapDrifters(meToo bool) {
	for seat := range r.seats {
		if player := &r.players[seat]; player.life > 0 && player.ability.Swaps {
			// Drawn in either case, so that the luck that follows is the same.
			character := r.faceDown[r.random.IntN(len(r.faceDown))]
			if seat != r.me || meToo {
				r.swap(seat, character)
			}
		}
	}
}

// recall puts what a lookout or a scout has seen of the next round in place of the luck drawn for it.
func (r *rollout) recall() {
	if r.round != r.view.Round+1 {
		return
	}
	if lot := r.view.You.NextLot; lot != nil {
		r.setOrder(r.withTheRest(lot))
	}
	if cards := r.view.You.NextIsland; cards != nil {
		r.island = islandOf(cards)
	}
}

// finishRound plays on from the vote. Without a ballot, the viewer votes as a hard bot.
func (r *rollout) finishRound(ballot *protocol.Move) fate {
	ballots := r.ballots(&r.heard)
	r.heard = calls{}
	if ballot != nil {
		ballots[r.me] = seatOrNobody(ballot.Expel)
	}
	r.countVote(&ballots)
	if r.players[r.me].life <= 0 {
		return expelled
	}
	r.endRound()
	switch {
	case r.players[r.me].life <= 0:
		return died
	case r.wood >= r.table.BoatWood:
		return r.board(nil)
	case r.round >= r.table.MaxRounds:
		return stranded
	}
	return playing
}

// board has each seat name the lowest of the others. Without a ballot, the viewer does too.
func (r *rollout) board(ballot *protocol.Move) fate {
	var buffer [ruleset.MaxSeats]int
	standing := r.standing(&buffer)
	surplus := max(len(standing)-r.table.BoatSeats, 0)
	behind := standing[len(standing)-surplus:]
	if ballot != nil {
		var named [ruleset.MaxSeats]int
		for _, voter := range standing {
			targets := ballot.Leave
			if voter != r.me {
				targets = lowest(standing, voter)[:surplus]
			}
			for _, target := range targets {
				named[target] += r.players[voter].weight()
			}
		}
		behind = r.mostNamed(&named)[:surplus]
	}
	if slices.Contains(behind, r.me) {
		return left
	}
	return won
}

// lowest lists all in a standing but one seat, from the lowest up.
func lowest(standing []int, but int) []int {
	others := slices.DeleteFunc(slices.Clone(standing), func(seat int) bool { return seat == but })
	slices.Reverse(others)
	return others
}

func seatOrNobody(seat *int) int {
	if seat == nil {
		return nobody
	}
	return *seat
}
