// Package tables is the game's own feature: the routes that create, play and show a table, and
// the projector's model that answers them.
package tables

import (
	"context"

	"hellapagos/internal/domain"
	"hellapagos/internal/pipeline/cache"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/play/frames"
	"hellapagos/internal/protocol"
)

// Names is the part of account.Directory that views need.
type Names interface {
	CachedName(player string) (string, bool)
	Name(ctx context.Context, player string) (string, error)
	Names(ctx context.Context, players []string) (map[string]string, error)
}

// Entrants says who is who at tournaments' tables. Any other table has no labels.
type Entrants interface {
	CachedLabels(origin *protocol.Origin) (protocol.SeatLabels, bool)
	Labels(ctx context.Context, origin *protocol.Origin) (protocol.SeatLabels, error)
}

// Model makes one partition's frames, public list and summonses.
type Model struct {
	partition *projector.Partition
	names     Names
	entrants  Entrants
	watches   watches
	public    map[string]*domain.State
	summonses summonses
	namesakes namesakes
	logs      *cache.Cache[logEnd, []decider.Stored]
	// naming holds the tables whose next frame waits for names.
	naming map[string]bool
}

// NewModel starts empty, and is filled by Observe.
func NewModel(partition *projector.Partition, names Names, entrants Entrants) *Model {
	return &Model{
		partition: partition, names: names, entrants: entrants, naming: map[string]bool{}, watches: newWatches(),
		public: map[string]*domain.State{}, summonses: newSummonses(), namesakes: newNamesakes(), logs: newLogCache(),
	}
}

// Observe implements projector.Subscriber.
func (m *Model) Observe(change projector.Change) {
	state, isGame := change.Fold.State.(*domain.State)
	if !isGame {
		return
	}
	if state.Settings.Public && !state.Finished() {
		m.public[state.ID] = state
	} else {
		delete(m.public, state.ID)
	}
	if change.Live && m.watches.has(state.ID) {
		m.publish(change.Fold, change.Trace)
	}
	for _, summons := range m.summonses.update(state) {
		if change.Live {
			_ = summonsTopic.Publish(m.partition.Bus, summons.Player, summons)
		}
	}
}

// Run implements projector.Subscriber.
func (m *Model) Run(ctx context.Context) error {
	m.partition.Locked(m.watches.takeOver)
	return rpc.Service{
		frames.Current.By(m.frame), frames.Watch.By(m.watch), listQuery.By(m.list),
		summonsQuery.By(m.summonsesOf), historyQuery.By(m.history), seatedAtQuery.By(m.seatedAt), presenceQuery.By(m.notePresence),
	}.RunOwner(ctx, m.partition.Bus, m.partition.Number)
}

func gameKey(id string) decider.Key { return decider.Key{Kind: decider.Game, ID: id} }
