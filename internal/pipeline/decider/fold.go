package decider

import (
	"errors"
	"fmt"
	"time"

	"hellapagos/internal/events"
)

// ErrOutOfPlace marks a record that does not follow the last one folded.
var ErrOutOfPlace = errors.New("out of place")

// Key names one log.
type Key struct {
	Kind string `json:"kind"`
	ID   string `json:"id"`
}

// GameKey names a game's log.
func GameKey(id string) Key { return Key{Kind: Game, ID: id} }

func (k Key) String() string { return k.Kind + " " + k.ID }

// Stored is a record and its place in its partition's event stream.
type Stored struct {
	Key  Key
	Seq  uint64
	Data []byte
	// Time is when the stream took it.
	Time time.Time
	// Trace carries the trace context of the record's commands, if any.
	Trace string
	// Archived says that the stream no longer has it.
	Archived bool
}

// Fold is a state together with what the pipeline must remember of its log.
type Fold struct {
	Key   Key   `json:"key"`
	State State `json:"state"`
	// Version counts the commands that changed something.
	Version int `json:"version"`
	// Records counts the records folded.
	Records int `json:"records"`
	// FirstSeq and LastSeq bound the log in its event stream. They are 0 before the first record.
	FirstSeq uint64 `json:"first_seq"`
	LastSeq  uint64 `json:"last_seq"`
	// BusSeq and BusTime place the last accepted command on its command stream.
	BusSeq  uint64    `json:"bus_seq"`
	BusTime time.Time `json:"bus_time"`
	Answers Answers   `json:"answers"`
}

// NewFold starts an empty log.
func (k Kind) NewFold(id string) *Fold {
	return &Fold{Key: Key{k.Name, id}, State: k.New(id), Answers: newAnswers()}
}

// Apply reads a stored record into the fold. After an error the fold is not to be used.
func (k Kind) Apply(fold *Fold, stored Stored) (events.Record, error) {
	record, err := k.Events.DecodeRecord(stored.Data)
	if err == nil && record.Prior != fold.Records {
		err = fmt.Errorf("%w: it follows %d records, and %d were read", ErrOutOfPlace, record.Prior, fold.Records)
	}
	for i := 0; err == nil && i < len(record.Entries); i++ {
		err = fold.Accept(record.Entries[i], record.At)
	}
	if err != nil {
		return record, fmt.Errorf("%s, record %d: %w", fold.Key, stored.Seq, err)
	}
	fold.Place(stored.Seq, record)
	return record, nil
}

// Replay folds a whole log.
func (k Kind) Replay(id string, log []Stored) (*Fold, error) {
	fold := k.NewFold(id)
	for _, stored := range log {
		if _, err := k.Apply(fold, stored); err != nil {
			return nil, err
		}
	}
	return fold, nil
}

// Accept applies one accepted command. A panic in the state is that log's error, not the process's.
func (f *Fold) Accept(entry events.Entry, at time.Time) (err error) {
	defer Contain(&err)
	for _, event := range entry.Events {
		if err := f.State.Evolve(event, at); err != nil {
			return err
		}
	}
	if len(entry.Events) > 0 {
		f.Version++
	}
	f.Answers.add(entry.By, entry.ID, f.Version)
	// The vault's sweeper asks after a stage as if it were a command of the service's.
	f.Answers.add("", entry.Stage, f.Version)
	return nil
}

// Place notes where a record, whose commands the fold has accepted, was stored.
func (f *Fold) Place(seq uint64, record events.Record) {
	if f.FirstSeq == 0 {
		f.FirstSeq = seq
	}
	f.Records++
	f.LastSeq, f.BusSeq, f.BusTime = seq, record.BusSeq, record.BusTime
}

// Contain turns a panic into an error, when it is deferred.
func Contain(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v", cause)
	}
}
