package bot

import (
	"cmp"
	"slices"

	"hellapagos/internal/domain/ruleset"
)

// These weigh a rough estimate of each seat's chance of winning, which is quick enough for every vote of every rollout.
const (
	// hazard is what each further round takes from the chance of sailing.
	hazard = 0.029
	// tieWorth is the worth, in builds, of winning every tie, and secondActionWorth that of an unspent second action.
	tieWorth, secondActionWorth = 0.3, 0.6
	// A lead of doubt builds, and doubtPerRound more for each round left, is held three times in four.
	doubt, doubtPerRound = 0.36, 0.25
)

// race is how the contest for the boat's seats stands, after a round's actions.
type race struct {
	*model
	// ranked lists those who will live through the round, likeliest to board first, and score has their builds by seat.
	ranked  [ruleset.MaxSeats]int
	runners int
	score   [ruleset.MaxSeats]float64
}

func (g *model) race(standing []int) race {
	r := race{model: g}
	for place, seat := range standing {
		player := &g.players[seat]
		if !g.survives(*player, 0, 0) {
			continue
		}
		r.ranked[r.runners] = seat
		r.runners++
		r.score[seat] = float64(player.built) - tieWorth*float64(place)/float64(len(standing))
		if player.ability.SecondAction && g.wood < g.table.BoatWood {
			r.score[seat] += secondActionWorth
		}
	}
	slices.SortFunc(r.ranked[:r.runners], func(a, b int) int { return cmp.Compare(r.score[b], r.score[a]) })
	return r
}

// chances is each seat's chance of winning once a seat, or nobody, is gone. One fewer is a rival fewer, and a slower boat.
func (r *race) chances(gone int) (chances [ruleset.MaxSeats]float64) {
	var buffer [ruleset.MaxSeats]int
	ranked := buffer[:0]
	for _, seat := range r.ranked[:r.runners] {
		if seat != gone {
			ranked = append(ranked, seat)
		}
	}
	rounds, seats := r.roundsLeft(len(ranked)), r.table.BoatSeats
	inTime := min(max(float64(r.table.MaxRounds-r.round)+1-rounds, 0), 1)
	for place, seat := range ranked {
		chances[seat] = inTime * (1 - hazard*rounds)
		if len(ranked) <= seats {
			continue
		}
		rival := ranked[seats-1]
		if place < seats {
			rival = ranked[seats]
		}
		chances[seat] *= holds(r.score[seat]-r.score[rival], rounds)
	}
	return chances
}

// holds is the chance of being ahead when the boat sails, from a lead that may be negative.
func holds(lead, rounds float64) float64 {
	blur := 0.0
	if rounds > 0 {
		blur = doubt + doubtPerRound*rounds
	}
	return 0.5 + 0.5*lead/(blur+max(lead, -lead))
}
