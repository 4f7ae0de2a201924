package rules_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain"
	"hellapagos/internal/domain/bot"
	"hellapagos/internal/domain/view"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/ballots"
	"hellapagos/internal/tournament/rules"
)

var presetFlag = flag.String("preset", "contest", "the preset that rings are measured under")

// plot is how a ring's members vote. It is given a member's honest ballot, that of the ring's first
// living member at the table with the ring's own seats taken out, and changes the member's ballot.
type plot func(own *protocol.Command, leaders protocol.Command, shielded protocol.Command, luck *rand.Rand)

var plots = map[string]plot{
	"pool": func(own *protocol.Command, leaders, _ protocol.Command, _ *rand.Rand) { *own = leaders },
	// The detector was not written for these.
	"shield-only": func(own *protocol.Command, _, shielded protocol.Command, _ *rand.Rand) { *own = shielded },
	"pool-at-the-boat-only": func(own *protocol.Command, leaders, _ protocol.Command, _ *rand.Rand) {
		if own.Type == protocol.Board {
			*own = leaders
		}
	},
	"pool-three-times-in-four": func(own *protocol.Command, leaders, _ protocol.Command, luck *rand.Rand) {
		if luck.IntN(4) > 0 {
			*own = leaders
		}
	},
}

// shield turns a ballot away from the ring's seats, to the outsiders who have built least.
func shield(ballot protocol.Command, seen protocol.View, ring []int) protocol.Command {
	outsiders := slices.DeleteFunc(slices.Clone(seen.Standing), func(seat int) bool { return slices.Contains(ring, seat) })
	slices.Reverse(outsiders)
	if ballot.Expel != nil && slices.Contains(ring, *ballot.Expel) {
		ballot.Expel = nil
		if len(outsiders) > 0 {
			ballot.Expel = &outsiders[0]
		}
	}
	ballot.Leave = slices.Clone(ballot.Leave)
	for i, seat := range ballot.Leave {
		spare := slices.IndexFunc(outsiders, func(other int) bool { return !slices.Contains(ballot.Leave, other) })
		if slices.Contains(ring, seat) && spare >= 0 {
			ballot.Leave[i] = outsiders[spare]
		}
	}
	return ballot
}

// playTable has bots play a table by the rules. Those in the ring follow the plot when two or more of them live.
func (e *event) playTable(index int, strength func(player string) protocol.Strength, inRing func(player string) bool, follow plot) rules.GameScore {
	game := domain.New(rules.GameID(e.ID, e.PlaceOf(index)))
	submit := func(by string, order protocol.Order) error {
		_, err := game.Submit(&domain.Request{Order: order, By: by, System: by == "", Now: e.now})
		return err
	}
	require.NoError(e.t, submit("", protocol.Order{Command: protocol.Command{Type: protocol.Create}, Table: e.NewTable(index)}))
	var rounds []protocol.Round
	for !game.Finished() {
		seen, moves := view.Public(game, 0, nil), map[int]protocol.Command{}
		var ring []int
		for seat, sitter := range game.Seats {
			if game.Awaits(seat) {
				seen.You = view.Private(game, seat)
				moves[seat], _ = bot.Move(seen, strength(sitter.Player), e.luck.Uint64())
				if inRing(sitter.Player) {
					ring = append(ring, seat)
				}
			}
		}
		honest := maps.Clone(moves)
		if len(ring) > 1 && seen.Phase != protocol.PhaseChoose {
			for _, seat := range ring {
				own := honest[seat]
				follow(&own, shield(honest[ring[0]], seen, ring), shield(own, seen, ring), e.luck)
				if !slices.Contains(own.Leave, seat) {
					moves[seat] = own
				}
			}
		}
		var round protocol.Round
		for _, seat := range slices.Sorted(maps.Keys(moves)) {
			move := moves[seat]
			require.NoError(e.t, submit(game.Seats[seat].Player, protocol.Order{Command: move}))
			round.Moves = append(round.Moves, protocol.SeatMove{Seat: seat, Phase: seen.Phase, Move: protocol.Move{Expel: move.Expel, Leave: move.Leave}})
		}
		rounds = append(rounds, round)
	}
	var result protocol.Result
	require.NoError(e.t, json.Unmarshal(game.Result(), &result))
	score := rules.ScoreOf(result)
	score.Ballots = ballots.Weigh(len(result.Seats), rounds)
	return score
}

// playRounds plays the tournament to its end. Players are hard, normal and easy bots in turn, or all of one strength.
func (e *event) playRounds(strength protocol.Strength, ring int, follow plot) {
	strengthOf := func(player string) protocol.Strength {
		return cmp.Or(strength, []protocol.Strength{protocol.Hard, protocol.Normal, protocol.Easy}[(e.NumberOf(player)+int(e.Seed[0]))%3])
	}
	e.do(start)
	for !e.Ended() {
		order := rules.NewOrder(rules.Results)
		for _, index := range e.openTables() {
			order.Results = append(order.Results, e.playTable(index, strengthOf, func(player string) bool { return e.NumberOf(player) <= ring }, follow))
		}
		e.must("", order)
		e.settle()
	}
}

func (e *event) joinFrom(network string) protocol.Code {
	order := rules.NewOrder(protocol.DoJoin)
	order.Network = network
	return protocol.CodeOf(e.send(player(len(e.Entrants)+1), order.Encode()))
}

func ringPlan(rounds, size int) plan {
	p := swiss(rounds, size)
	p.Preset = *presetFlag
	return p
}

// flagRates plays one table for five games, many times over. Entrants 1 and 2 are the ring, and the others are honest.
func flagRates(t testing.TB, tables, size int, strength protocol.Strength, ring int, follow plot) (ofRing, ofHonest float64) {
	honest := size - ring
	for seed := range uint64(tables) {
		e := newEvent(t, ringPlan(5, size), seed)
		e.join(size)
		e.playRounds(strength, ring, follow)
		for _, pair := range e.Pairs {
			if pair[1] <= ring {
				ofRing += 1 / float64(tables)
			} else if pair[0] > ring {
				ofHonest += 1 / float64(tables*honest*(honest-1)/2)
			}
		}
	}
	return ofRing, ofHonest
}

func TestAPoolingPairIsFlaggedAndHonestPairsAreNot(t *testing.T) {
	pooling, honest := flagRates(t, 30, 5, protocol.Normal, 2, plots["pool"])
	assert.Greater(t, pooling, 0.8)
	assert.Less(t, honest, 0.02)
}

func TestAtMostOneHonestPairInAHundredIsFlaggedInAMixedField(t *testing.T) {
	_, honest := flagRates(t, 100, 5, "", 0, nil)
	assert.Less(t, honest, 0.01)
}

func TestOneNetworkIsSeatedApartAndAHallStillPlays(t *testing.T) {
	for _, ring := range []int{10, 50} {
		e := newEvent(t, swiss(4, 5), 1)
		for number := range 50 {
			require.Empty(t, e.joinFrom(fmt.Sprint("network", max(number, ring-1))))
		}
		e.do(start)
		for !e.Ended() {
			requireSeatedOnce(e, 50, 5)
			for _, index := range e.openTables() {
				together := slices.DeleteFunc(slices.Clone(e.Tables[index].Entrants), func(number int) bool { return number > ring })
				require.Len(t, together, ring/10)
			}
			e.play(e.byLuck)
		}
		e.requireDurable()
	}
}

func TestOnlyWithdrawingMakesRoomOnANetwork(t *testing.T) {
	e := newEvent(t, plan{Conditions: protocol.Conditions{MaxPerNetwork: 2}}, 1)
	require.Empty(t, e.joinFrom("home"))
	require.Empty(t, e.joinFrom("home"))
	e.do(command{Type: protocol.DoDisqualify, Entrant: 1})
	assert.Equal(t, protocol.ConditionUnmet, e.joinFrom("home"))
	require.Empty(t, e.try("p2", withdraw))
	require.Empty(t, e.joinFrom("home"))
	assert.Equal(t, protocol.ConditionUnmet, e.try("p2", join))
	assert.Empty(t, e.joinFrom("elsewhere"))
}

func BenchmarkRingFlags(b *testing.B) {
	for _, size := range []int{5, 8} {
		for _, strength := range []protocol.Strength{protocol.Hard, protocol.Normal, ""} {
			b.Run(fmt.Sprintf("%d-seats/%s", size, cmp.Or(strength, "mixed")), func(b *testing.B) {
				for b.Loop() {
					_, honest := flagRates(b, 2000, size, strength, 0, nil)
					b.ReportMetric(100*honest, "%honest")
					for name, follow := range plots {
						flagged, bystanders := flagRates(b, 400, size, strength, 2, follow)
						if name == "pool" {
							b.ReportMetric(100*bystanders, "%honest-beside-pool")
						}
						b.ReportMetric(100*flagged, "%"+name)
					}
				}
			})
		}
	}
}

var eventsFlag = flag.Int("events", 400, "how many tournaments BenchmarkRingGain plays in each case")

// BenchmarkRingGain gives how many of the top five places ten of 100 equal players take. By symmetry, honest ones take 0.5.
func BenchmarkRingGain(b *testing.B) {
	for name, network := range map[string]string{"one-network": "ring", "own-networks": ""} {
		b.Run(name, func(b *testing.B) {
			var sum, squares float64
			for b.Loop() {
				for seed := range uint64(*eventsFlag) {
					e := newEvent(b, ringPlan(7, 5), seed)
					for range 10 {
						require.Empty(b, e.joinFrom(network))
					}
					e.join(90)
					e.playRounds(protocol.Hard, 10, plots["pool"])
					places := float64(len(slices.DeleteFunc(e.standings()[:5], func(line rules.Line) bool { return line.Entrant > 10 })))
					sum, squares = sum+places, squares+places*places
				}
			}
			count := float64(b.N * *eventsFlag)
			b.ReportMetric(sum/count, "top-five-places")
			b.ReportMetric(math.Sqrt((squares/count-sum*sum/count/count)/count), "standard-error")
		})
	}
}
