package bus

import (
	"context"
	"errors"
	"slices"

	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ids"
)

func (c *Conn) placeOf(key decider.Key) (events Stream, subject string) {
	p := c.Partition(c.PartitionOf(key.ID))
	return p.Events, subjectOf("evt", p.Number, key)
}

// Log reads one whole log, from its stream, the archive or both. It is empty if there is none,
// and gives decider.ErrPruned if it was pruned.
func (c *Conn) Log(ctx context.Context, key decider.Key) ([]decider.Stored, error) {
	found, err := c.FindLog(ctx, key)
	if err != nil {
		return nil, err
	}
	return found.Records(ctx)
}

// FoundLog is all that NATS has of a log.
type FoundLog struct {
	conn     *Conn
	inStream []decider.Stored
	archived Archived
}

// FindLog is the part of Log that does not reach the archive.
func (c *Conn) FindLog(ctx context.Context, key decider.Key) (FoundLog, error) {
	found := FoundLog{conn: c}
	if !ids.Valid(key.ID) {
		return found, nil
	}
	err := c.readStream(ctx, key, 0, func(stored decider.Stored) error {
		found.inStream = append(found.inStream, stored)
		return nil
	})
	if err == nil {
		// A log is in the catalog before it leaves the stream. So whatever the read has missed is found here.
		found.archived, err = c.Archived(ctx, key)
	}
	if found.archived.IsPruned() || slices.ContainsFunc(found.inStream, decider.Stored.IsTombstone) {
		return found, decider.ErrPruned
	}
	return found, err
}

// IsArchived says that Records will read the archive.
func (f FoundLog) IsArchived() bool { return f.archived.Exists() }

// Records is the whole log.
func (f FoundLog) Records(ctx context.Context) ([]decider.Stored, error) {
	if !f.IsArchived() {
		return f.inStream, nil
	}
	log, err := f.conn.archive.Read(ctx, f.archived)
	if err != nil {
		return nil, err
	}
	inStream := map[uint64]bool{}
	for _, stored := range f.inStream {
		inStream[stored.Seq] = true
		if stored.Seq > f.archived.LastSeq {
			log = append(log, stored)
		}
	}
	for i := range log {
		log[i].Archived = !inStream[log[i].Seq]
	}
	return log, nil
}

// ReadLog visits the records of one log, whose ID is valid, that lie after a sequence. Of a pruned log
// it visits only a tombstone. If the log is being archived it may stop early, and the next call goes on.
func (c *Conn) ReadLog(ctx context.Context, key decider.Key, afterSeq uint64, visit func(decider.Stored) error) error {
	archived, err := c.Archived(ctx, key)
	switch {
	case err != nil:
		return err
	case archived.LastSeq <= afterSeq:
		return c.readStream(ctx, key, afterSeq, visit)
	}
	log, err := c.Log(ctx, key)
	if errors.Is(err, decider.ErrPruned) {
		return visit(decider.Stored{Key: key, Seq: archived.LastSeq, Data: c.Tombstone()})
	}
	for i := 0; i < len(log) && err == nil; i++ {
		if log[i].Seq > afterSeq {
			err = visit(log[i])
		}
	}
	return err
}

func (c *Conn) readStream(ctx context.Context, key decider.Key, afterSeq uint64, visit func(decider.Stored) error) error {
	events, subject := c.placeOf(key)
	last, err := events.Last(ctx, subject)
	switch {
	case errors.Is(err, ErrNotFound), err == nil && last.Seq <= afterSeq:
		return nil
	case err != nil:
		return err
	case storedOf(last).IsTombstone():
		return visit(storedOf(last))
	}
	if afterSeq == 0 {
		// NATS knows where a subject begins.
		first, err := events.Next(ctx, subject, 0)
		if errors.Is(err, ErrNotFound) {
			return nil
		}
		if err == nil {
			err = visit(storedOf(first))
		}
		if err != nil || first.Seq >= last.Seq {
			return err
		}
		afterSeq = first.Seq
	}
	if err := events.loadIndexes(ctx, afterSeq, last.Seq); err != nil {
		return err
	}
	oneByOne := shortReadMessages
	if c.replicas == 1 {
		oneByOne = shortLogOnOneServer
	}
	return events.read(ctx, subject, afterSeq, oneByOne, func(message Message) error { return visit(storedOf(message)) })
}

// LastSeq is where a log's newest record was stored, or 0 if it has none. It does not reach the archive.
func (c *Conn) LastSeq(ctx context.Context, key decider.Key) (uint64, error) {
	if !ids.Valid(key.ID) {
		return 0, nil
	}
	last, err := c.LastInStream(ctx, key)
	if !errors.Is(err, ErrNotFound) {
		return last.Seq, err
	}
	archived, err := c.Archived(ctx, key)
	return archived.LastSeq, err
}

// LastInStream is the newest record that a log, whose ID is valid, has in its stream, or ErrNotFound.
func (c *Conn) LastInStream(ctx context.Context, key decider.Key) (decider.Stored, error) {
	events, subject := c.placeOf(key)
	last, err := events.Last(ctx, subject)
	if err != nil {
		return decider.Stored{}, err
	}
	return storedOf(last), nil
}

// FirstSeq is where a log began, or 0 if it was pruned. One that does not exist gives ErrNotFound.
func (c *Conn) FirstSeq(ctx context.Context, key decider.Key) (uint64, error) {
	if !ids.Valid(key.ID) {
		return 0, ErrNotFound
	}
	events, subject := c.placeOf(key)
	first, notInStream := events.Next(ctx, subject, 0)
	archived, err := c.Archived(ctx, key)
	switch {
	case err != nil || archived.Exists():
		return archived.FirstSeq, err
	case notInStream != nil || storedOf(first).IsTombstone():
		return 0, notInStream
	}
	return first.Seq, nil
}
