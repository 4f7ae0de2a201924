// Package views draws the frames of the tables that gateways follow, in a projector.
package views

import (
	"context"
	"time"

	"hellapagos/internal/domain"
	"hellapagos/internal/people/chat"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/play/frames"
	"hellapagos/internal/protocol"
)

// Names is the part of account.Directory that views need.
type Names interface {
	CachedName(player string) (string, bool)
	Names(ctx context.Context, players []string) (map[string]string, error)
}

// Entrants says who is who at tournaments' tables. Any other table has no labels.
type Entrants interface {
	CachedLabels(origin *protocol.Origin) (protocol.SeatLabels, bool)
	Labels(ctx context.Context, origin *protocol.Origin) (protocol.SeatLabels, error)
}

// Model makes one partition's frames.
type Model struct {
	partition *projector.Partition
	names     Names
	entrants  Entrants
	chat      *chat.Service
	watches   watches
	namesakes namesakes
	// naming holds the tables whose next frame waits for names.
	naming map[string]bool
}

// NewModel starts empty, and is filled by Observe.
func NewModel(partition *projector.Partition, names Names, entrants Entrants, talk *chat.Service) *Model {
	return &Model{
		partition: partition, names: names, entrants: entrants, chat: talk, naming: map[string]bool{}, watches: newWatches(),
		namesakes: newNamesakes(),
	}
}

// Observe implements projector.Subscriber.
func (m *Model) Observe(change projector.Change) {
	state, isGame := change.Fold.State.(*domain.State)
	if !isGame || !change.Live || !m.watches.has(state.ID) {
		return
	}
	if moves := m.watches.drawing(state.ID).follow(change.Fold, change.Record); moves != nil {
		moves.At, moves.Trace = time.Now(), change.Trace
		_ = frames.PublishMoves(m.partition.Bus, state.ID, moves)
		return
	}
	m.publish(change.Fold, change.Trace)
}

// Run implements projector.Subscriber.
func (m *Model) Run(ctx context.Context) error {
	m.partition.Locked(m.watches.takeOver)
	endpoints := rpc.Service{frames.Current.By(m.frame), frames.Watch.By(m.watch), m.chat.SayEndpoint(m.look)}
	return endpoints.RunOwner(ctx, m.partition.Bus, m.partition.Number)
}
