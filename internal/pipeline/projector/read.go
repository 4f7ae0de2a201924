package projector

import (
	"context"
	"errors"
	"maps"
	"time"

	"golang.org/x/sync/semaphore"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ledger"
	"hellapagos/internal/protocol"
)

const catchUpPatience = 500 * time.Millisecond

var errStopped = errors.New("the partition has been handed over")

// Locked runs work while no record is being folded, so that it may read what Observe writes.
func (p *Partition) Locked(work func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	work()
}

// Live is a log that is in memory, or nil. It is for use inside Locked or Observe.
func (p *Partition) Live(key decider.Key) *decider.Fold { return p.ledger.Live[key] }

// EachLive visits the logs in memory, with the partition locked.
func (p *Partition) EachLive(visit func(*decider.Fold)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, fold := range p.ledger.Live {
		visit(fold)
	}
}

// Read calls visit, with the partition locked, on a fold that holds every record stored before
// the call. A finished log is read from the stream. One that does not exist gives NotFound.
func (p *Partition) Read(ctx context.Context, key decider.Key, visit func(*decider.Fold) error) error {
	lastSeq, err := p.LastSeq(ctx, key)
	if err != nil {
		return err
	}
	if lastSeq == 0 {
		return notFound(key)
	}
	// A partition that has just been handed over reads the log itself.
	if err := p.reach(ctx, lastSeq); err != nil && !errors.Is(err, errStopped) {
		return err
	}
	return p.visit(ctx, key, lastSeq, visit)
}

// Peek is a Read that costs no round trip for a log in memory, and may lag the stream.
func (p *Partition) Peek(ctx context.Context, key decider.Key, visit func(*decider.Fold) error) error {
	if found, err := p.visitInMemory(key, 0, visit); found {
		return err
	}
	return p.Read(ctx, key, visit)
}

// LastSeq is the bus's. For the logs in memory, all who ask at one time share a request, and none fetches the log's last record, which may be large.
func (p *Partition) LastSeq(ctx context.Context, key decider.Key) (uint64, error) {
	if p.liveSeq(key) > 0 {
		// A partition that is far behind may still have all of this log.
		briefly, cancel := context.WithTimeout(ctx, catchUpPatience)
		defer cancel()
		if p.CatchUp(briefly) == nil {
			if seq := p.liveSeq(key); seq > 0 {
				return seq, nil
			}
		}
	}
	return p.Bus.LastSeq(ctx, key)
}

func (p *Partition) liveSeq(key decider.Key) uint64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	if fold := p.ledger.Live[key]; fold != nil {
		return fold.LastSeq
	}
	return 0
}

// CatchUp waits until every record stored before the call has been observed.
func (p *Partition) CatchUp(ctx context.Context) error {
	seq, err := p.end.read(ctx)
	if err != nil {
		return err
	}
	return p.reach(ctx, seq)
}

// streamEnd lets all who wait for one request to NATS share the next.
type streamEnd struct {
	stream bus.Stream
	// turn guards the rest.
	turn    *semaphore.Weighted
	askedAt time.Time
	seq     uint64
}

func (e *streamEnd) read(ctx context.Context) (uint64, error) {
	wantedAt := time.Now()
	if err := e.turn.Acquire(ctx, 1); err != nil {
		return 0, err
	}
	defer e.turn.Release(1)
	if !e.askedAt.After(wantedAt) {
		askedAt := time.Now()
		last, err := e.stream.Last(ctx, ">")
		if err := ignore(err, bus.ErrNotFound); err != nil {
			return 0, err
		}
		e.askedAt, e.seq = askedAt, last.Seq
	}
	return e.seq, nil
}

func notFound(key decider.Key) error {
	return protocol.Refuse(protocol.NotFound, "no such %s", key.Kind)
}

func (p *Partition) reach(ctx context.Context, seq uint64) error {
	return p.await(ctx, &p.advanced, func() bool { return p.ledger.Seq >= seq })
}

// signal wakes all who wait for a change. The partition's lock guards it.
type signal struct{ raised chan struct{} }

func (s *signal) wait() <-chan struct{} {
	if s.raised == nil {
		s.raised = make(chan struct{})
	}
	return s.raised
}

func (s *signal) raise() {
	if s.raised != nil {
		close(s.raised)
		s.raised = nil
	}
}

// await checks a condition, with the partition locked, until it holds.
func (p *Partition) await(ctx context.Context, changed *signal, holds func() bool) error {
	for {
		var raised <-chan struct{}
		p.Locked(func() {
			if !holds() {
				raised = changed.wait()
			}
		})
		if raised == nil {
			return nil
		}
		select {
		case <-raised:
		case <-p.stopped:
			return errStopped
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (p *Partition) visit(ctx context.Context, key decider.Key, lastSeq uint64, visit func(*decider.Fold) error) error {
	if found, err := p.visitInMemory(key, lastSeq, visit); found {
		return err
	}
	loaded, err, _ := p.loading.Do(key.String(), func() (any, error) { return p.load(ctx, key) })
	if err != nil {
		return err
	}
	fold, _ := loaded.(*decider.Fold)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.recent.add(fold, time.Now())
	return visit(fold)
}

func (p *Partition) visitInMemory(key decider.Key, lastSeq uint64, visit func(*decider.Fold) error) (found bool, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ledger.Parked[key] != nil {
		return true, ledger.ErrParked
	}
	fold := p.ledger.Live[key]
	if fold == nil {
		fold = p.recent.get(key, time.Now())
	}
	if fold == nil || fold.LastSeq < lastSeq {
		return false, nil
	}
	return true, visit(fold)
}

func (p *Partition) load(ctx context.Context, key decider.Key) (*decider.Fold, error) {
	log, err := p.Bus.Log(ctx, key)
	if err != nil {
		return nil, err
	}
	kind, known := p.owner.Kinds[key.Kind]
	if !known || len(log) == 0 {
		return nil, notFound(key)
	}
	fold, err := kind.Replay(key.ID, log)
	if err != nil {
		ledger.LogPark(p.Telemetry.Log, key, err)
		return nil, ledger.ErrParked
	}
	return fold, nil
}

const (
	maxRecent = 16
	recentFor = time.Minute
)

// recent keeps a few finished logs, which people look at for a while after the end.
type recent map[decider.Key]recentFold

type recentFold struct {
	fold   *decider.Fold
	usedAt time.Time
}

func (r recent) add(fold *decider.Fold, now time.Time) {
	r[fold.Key] = recentFold{fold, now}
	if len(r) <= maxRecent {
		return
	}
	// The shortest log is the cheapest to read again.
	var shortest *decider.Fold
	for key, kept := range r {
		if key != fold.Key && (shortest == nil || kept.fold.Records < shortest.Records) {
			shortest = kept.fold
		}
	}
	delete(r, shortest.Key)
}

func (r recent) get(key decider.Key, now time.Time) *decider.Fold {
	kept, ok := r[key]
	if ok {
		r[key] = recentFold{kept.fold, now}
	}
	return kept.fold
}

func (r recent) expire(now time.Time) {
	maps.DeleteFunc(r, func(_ decider.Key, kept recentFold) bool { return now.Sub(kept.usedAt) > recentFor })
}
