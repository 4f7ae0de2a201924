package rules_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain"
	"hellapagos/internal/domain/bot"
	"hellapagos/internal/domain/view"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

var realGamesFlag = flag.Int("real-games", 24, "up to this many entrants, bots play each game by the rules; above it, results are drawn")

// playOut has bots play every open table through the rules engine.
func (e *event) playOut() {
	var results []protocol.Result
	for _, index := range e.openTables() {
		game := domain.New(rules.GameID(e.ID, e.PlaceOf(index)))
		submit := func(by string, order protocol.Order) {
			_, err := game.Submit(&domain.Request{Order: order, By: by, System: by == "", Now: e.now})
			require.NoError(e.t, err)
		}
		submit("", protocol.Order{Command: protocol.Command{Type: protocol.Create}, Table: e.NewTable(index)})
		for seat := 0; !game.Finished(); seat = (seat + 1) % len(game.Seats) {
			if game.Awaits(seat) {
				seen := view.Public(game, 0, nil)
				seen.You = view.Private(game, seat)
				move, _ := bot.Move(seen, protocol.Normal, e.luck.Uint64())
				submit(game.Seats[seat].Player, protocol.Order{Command: move})
			}
		}
		var result protocol.Result
		require.NoError(e.t, json.Unmarshal(game.Result(), &result))
		results = append(results, result)
	}
	e.report(results...)
	e.settle()
}

func TestEveryCountFrom3To500(t *testing.T) {
	for count := 3; count <= 500; count++ {
		size := 3 + count%8
		p := swiss(2, size)
		p.Stages = append(p.Stages, stage{Format: protocol.FormatFinal, Games: 1})
		e := newEvent(t, p, uint64(count))
		e.do(command{Type: protocol.DoAddBots, Count: new(count)})
		e.do(command{Type: protocol.DoStart})
		for e.Status != protocol.TournamentOver {
			if e.Stage == 1 {
				requireSeatedOnce(e, count, size)
			} else {
				requireSeatedOnce(e, min(count, size), size)
			}
			if count <= *realGamesFlag {
				e.playOut()
			} else {
				e.play(e.byLuck)
			}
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

// recount follows docs/organisers/tournaments.md from the games' results alone.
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
	neverCame := func(entrant rules.Entrant) bool {
		return entrant.Out == protocol.EntrantWithdrawn && len(entrant.Tables) == 0
	}
	require.Len(e.t, lines, len(slices.DeleteFunc(slices.Clone(e.Entrants), neverCame)))
	var above []float64
	for rank, line := range lines {
		want := naive[e.Entrant(line.Entrant).Player]
		cuts := 0.0
		if want.finalist {
			cuts = 1
		}
		key := []float64{cuts, float64(want.final), float64(want.points), math.Round(want.opponents * rules.Unit),
			math.Round(want.margin * rules.Unit), float64(min(want.games, 1)), float64(line.Lot), -float64(line.Entrant)}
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
