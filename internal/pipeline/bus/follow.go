package bus

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	followBatch     = 512
	backgroundBatch = 32
	followHeartbeat = time.Second
	// stallCheck is how often a reader that has had nothing asks whether it should have.
	stallCheck = 2 * time.Second
	// A consumer that nobody reads is dropped after abandonedAfter, which is also how long one request for messages lasts.
	abandonedAfter = 30 * time.Second
)

// ErrRewound ends a Follow on a single server that has restarted, and may have lost the stream's tail.
var ErrRewound = errors.New("the NATS server may have restarted")

var (
	errCaughtUp = errors.New("caught up")
	errStalled  = errors.New("the consumer has stalled")
)

// WatchRestart gives a function that says whether a single server may have restarted since.
func (c *Conn) WatchRestart() func() bool {
	reconnects := c.nc.Stats().Reconnects
	return func() bool { return c.replicas == 1 && c.nc.Stats().Reconnects != reconnects }
}

// Scan visits, in order, the messages after a sequence that match the filter ("" for all), up to
// the end of the stream as it was when the scan began, at least.
func (s Stream) Scan(ctx context.Context, filter string, afterSeq uint64, visit func(Message) error) error {
	err := s.Follow(ctx, filter, afterSeq, visit, func() error { return errCaughtUp })
	if errors.Is(err, errCaughtUp) {
		return nil
	}
	return err
}

// Follow is a Scan that then calls caughtUp (which may be nil) and goes on until ctx ends or a
// callback fails. It outlives lost servers, and never repeats, skips or reorders a message.
func (s Stream) Follow(ctx context.Context, filter string, afterSeq uint64, visit func(Message) error, caughtUp func() error) error {
	f := &follower{stream: s, filter: filter, afterSeq: afterSeq, visit: visit, caughtUp: caughtUp}
	f.rewound = s.conn.WatchRestart()
	for {
		err := f.consume(ctx)
		switch {
		case f.failure != nil:
			return f.failure
		case s.conn.nc.IsClosed():
			return err
		case f.rewound():
			return ErrRewound
		case !Pause(ctx, retryPause):
			return ctx.Err()
		}
		s.conn.log.Debug("reading a stream again", "stream", s.name, "error", err)
	}
}

// follower reads a stream through one disposable consumer after another.
type follower struct {
	stream   Stream
	filter   string
	visit    func(Message) error
	caughtUp func() error
	rewound  func() bool

	// mu is held through each callback, so that none runs once Follow has returned.
	mu       sync.Mutex
	afterSeq uint64
	// endSeq is where the leader said that the stream ends. A consumer cannot tell: it may sit on
	// a replica that is behind.
	endSeq  uint64
	failure error
}

// attempt is the life of one consumer.
type attempt struct {
	ctx      context.Context
	end      context.CancelCauseFunc
	received uint64
}

func (f *follower) consume(ctx context.Context) error {
	if err := f.findEnd(ctx); err != nil {
		return err
	}
	consumer, err := f.createConsumer(ctx)
	if err != nil {
		return err
	}
	defer f.discard(consumer.CachedInfo().Name)
	if f.rewound() {
		return ErrRewound
	}
	a := &attempt{}
	a.ctx, a.end = context.WithCancelCause(ctx)
	consuming, err := consumer.Consume(func(msg jetstream.Msg) { f.receive(a, msg) },
		jetstream.PullMaxMessages(cmp.Or(f.stream.batch, followBatch)),
		jetstream.PullHeartbeat(f.stream.conn.RarerInProcess(followHeartbeat)), jetstream.PullExpiry(f.stream.conn.RarerInProcess(abandonedAfter)),
		jetstream.ConsumeErrHandler(func(_ jetstream.ConsumeContext, err error) { a.end(err) }))
	if err != nil {
		a.end(err)
		return err
	}
	f.watch(a)
	consuming.Stop()
	f.mu.Lock()
	defer f.mu.Unlock()
	return context.Cause(a.ctx)
}

// findEnd spares a Scan with nothing to read its consumer. It runs again for each attempt, as the
// last message may have been removed meanwhile.
func (f *follower) findEnd(ctx context.Context) error {
	if f.caughtUp == nil {
		return nil
	}
	last, err := f.stream.Last(ctx, orAll(f.filter))
	if err != nil && !errors.Is(err, ErrNotFound) {
		return err
	}
	if f.rewound() {
		return ErrRewound
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.endSeq = last.Seq
	f.checkEnd()
	return f.failure
}

func (f *follower) createConsumer(ctx context.Context) (jetstream.Consumer, error) {
	// A consumer may be placed on a server that has just died, and then nobody answers.
	ctx, cancel := context.WithTimeout(ctx, stallCheck)
	defer cancel()
	return f.stream.conn.js.CreateConsumer(ctx, f.stream.name, jetstream.ConsumerConfig{
		FilterSubject: f.filter, DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: f.afterSeq + 1,
		AckPolicy: jetstream.AckNonePolicy, Replicas: 1, MemoryStorage: true, InactiveThreshold: f.stream.conn.RarerInProcess(abandonedAfter),
	})
}

// discard does not wait for an answer: the server drops an idle consumer anyway.
func (f *follower) discard(consumer string) {
	conn := f.stream.conn
	_ = conn.nc.PublishRequest("$JS.API.CONSUMER.DELETE."+f.stream.name+"."+consumer, conn.ackInbox+"0", nil)
}

func (f *follower) receive(a *attempt, msg jetstream.Msg) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if a.ctx.Err() != nil {
		return
	}
	meta, err := msg.Metadata()
	if err != nil || meta.Sequence.Consumer != a.received+1 {
		a.end(errors.New("a delivery was lost"))
		return
	}
	a.received++
	if meta.Sequence.Stream > f.afterSeq {
		message := Message{msg.Subject(), meta.Sequence.Stream, meta.Timestamp, msg.Data(), msg.Headers().Get(traceHeader)}
		f.failure = f.visit(message)
		if f.failure != nil {
			a.end(f.failure)
			return
		}
		f.afterSeq = message.Seq
	}
	if f.checkEnd(); f.failure != nil {
		a.end(f.failure)
	}
}

func (f *follower) checkEnd() {
	if caughtUp := f.caughtUp; caughtUp != nil && f.afterSeq >= f.endSeq {
		f.caughtUp = nil
		f.failure = caughtUp()
	}
}

// watch ends an attempt that makes no progress though there is more to read. After a server's
// death a consumer can stay stalled while its heartbeats go on.
func (f *follower) watch(a *attempt) {
	var seen uint64
	owed := false
	for checkedAt := time.Now(); Tick(a.ctx, stallCheck); {
		if f.rewound() {
			a.end(ErrRewound)
		}
		f.mu.Lock()
		received, waitingForEnd, afterSeq := a.received, f.caughtUp != nil, f.afterSeq
		f.mu.Unlock()
		patience := f.stream.conn.RarerInProcess(stallCheck)
		if waitingForEnd {
			patience = stallCheck // The end may have been removed, wherever the server runs.
		}
		if time.Since(checkedAt) < patience {
			continue
		}
		progressed := received != seen
		seen, checkedAt = received, time.Now().Truncate(stallCheck)
		switch {
		case progressed:
			owed = false
		case owed || waitingForEnd:
			a.end(errStalled)
		default:
			_, err := f.stream.Next(a.ctx, orAll(f.filter), afterSeq)
			owed = err == nil
		}
	}
}

func orAll(filter string) string {
	if filter == "" {
		return ">"
	}
	return filter
}
