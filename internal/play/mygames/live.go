package mygames

import (
	"context"
	"slices"

	"hellapagos/internal/domain"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

// liveQuery also gives the tables that are over and whose results are not stored yet.
var liveQuery = rpc.Read[string, []Game]{Name: "live-games"}

// Live indexes one partition's tables by who sits at them.
type Live struct {
	partition *projector.Partition
	byPlayer  map[string][]string
	byGame    map[string][]string
	// ended lists the indexed tables that are over, oldest first.
	ended []string
}

// NewLive starts empty, and is filled by Observe.
func NewLive(partition *projector.Partition) projector.Subscriber {
	return &Live{partition: partition, byPlayer: map[string][]string{}, byGame: map[string][]string{}}
}

// Observe implements projector.Subscriber.
func (l *Live) Observe(change projector.Change) {
	state, isGame := change.Fold.State.(*domain.State)
	if !isGame {
		return
	}
	var room [domain.MaxSeats]string
	people := room[:0]
	for i := range state.Seats {
		if seat := &state.Seats[i]; seat.Bot == "" {
			people = append(people, seat.Player)
		}
	}
	if !slices.Equal(people, l.byGame[state.ID]) {
		l.seat(state.ID, slices.Clone(people))
	}
	if state.Finished() {
		l.dropReported()
		l.ended = append(l.ended, state.ID)
	}
}

func (l *Live) seat(game string, people []string) {
	for _, player := range l.byGame[game] {
		l.byPlayer[player] = slices.DeleteFunc(l.byPlayer[player], func(other string) bool { return other == game })
		if len(l.byPlayer[player]) == 0 {
			delete(l.byPlayer, player)
		}
	}
	for _, player := range people {
		l.byPlayer[player] = append(l.byPlayer[player], game)
	}
	l.byGame[game] = people
	if len(people) == 0 {
		delete(l.byGame, game)
	}
}

// dropReported forgets the tables that have left the partition's memory, as they do once their results are stored.
func (l *Live) dropReported() {
	for len(l.ended) > 0 && l.fold(l.ended[0]) == nil {
		l.seat(l.ended[0], nil)
		l.ended = l.ended[1:]
	}
}

func (l *Live) fold(game string) *decider.Fold {
	return l.partition.Live(decider.Key{Kind: decider.Game, ID: game})
}

// Run implements projector.Subscriber.
func (l *Live) Run(ctx context.Context) error {
	return rpc.Service{liveQuery.By(l.gamesOf)}.RunOwner(ctx, l.partition.Bus, l.partition.Number)
}

func (l *Live) gamesOf(ctx context.Context, player string) (games []Game, _ error) {
	if err := l.partition.CatchUp(ctx); err != nil {
		return nil, err
	}
	l.partition.Locked(func() {
		for _, id := range l.byPlayer[player] {
			if fold := l.fold(id); fold != nil {
				state, _ := fold.State.(*domain.State)
				games = append(games, l.gameOf(state, player))
			}
		}
	})
	return games, nil
}

func (l *Live) gameOf(state *domain.State, player string) Game {
	seat, _ := state.SeatOf(player)
	game := Game{
		ID: state.ID, Phase: state.Phase, Round: state.Round, Seats: len(state.Seats), Status: state.Seats[seat].Status,
		Origin: state.Origin, At: state.CreatedAt, YourMove: state.Playing() && state.Awaits(seat) && state.Seats[seat].Barred == "",
	}
	if state.Playing() && !state.Paused() {
		game.Deadline = state.Deadline
	}
	var people []protocol.Person
	for _, id := range l.byGame[state.ID] {
		people = append(people, protocol.Person{Player: id})
	}
	game.seat(people, player)
	return game
}
