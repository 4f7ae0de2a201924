package review_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain/bot"
	"hellapagos/internal/domain/replay"
	"hellapagos/internal/domain/review"
	"hellapagos/internal/domain/view"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/gametest"
)

func contest(tb testing.TB, number uint64, seats int, settings protocol.Settings) *gametest.Table {
	settings.Preset = protocol.PresetContest
	return gametest.New(tb, number).Create("", protocol.NewTable{Settings: settings, Seated: slices.Repeat([]protocol.Sitter{{Bot: protocol.Hard}}, seats)})
}

var short = protocol.Options{BoatWood: new(5), BoatSeats: new(2)}

// finish has hard bots play a game out. Before each move, each may note or change it.
func finish(table *gametest.Table, seed uint64, each func(protocol.View, *protocol.Move)) {
	var bots [10]bot.Bot
	for !table.Finished() {
		seen := view.Public(table.State, 0, nil)
		for _, seat := range table.Living() {
			seen.You, bots[seat].Strength = view.Private(table.State, seat), protocol.Hard
			command, _ := bots[seat].Move(seen, seed)
			move := protocol.Move{Actions: command.Actions, Swap: command.Swap, Expel: command.Expel, Leave: command.Leave}
			if each != nil {
				each(seen, &move)
			}
			table.Move(seat, move)
		}
	}
}

func momentsOf(tb testing.TB, table *gametest.Table, seat int) []replay.Moment {
	moments, err := replay.Moments(table.ID, table.Log(), replay.Viewpoint(seat), nil)
	require.NoError(tb, err)
	return moments
}

func reviewOf(tb testing.TB, moments ...replay.Moment) review.Report {
	report, err := review.Of(moments, func() error { return nil })
	require.NoError(tb, err)
	return report
}

func TestEveryMoveOfAnyGameIsWeighedAgainstItsOptions(t *testing.T) {
	judged := 0
	for number := range uint64(12) {
		table := gametest.Random(t, number, func(*gametest.Table) {})
		moments := momentsOf(t, table, 0)
		// The last two moves are quick to play out.
		for _, move := range reviewOf(t, moments[max(len(moments)-3, 0):]...).Moves {
			judged++
			at := slices.IndexFunc(move.Options, func(option review.Option) bool { return option.Move.Equal(move.Played) })
			require.GreaterOrEqual(t, at, 0)
			assert.InDelta(t, move.Options[0].Win-move.Options[at].Win, move.Cost, 1e-9)
			assert.Equal(t, move.Cost > move.Noise, move.Mistake != "")
			for _, o := range move.Options {
				assert.InDelta(t, 1, o.Win+o.Died+o.Expelled+o.Left+o.Stranded, 1e-3)
				assert.LessOrEqual(t, o.Win, move.Options[0].Win)
			}
		}
	}
	assert.Greater(t, judged, 5)
}

func TestAMoveThatStarvesItsPlayerIsAMistake(t *testing.T) {
	table := contest(t, 1, 3, protocol.Settings{Options: protocol.Options{Life: new(1), Water: new(9), Food: new(0), BoatWood: new(2)}})
	first := table.Order[0]
	table.Seats[first].Character, table.Island = protocol.Lookout, slices.Repeat([]protocol.Card{protocol.CardFood}, 4)
	table.Move(first, protocol.Move{Actions: []protocol.Action{protocol.ActionBuild}})
	move := reviewOf(t, replay.Moment{View: view.For(table.State, 0, nil, table.Seats[first].Player)}).Moves[0]
	assert.Zero(t, move.Win)
	assert.Equal(t, review.Died, move.Mistake)
	assert.Equal(t, []protocol.Action{protocol.ActionFood}, move.Options[0].Move.Actions)
}

func TestWhatASeatCouldNotSeeChangesNoFigure(t *testing.T) {
	firstMove := func(change func(*gametest.Table)) review.Report {
		table := contest(t, 2, 4, protocol.Settings{Options: short})
		table.Seats[0].Character = protocol.Medic
		table.Move(0, protocol.Move{Actions: []protocol.Action{protocol.ActionBuild}})
		change(table)
		return reviewOf(t, replay.Moment{View: view.For(table.State, table.Version, nil, table.Seats[0].Player)})
	}
	usual := firstMove(func(*gametest.Table) {})
	assert.Equal(t, usual, firstMove(func(table *gametest.Table) {
		table.Move(1, protocol.Move{Actions: []protocol.Action{protocol.ActionSabotage}})
		table.ID, table.Seed, table.Hidden = "another", contest(t, 3, 3, protocol.Settings{}).Seed, protocol.Athlete
		table.Deck = slices.Repeat([]protocol.Card{protocol.CardStorm}, len(table.Deck))
	}))
	assert.NotEqual(t, usual, firstMove(func(table *gametest.Table) { table.Seats[0].Built += 3 }), "what it can see does")
}

func TestOthersBallotsAndLaterPlayChangeNoFigure(t *testing.T) {
	untilTheFirstVote := func(others func(protocol.View, *protocol.Move)) []review.Decision {
		table := contest(t, 2, 3, protocol.Settings{Options: short})
		finish(table, 1, others)
		return reviewOf(t, momentsOf(t, table, 0)...).Moves[:2]
	}
	random := rand.New(rand.NewPCG(1, 1))
	assert.Equal(t, untilTheFirstVote(nil), untilTheFirstVote(func(v protocol.View, move *protocol.Move) {
		if options := bot.Options(v); v.Step > 2 || v.Step == 2 && v.You.Seat != 0 {
			*move = options[random.IntN(len(options))]
		}
	}))
}

func TestSealedBallotsAreLeftOut(t *testing.T) {
	table := contest(t, 2, 3, protocol.Settings{Options: short, Record: protocol.RecordSealed})
	finish(table, 1, nil)
	report := reviewOf(t, momentsOf(t, table, 0)...)
	assert.True(t, report.Sealed)
	require.NotEmpty(t, report.Moves)
	for _, move := range report.Moves {
		assert.Equal(t, protocol.PhaseChoose, move.Phase)
	}
}

// calibration counts, by tenth of the chance given, the moves that hard bots played and those after which they won.
type calibration [11]struct{ moves, given, won float64 }

func calibrate(tb testing.TB, games uint64, chance func(protocol.View, protocol.Move) float64) (c calibration) {
	const firstGame = 5_000_000
	for number := range games {
		table, random := contest(tb, firstGame+number, 5, protocol.Settings{}), rand.New(rand.NewPCG(number, 0))
		var chances [5][]float64
		finish(table, random.Uint64(), func(v protocol.View, move *protocol.Move) {
			// A seat's moves share one outcome, so a few from each of many games tell more.
			if random.IntN(4) == 0 {
				chances[v.You.Seat] = append(chances[v.You.Seat], chance(v, *move))
			}
		})
		for seat := range chances {
			for _, given := range chances[seat] {
				tenth := &c[int(math.Round(10*given))]
				tenth.moves, tenth.given = tenth.moves+1, tenth.given+given
				if table.Seats[seat].Status == protocol.Boarded {
					tenth.won++
				}
			}
		}
	}
	return c
}

func TestTheBotsModelForeseesWhoWins(t *testing.T) {
	c := calibrate(t, 40, func(v protocol.View, move protocol.Move) float64 {
		return float64(bot.Foresee(v, move, 50, 1).Won) / 50
	})
	assert.Less(t, (c[0].won+c[1].won)/(c[0].moves+c[1].moves), 0.15)
	assert.Greater(t, (c[9].won+c[10].won)/(c[9].moves+c[10].moves), 0.9)
}

// BenchmarkContestReviewHonesty compares the chances given with the games won, and fails if they are 5 points apart.
// It plays each move out 400 times, a fifth of what a review does.
func BenchmarkContestReviewHonesty(b *testing.B) {
	c := calibrate(b, 2000, func(v protocol.View, move protocol.Move) float64 {
		return float64(bot.Foresee(v, move, 400, uint64(v.Step)).Won) / 400
	})
	for tenth := 1; tenth <= 9; tenth += 2 {
		won := c[tenth].won / c[tenth].moves
		b.ReportMetric(100*won, "%won-at-"+strconv.Itoa(10*tenth))
		assert.InDelta(b, float64(tenth)/10, won, 0.05, "of %.0f moves", c[tenth].moves)
	}
}

// BenchmarkReview reviews a winner's moves, as a winner has the most.
func BenchmarkReview(b *testing.B) {
	for _, seats := range []int{5, 10} {
		b.Run(strconv.Itoa(seats), func(b *testing.B) {
			var games [][]replay.Moment
			for number := range uint64(10) {
				table := contest(b, number, seats, protocol.Settings{})
				finish(table, number, nil)
				games = append(games, momentsOf(b, table, append(table.Winners(), 0)[0]))
			}
			for next := 0; b.Loop(); next++ {
				reviewOf(b, games[next%len(games)]...)
			}
		})
	}
}
