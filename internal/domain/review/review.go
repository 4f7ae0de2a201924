// Package review judges the moves of a finished game. It starts from a seat's replay, so it can show nothing more
// than that does, and each figure comes from the seat's view at that move alone.
package review

import (
	"cmp"
	"math"
	"slices"

	"hellapagos/internal/domain/bot"
	"hellapagos/internal/domain/replay"
	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/protocol"
)

const (
	// An option is played out in batches of batchGames, at most maxBatches of them. A move with many options or seats gets
	// fewer, so that it takes about batchesPerMove × batchGames games of one seat.
	batchGames, maxBatches, batchesPerMove = 100, 20, 600
	// A gap is within the noise up to noiseDeviations standard errors, and always up to leastNoise.
	noiseDeviations, leastNoise = 3, 0.03
)

// Report is one seat's review.
type Report struct {
	Seat   int        `json:"seat"`
	Moves  []Decision `json:"moves"`
	Sealed bool       `json:"sealed,omitempty" doc:"The table's ballots are sealed, so only choices are reviewed"`
}

// Decision is one move, beside what else the seat could have done.
type Decision struct {
	Step    int            `json:"step"`
	Round   int            `json:"round"`
	Phase   protocol.Phase `json:"phase"`
	Played  protocol.Move  `json:"played"`
	Missed  bool           `json:"missed,omitempty" doc:"The seat did not move in time, and played is the default"`
	Options []Option       `json:"options" doc:"Best first, with the played one among them"`
	Win     float64        `json:"win" doc:"The played option's"`
	Cost    float64        `json:"cost" doc:"The best option's win less the played one's"`
	Noise   float64        `json:"noise" doc:"An option within this of the best cannot be told from it"`
	Mistake Reason         `json:"mistake,omitempty" enum:"no_card,died,expelled,left,stranded" doc:"If cost is above noise: the risk that the move added most to, or no_card if it gathered with a card unlikely"`
}

// Option is a move with its chances, which add up to 1.
type Option struct {
	Move     protocol.Move `json:"move"`
	Win      float64       `json:"win"`
	Died     float64       `json:"died"`
	Expelled float64       `json:"expelled"`
	Left     float64       `json:"left" doc:"The boat sails without the seat"`
	Stranded float64       `json:"stranded" doc:"The seat lives, and the boat never sails"`
	NoCard   float64       `json:"no_card,omitempty" doc:"Apart from those: the chance that this move gathers and finds no card"`
}

// Reason says why a move was a mistake.
type Reason string

// The reasons are named as Option's fields.
const (
	NoCard   Reason = "no_card"
	Died     Reason = "died"
	Expelled Reason = "expelled"
	Left     Reason = "left"
	Stranded Reason = "stranded"
)

// Of reviews the moments of one seat's replay. The same moments give the same report. It calls rest after about every
// millisecond of work, and gives up if that fails.
func Of(moments []replay.Moment, rest func() error) (Report, error) {
	last := moments[len(moments)-1].View
	report := Report{Seat: last.You.Seat, Moves: []Decision{}, Sealed: last.Settings.Record == protocol.RecordSealed}
	for _, moment := range moments {
		if moment.View.You.Legal == nil || report.Sealed && moment.View.Phase != protocol.PhaseChoose {
			continue
		}
		decision, err := judge(moment.View, rest)
		if err != nil {
			return Report{}, err
		}
		report.Moves = append(report.Moves, decision)
	}
	return report, nil
}

func judge(v protocol.View, rest func() error) (Decision, error) {
	d := Decision{Step: v.Step, Round: v.Round, Phase: v.Phase, Played: played(&v), Missed: v.You.Move == nil}
	moves := bot.Options(v)
	batches := min(max(batchesPerMove/(len(moves)*len(v.Seats)), 1), maxBatches)
	// The played move comes first, so that it stays ahead of its equals.
	moves = slices.Insert(slices.DeleteFunc(moves, func(move protocol.Move) bool { return move.Equal(sorted(d.Played)) }), 0, d.Played)
	for _, move := range moves {
		option, err := weigh(v, move, batches, rest)
		if err != nil {
			return d, err
		}
		d.Options = append(d.Options, option)
	}
	chosen := d.Options[0]
	slices.SortStableFunc(d.Options, func(a, b Option) int { return cmp.Compare(b.Win, a.Win) })
	best := d.Options[0]
	variance := (best.Win*(1-best.Win) + chosen.Win*(1-chosen.Win)) / float64(batches*batchGames)
	d.Win, d.Cost, d.Noise = chosen.Win, rounded(best.Win-chosen.Win), rounded(max(noiseDeviations*math.Sqrt(variance), leastNoise))
	if d.Cost > d.Noise {
		d.Mistake = reason(chosen, best)
	}
	return d, nil
}

// played is the seat's move, or what the rules did for a missed one.
func played(v *protocol.View) protocol.Move {
	switch me := v.Seats[v.You.Seat]; {
	case v.You.Move != nil:
		return *v.You.Move
	case v.Phase == protocol.PhaseChoose:
		return protocol.Move{Actions: []protocol.Action{ruleset.MissedChoice(me.Water, me.Food)}}
	}
	return protocol.Move{}
}

// sorted spells a move as bot.Options does.
func sorted(move protocol.Move) protocol.Move {
	move.Actions, move.Leave = slices.Sorted(slices.Values(move.Actions)), slices.Sorted(slices.Values(move.Leave))
	return move
}

func weigh(v protocol.View, move protocol.Move, batches int, rest func() error) (Option, error) {
	var sum bot.Forecast
	for batch := range batches {
		if err := rest(); err != nil {
			return Option{}, err
		}
		// The seed owes nothing to the table's, which the seat did not know.
		sum.Add(bot.Foresee(v, sorted(move), batchGames, uint64(v.Step*maxBatches+batch))) //nolint:gosec // both count from 0
	}
	share := func(games int) float64 { return rounded(float64(games) / float64(batches*batchGames)) }
	return Option{move, share(sum.Won), share(sum.Died), share(sum.Expelled), share(sum.Left), share(sum.Stranded), share(sum.EmptyHanded)}, nil
}

func rounded(chance float64) float64 { return math.Round(chance*1e4) / 1e4 }

func reason(chosen, best Option) Reason {
	if chosen.NoCard >= 0.5 && best.NoCard < 0.5 {
		return NoCard
	}
	added := map[Reason]float64{
		Died: chosen.Died - best.Died, Expelled: chosen.Expelled - best.Expelled, Left: chosen.Left - best.Left, Stranded: chosen.Stranded - best.Stranded,
	}
	return slices.MaxFunc([]Reason{Died, Expelled, Left, Stranded}, func(a, b Reason) int { return cmp.Compare(added[a], added[b]) })
}
