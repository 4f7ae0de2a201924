package archiver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/projector"
)

const (
	recordsPerPass = 2000
	recordsPerWait = 16
	// keptBytes of records wait in memory for the end of their log. Reading a log by its subject costs ten times as much.
	keptBytes = 4 << 20
)

// scanner reads a stream from its start, as far as its records are old enough, and finds the logs that end there.
// It needs no checkpoint, as what it has passed has left the stream or is small.
type scanner struct {
	partition *projector.Partition
	stream    bus.Partition
	pace      *rate.Limiter
	// seq is how far it has read.
	seq uint64
	// waitingAt is the time of a record that was too new. To look at it again, NATS would load its whole file.
	waitingAt time.Time
	logs      map[decider.Key]*candidate
	bytes     int
}

// candidate is a log that has records up to the scanner's place.
type candidate struct {
	key decider.Key
	// lastSeq is the newest record that is known of, which may lie ahead.
	lastSeq uint64
	// records are all of those read, unless dropped is set.
	records []decider.Stored
	dropped bool
}

func newScanner(partition *projector.Partition, pace *rate.Limiter) *scanner {
	stream := partition.Bus.Partition(partition.Number)
	stream.Events = stream.Events.InBackground()
	return &scanner{partition: partition, stream: stream, pace: pace, logs: map[decider.Key]*candidate{}}
}

var (
	errTooNew     = errors.New("the next record is too new")
	errReadEnough = errors.New("read enough for one pass")
)

// readOn reads some of the records from before a time, and says whether it has left any.
func (s *scanner) readOn(ctx context.Context, before time.Time) (more bool, _ error) {
	if s.waitingAt.After(before) {
		return false, nil
	}
	// Most passes find nothing, and so need no consumer.
	next, err := s.stream.Events.Next(ctx, ">", s.seq)
	if errors.Is(err, bus.ErrNotFound) || err == nil && next.Time.After(before) {
		s.waitingAt = next.Time
		return false, nil
	}
	count := 0
	if err == nil {
		err = s.stream.ScanRecords(ctx, s.seq, func(stored decider.Stored) error {
			switch {
			case stored.Time.After(before):
				return errTooNew
			case count == recordsPerPass:
				return errReadEnough
			}
			count++
			s.add(stored)
			if count%recordsPerWait == 0 {
				return s.pace.WaitN(ctx, recordsPerWait)
			}
			return nil
		})
	}
	if errors.Is(err, errTooNew) || errors.Is(err, errReadEnough) {
		return errors.Is(err, errReadEnough), nil
	}
	return false, err
}

func (s *scanner) add(stored decider.Stored) {
	s.seq = stored.Seq
	if !bus.IsArchivable(stored.Key.Kind) {
		return
	}
	log := s.logs[stored.Key]
	if log == nil {
		log = &candidate{key: stored.Key}
		s.logs[stored.Key] = log
	}
	log.lastSeq = max(log.lastSeq, stored.Seq)
	if s.bytes+len(stored.Data) > keptBytes || stored.IsTombstone() {
		s.drop(log)
	}
	if !log.dropped {
		log.records, s.bytes = append(log.records, stored), s.bytes+len(stored.Data)
	}
}

func (s *scanner) drop(log *candidate) {
	for _, stored := range log.records {
		s.bytes -= len(stored.Data)
	}
	log.records, log.dropped = nil, true
}

func (s *scanner) forget(log *candidate) {
	s.drop(log)
	delete(s.logs, log.key)
}

// due lists the finished logs that have no record ahead, oldest first.
func (s *scanner) due(ctx context.Context) (due []*candidate, _ error) {
	for _, log := range s.logs {
		if log.lastSeq > s.seq {
			continue
		}
		if !s.partition.IsSettled(log.key, log.lastSeq) {
			// It may go on for weeks.
			s.drop(log)
			continue
		}
		last, err := s.partition.Bus.LastInStream(ctx, log.key)
		switch {
		case errors.Is(err, bus.ErrNotFound):
			s.forget(log)
		case err != nil:
			return nil, err
		case last.Seq > log.lastSeq:
			log.lastSeq = last.Seq
		default:
			due = append(due, log)
		}
	}
	slices.SortFunc(due, func(a, b *candidate) int { return cmp.Compare(a.lastSeq, b.lastSeq) })
	return due, nil
}

// records is a log that is due, from its first record, which may be archived already.
func (s *scanner) records(ctx context.Context, log *candidate) ([]decider.Stored, error) {
	archived, err := s.partition.Bus.Archived(ctx, log.key)
	if err != nil || !archived.Exists() && !log.dropped {
		return log.records, err
	}
	records, err := s.partition.Bus.Log(ctx, log.key)
	records = slices.DeleteFunc(records, func(stored decider.Stored) bool { return stored.Seq > max(log.lastSeq, archived.LastSeq) })
	if err == nil && len(records) == 0 {
		err = fmt.Errorf("%s has left its stream", log.key)
	}
	return records, err
}
