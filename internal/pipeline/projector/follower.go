package projector

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
)

const (
	// backlogBytes of the newest records stay in memory. A follower that is further behind reads the stream.
	backlogBytes  = 1 << 20
	recordsAtOnce = 500
	// CheckpointEvery so many records a follower is told how far the stream has come, even if all were games'.
	CheckpointEvery = 4096
)

// Record is a record of any log but a game's. Games are too many to follow one by one.
type Record struct {
	events.Record
	Key decider.Key
	Seq uint64

	bytes int
}

// Position is a place in a partition's event stream, and when the message there was stored.
type Position struct {
	Seq uint64    `json:"seq"`
	At  time.Time `json:"at"`
}

// backlog is every Record after from, up to the partition's position.
type backlog struct {
	from     uint64
	position Position
	records  []Record
	bytes    int
	grown    signal
}

func (b *backlog) add(stored decider.Stored, record events.Record) {
	b.position = Position{stored.Seq, stored.Time}
	// An index that has passed the note need not look in the archive at its next start.
	followed := stored.Key.Kind != decider.Game && len(record.Entries) > 0 || stored.Key == bus.ArchivingNote
	if followed {
		b.records, b.bytes = append(b.records, Record{record, stored.Key, stored.Seq, len(stored.Data)}), b.bytes+len(stored.Data)
	}
	for b.bytes > backlogBytes {
		b.from, b.bytes = b.records[0].Seq, b.bytes-b.records[0].bytes
		b.records = b.records[1:]
	}
	if followed || stored.Seq%CheckpointEvery == 0 {
		b.grown.raise()
	}
}

// Follower reads a partition's records from a checkpoint of its own, and never holds the partition up.
type Follower struct {
	partition *Partition
	// The partition's lock guards reached and advanced.
	reached  uint64
	advanced signal
}

// NewFollower reads nothing until it is run.
func (p *Partition) NewFollower() *Follower { return &Follower{partition: p} }

// Visit takes the next records, which may be none, and the position that they bring the follower to.
type Visit func(records []Record, reached Position) error

// Run visits the records after a sequence, in order, until ctx ends or visit fails. The partition has folded each before.
func (f *Follower) Run(ctx context.Context, after uint64, visit Visit) error {
	p := f.partition
	for {
		var held backlog
		var grown <-chan struct{}
		p.Locked(func() {
			f.reached = after
			f.advanced.raise()
			first, _ := slices.BinarySearchFunc(p.backlog.records, after+1, func(r Record, seq uint64) int { return cmp.Compare(r.Seq, seq) })
			held = backlog{from: p.backlog.from, position: p.backlog.position, records: slices.Clone(p.backlog.records[first:])}
			grown = p.backlog.grown.wait()
		})
		var err error
		switch {
		case after < held.from:
			after, err = held.from, f.readStream(ctx, after, held.from, visit)
		case len(held.records) > 0 || held.position.Seq >= after+CheckpointEvery:
			after, err = held.position.Seq, visit(held.records, held.position)
		default:
			select {
			case <-grown:
			case <-ctx.Done():
				err = ctx.Err()
			}
		}
		if err != nil {
			return err
		}
	}
}

var errReadEnough = errors.New("read far enough")

func (f *Follower) readStream(ctx context.Context, after, through uint64, visit Visit) error {
	p := f.partition
	var records []Record
	var reached Position
	err := p.Bus.Partition(p.Number).ScanRecords(ctx, after, func(stored decider.Stored) (err error) {
		if stored.Seq > through {
			return errReadEnough
		}
		reached = Position{stored.Seq, stored.Time}
		if stored.Key.Kind != decider.Game {
			// A record that cannot be read has parked its log, which is reported there.
			if record, err := p.owner.Kinds[stored.Key.Kind].Events.DecodeRecord(stored.Data); err == nil {
				records = append(records, Record{Record: record, Key: stored.Key, Seq: stored.Seq})
			}
		}
		if len(records) == recordsAtOnce {
			records, err = nil, visit(records, reached)
		}
		return err
	})
	if err != nil && !errors.Is(err, errReadEnough) || reached.Seq == 0 {
		return ignore(err, errReadEnough)
	}
	return visit(records, reached)
}

func ignore(err, expected error) error {
	if errors.Is(err, expected) {
		return nil
	}
	return err
}

// CatchUp waits until every record stored before the call has been visited.
func (f *Follower) CatchUp(ctx context.Context) error {
	p := f.partition
	if err := p.CatchUp(ctx); err != nil {
		return err
	}
	var newest uint64
	p.Locked(func() {
		newest = p.backlog.from
		if records := p.backlog.records; len(records) > 0 {
			newest = records[len(records)-1].Seq
		}
	})
	return p.await(ctx, &f.advanced, func() bool { return f.reached >= newest })
}

// Holds says false if the stream is no longer the history that a position was taken in, as after a restore.
func (p *Partition) Holds(ctx context.Context, position Position) (bool, error) {
	if position.Seq == 0 {
		return true, nil
	}
	next, err := p.Bus.Partition(p.Number).Events.Next(ctx, ">", position.Seq-1)
	// If the message itself is gone, its game was pruned.
	return err == nil && (next.Seq > position.Seq || next.Time.Equal(position.At)), ignore(err, bus.ErrNotFound)
}
