package rules_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

func TestTeamMatesNeverMeetWhileThereAreTablesEnough(t *testing.T) {
	for count := 6; count <= 200; count += 7 {
		size := 3 + count%6
		e := newEvent(t, swiss(3, size), uint64(count))
		rows := make([]rules.RosterRow, count)
		for i := range rows {
			rows[i].Team = 1 + i/(count/size)
		}
		e.upload(rows)
		for number := 1; number <= count; number++ {
			require.Empty(t, e.claim(player(number), number, 0))
		}
		e.do(command{Type: protocol.DoStart})
		for e.Status != protocol.TournamentOver {
			e.play(e.byLuck)
		}
		for _, table := range e.Tables {
			teams := map[int]bool{}
			for _, number := range table.Entrants {
				teams[e.Entrant(number).Team] = true
			}
			require.Len(t, teams, len(table.Entrants), "%d entrants: teams %v", count, slices.Collect(maps.Keys(teams)))
		}
	}
}

// meetings gives the share of pairs at a table that had met before, and the mean gap in points of a pair now.
func meetings(e *event) (repeats, gap float64) {
	met, pairs, latest := map[[2]int]bool{}, 0, 0
	for _, table := range e.Tables {
		for i, a := range table.Entrants {
			for _, b := range table.Entrants[:i] {
				pair := [2]int{min(a, b), max(a, b)}
				pairs++
				if met[pair] {
					repeats++
				}
				met[pair] = true
				if table.Status == protocol.TableOpen {
					latest++
					gap += math.Abs(float64(e.Entrant(a).Points - e.Entrant(b).Points))
				}
			}
		}
	}
	return repeats / float64(pairs), gap / float64(latest)
}

func TestSimilarScoresMeetWithFewRepeats(t *testing.T) {
	e := started(t, swiss(5, 5), 300)
	for range 4 {
		e.play(e.byLuck)
	}
	repeats, gap := meetings(e)
	require.Less(t, repeats, 0.01)
	require.Less(t, gap, 0.2)
}

// The search keeps sums between swaps. This weighs each swap from the tables alone.
func TestNoSwapOfARepeatOpponentWouldLowerTheCost(t *testing.T) {
	e := started(t, swiss(6, 5), 38)
	for range 5 {
		e.play(e.byLuck)
	}
	from, _ := e.RoundTables(6)
	cost := func(number int, table []int, position int) (repeats, total int) {
		for _, other := range slices.Delete(slices.Clone(table), position, position+1) {
			for _, earlier := range e.Tables[:from] {
				if slices.Contains(earlier.Entrants, number) && slices.Contains(earlier.Entrants, other) {
					repeats++
				}
			}
			gap := e.Entrant(number).Points - e.Entrant(other).Points
			total += 5 * gap * gap
		}
		return repeats, total + 100*repeats
	}
	weighed := 0
	for at, home := range e.Tables[from:] {
		for position, mover := range home.Entrants {
			repeats, staying := cost(mover, home.Entrants, position)
			for to, away := range e.Tables[from:] {
				for i := 0; i < len(away.Entrants) && repeats > 0 && to != at; i++ {
					_, theirs := cost(away.Entrants[i], away.Entrants, i)
					_, going := cost(mover, away.Entrants, i)
					_, coming := cost(away.Entrants[i], home.Entrants, position)
					require.LessOrEqual(t, staying+theirs, going+coming, "entrants %d and %d", mover, away.Entrants[i])
					weighed++
				}
			}
		}
	}
	require.NotZero(t, weighed)
}

func TestALargeRoundIsSeatedInParts(t *testing.T) {
	e := newEvent(t, swiss(1, 7), 1)
	e.join(1)
	e.do(command{Type: protocol.DoAddBots, Count: new(25_003)})
	e.must(owner, rules.NewOrder(protocol.DoStart))
	for len(e.Tables) == 0 {
		require.NoError(t, e.send("", e.Wake()))
	}
	require.True(t, e.Seating)
	leaver := slices.IndexFunc(e.Entrants, func(entrant rules.Entrant) bool { return !entrant.Busy }) + 1
	e.do(command{Type: protocol.DoRemove, Entrant: leaver})
	requireSeatedOnce(e, 25_003, 7)
}

func TestRatingsAreSpreadOverTheFirstTables(t *testing.T) {
	e := newEvent(t, swiss(1, 4), 1)
	rows := make([]rules.RosterRow, 16)
	for i := range rows {
		rows[i].Rating = new(float64(i + 1))
	}
	e.upload(rows)
	for number := range 16 {
		require.Empty(t, e.claim(player(number+1), number+1, 0))
	}
	e.do(command{Type: protocol.DoStart})
	require.Len(t, e.Tables, 4)
	for _, table := range e.Tables {
		require.Equal(t, 34, table.Entrants[0]+table.Entrants[1]+table.Entrants[2]+table.Entrants[3])
	}
}

// BenchmarkSeating times the slowest of five rounds, from its first command to its last record, encoded and folded.
func BenchmarkSeating(b *testing.B) {
	for _, count := range []int{1_000, 10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			var slowest time.Duration
			var repeats float64
			for b.Loop() {
				e := newEvent(b, swiss(5, 5), 1)
				e.do(command{Type: protocol.DoAddBots, Count: new(count)})
				e.must(owner, rules.NewOrder(protocol.DoStart))
				for range 5 {
					began := time.Now()
					e.settle()
					slowest = max(slowest, time.Since(began))
					requireSeatedOnce(e, count, 5)
					e.finishAll(e.byLuck)
				}
				repeats, _ = meetings(e)
			}
			b.ReportMetric(slowest.Seconds(), "s/slowest-round")
			b.ReportMetric(100*repeats, "%repeats")
		})
	}
}

// BenchmarkSeatingByNetwork is 100,000 people in one hall, and in households of ten.
func BenchmarkSeatingByNetwork(b *testing.B) {
	for _, networks := range []int{1, 10_000} {
		b.Run(fmt.Sprint(networks), func(b *testing.B) {
			var slowest time.Duration
			for b.Loop() {
				e := newEvent(b, swiss(5, 5), 1)
				for number := range 100_000 {
					require.Empty(b, e.joinFrom(fmt.Sprint("network", number%networks)))
				}
				e.must(owner, rules.NewOrder(protocol.DoStart))
				for range 5 {
					began := time.Now()
					e.settle()
					slowest = max(slowest, time.Since(began))
					e.finishAll(e.byLuck)
				}
			}
			b.ReportMetric(slowest.Seconds(), "s/slowest-round")
		})
	}
}
