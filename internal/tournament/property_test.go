package tournament_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament"
)

func TestEveryCountFrom3To500(t *testing.T) {
	for count := 3; count <= 500; count++ {
		size := 3 + count%8
		p := swiss(2, size)
		p.Stages = append(p.Stages, stage{Format: protocol.FormatFinal, Games: 1})
		e := newEvent(t, p, uint64(count))
		e.do(command{Type: protocol.DoAddBots, Count: count})
		e.do(command{Type: protocol.DoStart})
		for e.Status != protocol.TournamentOver {
			if e.Stage == 1 {
				requireSeatedOnce(e, count, size)
			} else {
				requireSeatedOnce(e, min(count, size), size)
			}
			e.play(e.byLuck)
		}
		requireNaiveStandings(e, 2)
		if count%50 == 3 {
			e.requireDurable()
		}
	}
}

// requireSeatedOnce checks the latest round: every active entrant has one seat, and nobody else has any.
func requireSeatedOnce(e *event, active, size int) {
	from, to := e.RoundTables(len(e.Rounds))
	seats, smallest, largest := make([]int, len(e.Entrants)+1), math.MaxInt, 0
	for _, table := range e.Tables[from:to] {
		smallest, largest = min(smallest, len(table.Entrants)), max(largest, len(table.Entrants))
		for _, number := range table.Entrants {
			seats[number]++
		}
	}
	want := make([]int, len(seats))
	for number := 1; number < len(want); number++ {
		if e.status(number) == protocol.EntrantActive {
			want[number] = 1
			active--
		}
	}
	about := fmt.Sprintf("%d entrants, tables of %d, round %d", len(e.Entrants), size, len(e.Rounds))
	require.Zero(e.t, active, about)
	require.True(e.t, slices.Equal(want, seats), about)
	require.GreaterOrEqual(e.t, smallest, 3, about)
	require.LessOrEqual(e.t, largest-smallest, 1, about)
	require.LessOrEqual(e.t, largest, max(size, 5), about)
}

type naiveLine struct {
	points, games, final int
	finalist             bool
	opponents, margin    float64
}

// recount follows docs/tournaments.md from the games' results alone.
func recount(results []protocol.Result, qualifyingRounds int) map[string]naiveLine {
	lines := map[string]naiveLine{}
	for _, result := range results {
		for _, seat := range result.Seats {
			line, won := lines[seat.Player], 0
			if seat.Status == protocol.Boarded && seat.Moves > 0 {
				won = 1
			}
			line.games, line.points = line.games+1, line.points+won
			if result.Origin.Round > qualifyingRounds {
				line.finalist, line.final = true, line.final+won
			}
			lines[seat.Player] = line
		}
	}
	for _, result := range results {
		for _, seat := range result.Seats {
			line, share := lines[seat.Player], 1/float64(len(result.Seats)-1)
			for _, other := range result.Seats {
				if other.Player == seat.Player || result.Origin.Round > qualifyingRounds {
					continue
				}
				line.opponents += share * float64(lines[other.Player].points-lines[other.Player].final)
				if seat.Status == protocol.Boarded && seat.Moves > 0 && (other.Status != protocol.Boarded || other.Moves == 0) {
					line.margin += share
				}
			}
			lines[seat.Player] = line
		}
	}
	return lines
}

func requireNaiveStandings(e *event, qualifyingRounds int) {
	naive, lines := recount(e.results, qualifyingRounds), e.standings()
	require.Len(e.t, lines, len(e.Entrants))
	var above []float64
	for rank, line := range lines {
		want := naive[e.Entrant(line.Entrant).Player]
		cuts := 0.0
		if want.finalist {
			cuts = 1
		}
		key := []float64{cuts, float64(want.final), float64(want.points), math.Round(want.opponents * tournament.Unit),
			math.Round(want.margin * tournament.Unit), float64(min(want.games, 1)), float64(line.Lot), -float64(line.Entrant)}
		got := []float64{float64(line.Cuts), float64(line.Final), float64(line.Points), float64(line.Opponents), float64(line.Margin)}
		if !slices.Equal(key[:len(got)], got) || int(line.Games) != want.games || e.Entrant(line.Entrant).Points != want.points {
			e.t.Fatalf("%d entrants, rank %d: got %+v, and the recount gives %+v", len(lines), rank+1, line, want)
		}
		// Strictly below the line above, so each place, the first too, has one entrant.
		if above != nil && slices.Compare(above, key) <= 0 {
			e.t.Fatalf("%d entrants: rank %d is not below rank %d", len(lines), rank+1, rank)
		}
		above = key
	}
}

func TestComingsAndGoings(t *testing.T) {
	for seed := range uint64(40) {
		p := swiss(6, 3+int(seed%8))
		p.LateJoin = true
		e := newEvent(t, p, seed)
		e.join(8 + int(seed))
		e.do(command{Type: protocol.DoStart})
		for e.Status != protocol.TournamentOver {
			requireSeatedOnce(e, e.Census.Active, p.TableSize)
			e.join(e.luck.IntN(3))
			for range 3 {
				action := []protocol.TournamentAction{protocol.DoWithdraw, protocol.DoJoin}[e.luck.IntN(2)]
				require.Empty(t, e.try(player(1+e.luck.IntN(len(e.Entrants))), command{Type: action}))
			}
			e.play(func(number int) (protocol.Status, int) {
				status, _ := e.byLuck(number)
				return status, e.luck.IntN(12)
			})
		}
		requireNaiveStandings(e, 6)
		e.requireDurable()
	}
}

func TestTeamMatesNeverMeetWhileThereAreTablesEnough(t *testing.T) {
	for count := 6; count <= 200; count += 7 {
		size := 3 + count%6
		e := newEvent(t, swiss(3, size), uint64(count))
		rows := make([]tournament.RosterRow, count)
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
				if pairs++; met[pair] {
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

func TestALargeRoundIsSeatedInParts(t *testing.T) {
	e := newEvent(t, swiss(1, 7), 1)
	e.join(1)
	e.do(command{Type: protocol.DoAddBots, Count: 25_003})
	e.must(owner, tournament.NewOrder(protocol.DoStart))
	for len(e.Tables) == 0 {
		require.NoError(t, e.send("", e.Wake()))
	}
	require.True(t, e.Seating)
	leaver := slices.IndexFunc(e.Entrants, func(entrant tournament.Entrant) bool { return !entrant.Busy }) + 1
	e.do(command{Type: protocol.DoRemove, Entrant: leaver})
	requireSeatedOnce(e, 25_003, 7)
}

func TestRatingsAreSpreadOverTheFirstTables(t *testing.T) {
	e := newEvent(t, swiss(1, 4), 1)
	rows := make([]tournament.RosterRow, 16)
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
				e.do(command{Type: protocol.DoAddBots, Count: count})
				e.must(owner, tournament.NewOrder(protocol.DoStart))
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
