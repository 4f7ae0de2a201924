package domain_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain"
	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/gametest"
)

func TestRandomGamesEndAndKeepTheirCountsInRange(t *testing.T) {
	endings := map[protocol.Ending]int{}
	for number := range uint64(320) {
		table := gametest.Random(t, number, func(table *gametest.Table) {
			for _, seat := range table.Seats {
				inRange := min(seat.Life, seat.Water, seat.Food) >= 0 && seat.Life <= table.Rules.Life
				deadAtZero := table.Round == 0 || (seat.Life == 0) == (seat.Status == protocol.Dead)
				if !inRange || !deadAtZero || table.Wood < 0 || table.Wood > 2*table.Rules.BoatWood {
					t.Fatalf("game %d, version %d: wood %d, seat %+v", number, table.Version, table.Wood, seat)
				}
			}
		})
		endings[table.Ending]++
		assert.LessOrEqual(t, table.Round, table.Rules.MaxRounds)
		assert.LessOrEqual(t, len(table.Winners()), table.Rules.BoatSeats)
		assert.Equal(t, table.Ending == protocol.Sailed, len(table.Winners()) > 0)
		assert.Empty(t, table.Living())
		assert.Zero(t, table.Alarm())
	}
	for _, ending := range []protocol.Ending{protocol.Sailed, protocol.Perished, protocol.Stranded, protocol.Aborted} {
		assert.Positive(t, endings[ending], "no game ended %s", ending)
	}
}

func TestTheFoldOfTheLogEqualsTheLiveState(t *testing.T) {
	for number := range uint64(32) {
		var live []string
		table := gametest.Random(t, number, func(table *gametest.Table) { live = append(live, toJSON(t, table.State)) })
		log := table.Log()
		lobby := len(log) - len(live)
		fold := domain.Kind.NewFold(gametest.ID)
		for i, stored := range log {
			_, err := domain.Kind.Apply(fold, stored)
			require.NoError(t, err)
			if i >= lobby {
				require.Equal(t, live[i-lobby], toJSON(t, fold.State), "game %d, record %d", number, i)
			}
		}
		assert.Equal(t, table.Version, fold.Version)
	}
}

func TestASnapshotDecidesAsTheLiveStateDoesAndDecidingChangesNothing(t *testing.T) {
	for number := range uint64(16) {
		table := gametest.Random(t, number, nil)
		snapshot := toJSON(t, domain.New(gametest.ID))
		for _, request := range table.Accepted {
			state := domain.Kind.New(gametest.ID)
			require.NoError(t, json.Unmarshal([]byte(snapshot), state))
			decided, err := state.Decide(decider.Command{
				By: request.By, System: request.System, Now: request.Now, Seed: request.Seed, Body: []byte(toJSON(t, request.Order)),
			})
			require.NoError(t, err)
			require.Equal(t, snapshot, toJSON(t, state))
			for _, event := range decided {
				require.NoError(t, state.Evolve(event, request.Now))
			}
			snapshot = toJSON(t, state)
		}
		require.Equal(t, toJSON(t, table.State), snapshot, "game %d", number)
	}
}

func TestTheLogTakesUnder500BytesAMove(t *testing.T) {
	bytes, moves := 0, 0
	for number := range uint64(16) {
		table := gametest.Random(t, number, nil)
		for _, stored := range table.Log() {
			bytes += len(stored.Data)
		}
		for _, seat := range table.Seats {
			moves += seat.Moves
		}
	}
	t.Logf("%d bytes a move", bytes/moves)
	assert.Less(t, bytes/moves, 500)
}

func TestTheDeckIsShuffledAnewWhenItCannotServeAnotherRound(t *testing.T) {
	for seats := domain.MinSeats; seats <= domain.MaxSeats; seats++ {
		table := started(t, seats, 0, endless(protocol.Options{Deck: &protocol.Deck{Water: 20, Food: 20}}))
		var turnedUp []protocol.Card
		for perDeck := domain.DeckSize / (seats + 1); table.Round <= perDeck; table.Ring() {
			if table.Phase == protocol.PhaseChoose {
				turnedUp = append(turnedUp, table.Island...)
				assert.Equal(t, table.Round == perDeck, len(table.Deck) == domain.DeckSize, "%d seats, round %d", seats, table.Round)
			}
			table.Send(table.Seats[0].Player, protocol.Join)
		}
		assert.Equal(t, 2, table.Shuffles)
		water := len(slices.DeleteFunc(slices.Clone(turnedUp), func(card protocol.Card) bool { return card != protocol.CardWater }))
		assert.LessOrEqual(t, max(water, len(turnedUp)-water), 20, "a card came up twice")
	}
}

func TestALogThatCannotBeReadIsAnError(t *testing.T) {
	table := gametest.New(t, 0)
	require.ErrorContains(t, table.Evolve(&events.Died{}, table.Now), "out of place")
	require.ErrorIs(t, table.Evolve(&events.Created{RulesVersion: ruleset.Newest() + 1}, table.Now), events.ErrNewerFormat)

	log := started(t, 3, 0, protocol.Settings{}).Log()
	walk := func(log []decider.Stored) error {
		_, err := domain.Walk(gametest.ID, log, func(*domain.State, events.Event, domain.Place) {})
		return err
	}
	require.ErrorIs(t, walk(slices.Concat(log[:1], log[2:])), decider.ErrOutOfPlace)
	noSuchSeat := `{"format":1,"prior":4,"commands":[{"events":[{"type":"died","seat":7}]}]}`
	require.ErrorContains(t, walk(append(log, decider.Stored{Data: []byte(noSuchSeat)})), "out of range")
}

func FuzzDecide(f *testing.F) {
	f.Add(`{"type":"choose","step":1,"actions":["build","food"],"swap":true}`, false)
	f.Add(`{"type":"vote","step":2,"expel":-1}`, false)
	f.Add(`{"type":"create","table":{"seated":[{"player":"a"},{"bot":"hard"},{"bot":"easy"}]}}`, true)
	f.Add(`{"type":"configure","settings":{"options":{"deck":{"storm":40}}}}`, false)
	f.Add(`{"type":"reseat","player":"x","replaces":"p1"}`, true)
	f.Fuzz(func(t *testing.T, body string, system bool) {
		voting := started(t, 4, 0, protocol.Settings{})
		voting.Ring()
		for _, table := range []*gametest.Table{gametest.New(t, 0), lobby(t, 3, 0, protocol.Settings{}), started(t, 4, 0, protocol.Settings{}), voting} {
			decided, err := table.Decide(decider.Command{By: "p0", System: system, Body: []byte(body), Now: table.Now, Seed: func() [32]byte { return [32]byte{} }})
			require.NotEqual(t, protocol.Unavailable, protocol.CodeOf(err))
			for _, event := range decided {
				require.NoError(t, table.Evolve(event, table.Now))
			}
		}
	})
}

func toJSON(tb testing.TB, value any) string {
	data, err := json.Marshal(value)
	require.NoError(tb, err)
	return string(data)
}
