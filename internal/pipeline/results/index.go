package results

import (
	"context"
	"encoding/json"
	"errors"
	"sync"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
)

const (
	// firstStepBack is doubled until a search has gone far enough back in the stream.
	firstStepBack = 64
	// forgetAfter so many results of its own, an Index forgets a subject and reads its end again.
	forgetAfter = 4096
)

// Index finds results by their logs, and stores each only once.
//
// A result is stored after its log began. So to find one, or to know that there is none, it is enough to read
// its subject back to where Through falls below the log's first sequence. An Index remembers what it has read.
type Index struct {
	conn  *bus.Conn
	tails sync.Map
}

// NewIndex has read nothing yet.
func NewIndex(conn *bus.Conn) *Index { return &Index{conn: conn} }

// tail is the end of one subject.
type tail struct {
	stream  bus.Stream
	subject string

	mu sync.Mutex
	// seqs has every result up to lastSeq whose Through is at least from. It is nil until the first read.
	seqs             map[string]uint64
	from             uint64
	lastSeq, through uint64
	appended         int
}

func (x *Index) lock(key decider.Key) *tail {
	subject := subjectOf(x.conn, key)
	found, _ := x.tails.LoadOrStore(subject, &tail{stream: x.conn.Results(), subject: subject})
	t, _ := found.(*tail)
	t.mu.Lock()
	return t
}

// Store adds a finished log's result, unless it is there already.
func (x *Index) Store(ctx context.Context, key decider.Key, result Stored) error {
	result.Format = x.conn.Installation().Format
	t := x.lock(key)
	defer t.mu.Unlock()
	err := t.cover(ctx, result.FirstSeq)
	for err == nil && t.seqs[key.ID] == 0 {
		// A conflict says that a rival, or a write whose answer was lost, has moved the subject on.
		if err = t.append(ctx, key.ID, result); errors.Is(err, bus.ErrConflict) {
			err = t.readOn(ctx)
		}
	}
	if t.appended >= forgetAfter {
		t.seqs, t.appended = nil, 0
	}
	return err
}

// OfGame is a finished game's result, or bus.ErrNotFound.
func (x *Index) OfGame(ctx context.Context, game string) (protocol.Result, error) {
	key := decider.GameKey(game)
	firstSeq, err := x.conn.FirstSeq(ctx, key)
	if err != nil {
		return protocol.Result{}, err
	}
	seq, err := x.find(ctx, key, firstSeq)
	if err != nil {
		return protocol.Result{}, err
	}
	message, err := x.conn.Results().Next(ctx, ">", seq-1)
	if err != nil {
		return protocol.Result{}, err
	}
	entry, err := entryOf(message)
	if entry.Game == nil {
		return protocol.Result{}, errors.Join(errors.New("the result cannot be read"), err)
	}
	return *entry.Game, nil
}

func (x *Index) find(ctx context.Context, key decider.Key, firstSeq uint64) (uint64, error) {
	t := x.lock(key)
	defer t.mu.Unlock()
	err := t.cover(ctx, firstSeq)
	if err == nil && t.seqs[key.ID] == 0 {
		err = t.readOn(ctx)
	}
	if err == nil && t.seqs[key.ID] == 0 {
		err = bus.ErrNotFound
	}
	return t.seqs[key.ID], err
}

func (t *tail) append(ctx context.Context, id string, result Stored) error {
	head := header{id, max(t.through, result.LastSeq)}
	data, err := json.Marshal(struct {
		header
		Stored
	}{head, result})
	if err != nil {
		return err
	}
	seq, err := t.stream.AppendAfter(ctx, t.subject, data, t.lastSeq)
	if err == nil {
		t.note(seq, head)
		t.appended++
	}
	return err
}

func (t *tail) note(seq uint64, head header) {
	t.seqs[head.ID], t.lastSeq, t.through = seq, seq, max(t.through, head.Through)
}

// cover reads as far back as the result of a log that began at firstSeq may lie.
func (t *tail) cover(ctx context.Context, firstSeq uint64) error {
	if t.seqs != nil && t.from <= firstSeq {
		return nil
	}
	seq, through, err := t.findBefore(ctx, firstSeq)
	if err != nil {
		return err
	}
	t.seqs, t.lastSeq, t.through, t.from = map[string]uint64{}, seq, through, 0
	if seq > 0 {
		t.from = through + 1
	}
	if err = t.readOn(ctx); err != nil {
		t.seqs = nil
	}
	return err
}

// findBefore gives a result whose Through is below firstSeq, or zeros if it finds none.
func (t *tail) findBefore(ctx context.Context, firstSeq uint64) (seq, through uint64, _ error) {
	message, err := t.stream.Last(ctx, t.subject)
	lastSeq := message.Seq
	for back := uint64(firstStepBack); err == nil; back *= 2 {
		if head := headerOf(message); head.ID != "" && head.Through < firstSeq {
			return message.Seq, head.Through, nil
		}
		if back >= lastSeq {
			break
		}
		message, err = t.stream.Next(ctx, t.subject, lastSeq-back)
	}
	if errors.Is(err, bus.ErrNotFound) {
		err = nil
	}
	return 0, 0, err
}

func (t *tail) readOn(ctx context.Context) error {
	return t.stream.Read(ctx, t.subject, t.lastSeq, func(message bus.Message) error {
		t.note(message.Seq, headerOf(message))
		return nil
	})
}
