package view_test

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain"
	"hellapagos/internal/domain/replay"
	"hellapagos/internal/domain/view"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/gametest"
)

const spectator = -1

func TestNoByteOfAViewDependsOnWhatItsViewerMayNotSee(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for number := range uint64(32) {
		gametest.Random(t, number, func(table *gametest.Table) {
			if !table.Playing() {
				return
			}
			viewer := random.IntN(len(table.Seats)+1) - 1
			twin := withOtherSecrets(table.State, viewer, random)
			require.Equal(t, seen(t, table.State, 0, viewer), seen(t, twin, 0, viewer), "game %d, seat %d", number, viewer)
		})
	}
}

func withOtherSecrets(state *domain.State, viewer int, random *rand.Rand) *domain.State {
	is := func(character protocol.Character) bool {
		return viewer != spectator && state.Seats[viewer].Alive() && state.Seats[viewer].Character == character
	}
	twin := *state
	twin.Seed, twin.Chain.Hash, twin.Chain.Lines = strings.Repeat("5e", 32), "other", 0
	if is(protocol.Scout) && state.Ruleset().ByLot {
		twin.Seed = state.Seed // The next lot comes from it.
	}
	twin.Deck = slices.Repeat([]protocol.Card{protocol.CardStorm}, len(state.Deck))
	if is(protocol.Lookout) {
		copy(twin.Deck, state.Deck[:len(state.Seats)+1])
	}
	if !is(protocol.Drifter) {
		twin.Hidden = "other"
	}
	twin.Seats = slices.Clone(state.Seats)
	for seat := range twin.Seats {
		if seat != viewer && twin.Seats[seat].Move != nil {
			twin.Seats[seat].Move = new(gametest.RandomMove(state, seat, random))
		}
	}
	return &twin
}

// Each game is played again with the same commands at the same times, but with other replaced moves
// and with ballots traded between voters, which leaves the totals as they were.
func TestOthersSecretMovesChangeNoByteThatAViewerGets(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	changed := 0
	for number := range uint64(48) {
		requests := gametest.Random(t, number, nil).Accepted
		viewer := random.IntN(domain.MinSeats+1) - 1
		table, twin := gametest.New(t, number), gametest.New(t, number)
		for i, request := range requests {
			other := otherMove(table.State, requests, i, viewer, random)
			if !reflect.DeepEqual(other, request.Order) {
				changed++
			}
			table.Now, twin.Now = request.Now, request.Now
			table.Must(request.By, request.Order)
			twin.Must(request.By, other)
			if table.Finished() && !table.Sealed() {
				break
			}
			require.Equal(t, seen(t, table.State, table.Version, viewer), seen(t, twin.State, twin.Version, viewer), "game %d", number)
			if i == len(requests)/2 || table.Finished() {
				require.Equal(t, fetched(t, table, viewer), fetched(t, twin, viewer), "game %d", number)
			}
		}
	}
	assert.Greater(t, changed, 200)
}

func otherMove(state *domain.State, requests []domain.Request, i, viewer int, random *rand.Rand) protocol.Order {
	request := requests[i]
	seat, seated := state.SeatOf(request.By)
	if !seated || seat == viewer || request.Step == nil {
		return request.Order
	}
	last, mine := lastBallot(requests, state.Seats[seat].Player, state.Step)
	if last > i {
		return state.MoveRequest(seat, gametest.RandomMove(state, seat, random)).Order
	}
	partner := seat ^ 1
	if last < 0 || state.Phase == protocol.PhaseChoose || partner == viewer || partner >= len(state.Seats) {
		return request.Order
	}
	voted, theirs := lastBallot(requests, state.Seats[partner].Player, state.Step)
	if voted < 0 || names(mine, partner) || names(theirs, seat) || state.Weight(seat) != state.Weight(partner) {
		return request.Order
	}
	return state.MoveRequest(seat, theirs).Order
}

// lastBallot finds a player's last move of a step. It gives -1 if there is none, or if the seat changes hands.
func lastBallot(requests []domain.Request, player string, step int) (last int, ballot protocol.Move) {
	last = -1
	for i, request := range requests {
		if request.Replaces == player || request.Player == player {
			return -1, ballot
		}
		if request.By == player && request.Step != nil && *request.Step == step {
			last, ballot = i, protocol.Move{Expel: request.Expel, Leave: request.Leave}
		}
	}
	return last, ballot
}

func names(ballot protocol.Move, seat int) bool {
	return ballot.Expel != nil && *ballot.Expel == seat || slices.Contains(ballot.Leave, seat)
}

func playerAt(state *domain.State, viewer int) string {
	if viewer == spectator || viewer >= len(state.Seats) {
		return "stranger"
	}
	return state.Seats[viewer].Player
}

func seen(t *testing.T, state *domain.State, version, viewer int) string {
	if state.Round == 0 {
		viewer = spectator
	}
	return toJSON(t, view.For(state, version, gametest.Name, playerAt(state, viewer)))
}

// fetched is all else that a viewer can ask for.
func fetched(t *testing.T, table *gametest.Table, viewer int) string {
	log := table.Log()
	state, rounds, err := view.Rounds(gametest.ID, log)
	require.NoError(t, err)
	history := view.History(state, rounds, playerAt(table.State, viewer))
	moments, notOver := replay.Moments(gametest.ID, log, replay.Everything, gametest.Name)
	record, _ := replay.Export(gametest.ID, log)
	return toJSON(t, []any{history, moments, notOver, string(record), string(table.Result())})
}

func toJSON(t *testing.T, value any) string {
	data, err := json.Marshal(value)
	require.NoError(t, err)
	return string(data)
}
