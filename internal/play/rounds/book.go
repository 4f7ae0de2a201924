package rounds

import (
	"context"
	"slices"
	"time"

	fastjson "github.com/go-json-experiment/json/v1"
	"github.com/klauspost/compress/snappy"

	"hellapagos/internal/domain"
	"hellapagos/internal/domain/view"
	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/cache"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ledger"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

const (
	// A game's rounds are asked for as it ends, by its players and by its tournament.
	keptGames = 256
	keptFor   = time.Minute
	// maxNotedRecords is ten times what a long game has.
	maxNotedRecords = 2000
)

// Book notes the rounds of one partition's games as they are played. To find one game's records among
// those of a crowd, NATS goes through them all. So the log of a game that has just ended is not read.
type Book struct {
	partition *projector.Partition
	playing   map[string]*notes
	kept      *cache.Cache[logEnd, *notes]
}

// logEnd names a game's log as it is up to a record.
type logEnd struct {
	game string
	seq  uint64
}

// notes are a game's rounds, with every secret move.
type notes struct {
	state *domain.State
	// packed has each closed round as compressed JSON, which is small and is no work for the garbage collector.
	packed [][]byte
	// moves are the open round's.
	moves view.MoveList
}

// NewBook starts empty, and is filled by Observe.
func NewBook(partition *projector.Partition) projector.Subscriber {
	return &Book{partition, map[string]*notes{}, cache.New[logEnd, *notes](cache.Options{Size: keptGames, Lifetime: keptFor})}
}

// Run implements projector.Subscriber.
func (b *Book) Run(ctx context.Context) error {
	return rpc.Service{historyQuery.By(b.history), ballotsQuery.By(b.ballots)}.RunOwner(ctx, b.partition.Bus, b.partition.Number)
}

// Observe implements projector.Subscriber. It follows the games that it has seen from their start, and that have a person.
func (b *Book) Observe(change projector.Change) {
	state, isGame := change.Fold.State.(*domain.State)
	if !isGame || change.Record == nil {
		return
	}
	if change.Record.Prior == 0 {
		b.playing[state.ID] = &notes{}
	}
	game := b.playing[state.ID]
	switch {
	case game == nil:
	case change.Fold.Records > maxNotedRecords || state.Playing() && !hasPerson(state) || !game.follow(state, change.Record):
		delete(b.playing, state.ID)
	case state.Finished():
		delete(b.playing, state.ID)
		b.kept.Set(logEnd{state.ID, change.Fold.LastSeq}, game)
	}
}

func hasPerson(state *domain.State) bool {
	return slices.ContainsFunc(state.Seats, func(seat domain.Seat) bool { return seat.Bot == "" })
}

// follow takes a record, and the state after it. It says false if a round has passed out of the state's story unseen.
func (n *notes) follow(state *domain.State, record *events.Record) bool {
	for _, entry := range record.Entries {
		for _, event := range entry.Events {
			n.moves.Note(event)
			closed := roundClosedBy(event, state)
			if closed == 0 {
				continue
			}
			at := slices.IndexFunc(state.Story, func(round protocol.Round) bool { return round.Round == closed })
			if at < 0 {
				return false
			}
			round := state.Story[at]
			round.Moves = n.moves.Take()
			n.add(round)
		}
	}
	n.state = state
	return true
}

// roundClosedBy gives 0 for none.
func roundClosedBy(event events.Event, after *domain.State) int {
	switch e := event.(type) {
	case *events.Revealed:
		return e.Round - 1
	case *events.Ended:
		return after.Round
	}
	return 0
}

func (n *notes) add(round protocol.Round) {
	encoded, _ := fastjson.Marshal(&round)
	n.packed = append(n.packed, slices.Clone(snappy.Encode(nil, encoded)))
}

func (n *notes) unpack() ([]protocol.Round, error) {
	rounds := make([]protocol.Round, len(n.packed))
	for i, packed := range n.packed {
		encoded, err := snappy.Decode(nil, packed)
		if err == nil {
			err = fastjson.Unmarshal(encoded, &rounds[i])
		}
		if err != nil {
			return nil, err
		}
	}
	return rounds, nil
}

// read gives a game's state as it is in the log now, and its rounds, which the caller may change.
func (b *Book) read(ctx context.Context, game string) (*domain.State, []protocol.Round, error) {
	seq, err := b.partition.Bus.LastSeq(ctx, decider.GameKey(game))
	if err != nil {
		return nil, nil, err
	}
	found, err := b.kept.Get(ctx, logEnd{game, seq}, b.readLog)
	if err != nil {
		return nil, nil, err
	}
	rounds, err := found.unpack()
	return found.state, rounds, err
}

func (b *Book) readLog(ctx context.Context, end logEnd) (*notes, error) {
	log, err := b.partition.Bus.Log(ctx, decider.GameKey(end.game))
	if err != nil {
		return nil, err
	}
	if len(log) == 0 {
		return nil, protocol.Refuse(protocol.NotFound, "no such game")
	}
	state, rounds, err := view.Rounds(end.game, log)
	if err != nil {
		return nil, ledger.ErrParked
	}
	found := &notes{state: state}
	for _, round := range rounds {
		found.add(round)
	}
	return found, nil
}
