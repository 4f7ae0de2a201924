package service

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/standings"
)

// namesAtOnce is how many players' names are read before the work so far is kept.
const namesAtOnce = 2000

// errUnreadable stops one tournament, and not the lists that it stands in.
var errUnreadable = protocol.Refuse(protocol.Parked, "a record of this tournament can't be read")

// book is the desk's own fold of a tournament, with its names. It reads the log when it is asked
// something, so no count of a large field ever holds up the projector's games.
type book struct {
	id   string
	desk *Desk
	// opened is guarded by the desk.
	opened time.Time

	// mu is held to use the book, even while it waits for the bus. Changes to the state, the register
	// and the latest board take shown too, so a crowd can read those with shown alone, and never wait for the bus.
	mu         sync.Mutex
	shown      sync.RWMutex
	recounting atomic.Bool
	contents
}

type contents struct {
	fold  *decider.Fold
	state *rules.State
	// checked is when the latest complete catch-up began.
	checked time.Time

	register standings.Register
	// The register covers the first imports uploads, and the first labelled entrants.
	imports, labelled int
	// edition changes when a name is erased.
	edition string
	words   map[int]string
	key     []byte
	boards  boards
	uploads map[string]upload
}

func keyOf(id string) decider.Key { return decider.Key{Kind: decider.Tournament, ID: id} }

// change makes a change that readers with shown alone could otherwise see half of.
func (b *book) change(edit func()) {
	b.shown.Lock()
	defer b.shown.Unlock()
	edit()
}

func (b *book) reset() {
	fold := rules.Kind.NewFold(b.id)
	state, _ := fold.State.(*rules.State)
	b.contents = contents{fold: fold, state: state, edition: ids.New(), words: map[int]string{}, uploads: map[string]upload{}}
}

// catchUp reads what is new in the log, unless a read that began after asked has done so. What it
// has read stays when it fails, so a long log is read in the end.
func (b *book) catchUp(ctx context.Context, asked time.Time) error {
	if b.checked.After(asked) {
		return nil
	}
	began := time.Now()
	if err := b.readLog(ctx); err != nil {
		return err
	}
	if b.state.Status == "" {
		return errNoTournament
	}
	if err := errors.Join(b.readRosters(ctx), b.readNames(ctx)); err != nil {
		return err
	}
	b.checked = began
	return nil
}

func (b *book) readLog(ctx context.Context) error {
	last, err := b.desk.conn.LastSeq(ctx, b.fold.Key)
	if err != nil || last == b.fold.LastSeq {
		return err
	}
	if last < b.fold.LastSeq {
		// A server that doesn't sync each write has lost the log's tail.
		b.change(b.reset)
	}
	return b.desk.conn.ReadLog(ctx, b.fold.Key, b.fold.LastSeq, func(stored decider.Stored) error {
		b.shown.Lock()
		defer b.shown.Unlock()
		record, err := rules.Kind.Apply(b.fold, stored)
		// Only the coordinator answers retries.
		clear(b.fold.Answers)
		if err != nil {
			b.reset()
			return fmt.Errorf("%w: %w", errUnreadable, err)
		}
		b.unlabelGivenUp(record)
		return nil
	})
}

// unlabelGivenUp drops the name of a place that its player has left, where no erasure would find it.
func (b *book) unlabelGivenUp(record events.Record) {
	for _, entry := range record.Entries {
		for _, event := range entry.Events {
			if claimed, ok := event.(*rules.LinkClaimed); ok && claimed.Leaves != 0 {
				b.register.Set(claimed.Leaves, standings.Label{})
			}
		}
	}
}

func (b *book) readRosters(ctx context.Context) error {
	for ; b.imports < len(b.state.Imports); b.imports++ {
		imported := b.state.Imports[b.imports]
		labels, err := b.desk.rosters.load(ctx, b.id, imported.Batch, len(imported.Entrants))
		if err != nil {
			return err
		}
		b.change(func() {
			for row, entrant := range imported.Entrants {
				b.register.Set(entrant, labels[row])
			}
		})
	}
	return nil
}

// readNames labels the new entrants who are from no roster.
func (b *book) readNames(ctx context.Context) error {
	for b.labelled < len(b.state.Entrants) {
		batch := b.state.Entrants[b.labelled:min(b.labelled+namesAtOnce, len(b.state.Entrants))]
		var players []string
		for i := range batch {
			if e := &batch[i]; e.Import == 0 && e.Bot == "" && e.Player != "" {
				players = append(players, e.Player)
			}
		}
		names, err := b.desk.players.Names(ctx, players)
		if err != nil {
			return err
		}
		b.change(func() {
			for i := range batch {
				b.labelled++
				if e := &batch[i]; e.Bot != "" {
					b.register.SetBot(b.labelled)
				} else if e.Import == 0 {
					b.register.Set(b.labelled, standings.Label{Name: names[e.Player]})
				}
			}
		})
	}
	return nil
}

func (b *book) checkOrganiser(player string) error {
	if !b.state.IsOrganiser(player) {
		return rules.ErrNotOrganiser
	}
	return nil
}
