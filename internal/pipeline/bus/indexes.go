package bus

import (
	"context"
	"errors"
	"time"
)

// NATS indexes the subjects of each block file, and drops an index that is unused for two minutes.
// A read or purge by subject builds every index that it passes while it holds the stream's lock,
// which stops all appends for some 7 s a gigabyte.
const (
	// nearMessages apart, two records are in the same file or in neighbours.
	nearMessages = 10_000
	// indexStepBytes is under half of a block file, so that no file is stepped over.
	indexStepBytes = 1500 << 10
	indexesKept    = 90 * time.Second
)

// indexedRange is a part of a stream whose indexes NATS is known to have in memory.
type indexedRange struct {
	firstSeq, lastSeq uint64
	since             time.Time
}

// loadIndexes has NATS build the indexes between two sequences one request at a time, so that appends
// get their turn in between.
func (s Stream) loadIndexes(ctx context.Context, firstSeq, lastSeq uint64) error {
	if lastSeq < firstSeq+nearMessages {
		return nil
	}
	stored, _ := s.conn.indexed.Load(s.name)
	known, _ := stored.(indexedRange)
	if time.Since(known.since) > indexesKept || lastSeq < known.firstSeq || firstSeq > known.lastSeq {
		known = indexedRange{lastSeq, lastSeq, time.Now()}
	}
	if firstSeq >= known.firstSeq && lastSeq < known.lastSeq+nearMessages {
		return nil
	}
	extent, err := s.Extent(ctx)
	if err != nil {
		return err
	}
	step := max(1, indexStepBytes*extent.Messages/max(extent.Bytes, 1))
	// What is done counts also if the caller gives up, so that its next try gets further.
	defer func() { s.conn.indexed.Store(s.name, known) }()
	for known.firstSeq > firstSeq {
		seq := known.firstSeq - min(step, known.firstSeq-firstSeq)
		if err := s.touch(ctx, seq); err != nil {
			return err
		}
		known.firstSeq = seq
	}
	for known.lastSeq < lastSeq {
		seq := min(known.lastSeq+step, lastSeq)
		if err := s.touch(ctx, seq); err != nil {
			return err
		}
		known.lastSeq = seq
	}
	return nil
}

// touch reads the file that holds a sequence.
func (s Stream) touch(ctx context.Context, seq uint64) error {
	if _, err := s.Next(ctx, ">", max(seq, 1)-1); !errors.Is(err, ErrNotFound) {
		return err
	}
	return nil
}
