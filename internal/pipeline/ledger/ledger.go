// Package ledger folds one partition's event stream into its live logs. Coordinators and
// projectors both recover through it, from a snapshot and one scan.
package ledger

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
)

// ErrParked is the answer to anything asked of a parked log.
var ErrParked = protocol.Refuse(protocol.Parked, "this is stopped until an operator repairs its log")

// Ledger is a partition as of one sequence of its event stream.
type Ledger struct {
	Kinds decider.Kinds
	Seq   uint64
	// Live holds the logs in memory. The owner removes those that have finished.
	Live map[decider.Key]*decider.Fold
	// Parked holds the logs with a record that cannot be read, and why.
	Parked map[decider.Key]error
	// OnPark, if set, is told of each log that is parked.
	OnPark func(decider.Key, error)

	// isArchived, if set, tells what is left in the stream of a log that has moved to the archive.
	isArchived func(decider.Stored) (bool, error)
}

// Loader reads one whole log.
type Loader func(decider.Key) ([]decider.Stored, error)

// New gives the ledger of an empty stream.
func New(kinds decider.Kinds) *Ledger {
	return &Ledger{Kinds: kinds, Live: map[decider.Key]*decider.Fold{}, Parked: map[decider.Key]error{}}
}

// Apply folds the stream's next record. It gives no fold if the log is parked or archived, and an
// error only if NATS does.
func (l *Ledger) Apply(stored decider.Stored, load Loader) (*decider.Fold, events.Record, error) {
	fold, record, err := l.apply(stored, load)
	if err == nil {
		l.Seq = stored.Seq
	}
	return fold, record, err
}

func (l *Ledger) apply(stored decider.Stored, load Loader) (*decider.Fold, events.Record, error) {
	key := stored.Key
	if stored.IsTombstone() {
		delete(l.Live, key)
		delete(l.Parked, key)
		return nil, events.Record{}, nil
	}
	if l.Parked[key] != nil {
		return nil, events.Record{}, nil
	}
	kind, known := l.Kinds[key.Kind]
	if !known {
		l.park(key, fmt.Errorf("%s: this release has no such kind of log", key))
		return nil, events.Record{}, nil
	}
	fold, wasLive := l.Live[key]
	if !wasLive && l.isArchived != nil {
		if archived, err := l.isArchived(stored); archived || err != nil {
			return nil, events.Record{}, err
		}
	}
	if !wasLive {
		fold = kind.NewFold(key.ID)
	}
	record, fault := kind.Apply(fold, stored)
	if errors.Is(fault, decider.ErrOutOfPlace) {
		// The log had finished and left memory, or is being pruned under us.
		log, err := load(key)
		if err != nil {
			return nil, record, err
		}
		fold, fault = kind.Replay(key.ID, through(log, stored.Seq))
	}
	if fault != nil {
		l.park(key, fault)
		return nil, record, nil
	}
	if fold.Records == 0 {
		// It is archived, or has been pruned since the record was read.
		return nil, record, nil
	}
	l.Live[key] = fold
	return fold, record, nil
}

// RetryParked reads each parked log again: this release may understand it.
func (l *Ledger) RetryParked(load Loader) error {
	for _, key := range slices.Collect(maps.Keys(l.Parked)) {
		kind, known := l.Kinds[key.Kind]
		if !known {
			continue
		}
		log, err := load(key)
		if err != nil {
			return err
		}
		delete(l.Parked, key)
		if fold, fault := kind.Replay(key.ID, through(log, l.Seq)); fault != nil {
			l.park(key, fault)
		} else if fold.Records > 0 {
			l.Live[key] = fold
		}
	}
	return nil
}

func (l *Ledger) park(key decider.Key, cause error) {
	delete(l.Live, key)
	l.Parked[key] = cause
	if l.OnPark != nil {
		l.OnPark(key, cause)
	}
}

func through(log []decider.Stored, seq uint64) []decider.Stored {
	return slices.DeleteFunc(log, func(stored decider.Stored) bool { return stored.Seq > seq })
}
