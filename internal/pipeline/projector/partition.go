package projector

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/lease"
	"hellapagos/internal/pipeline/ledger"
	"hellapagos/internal/pipeline/results"
	"hellapagos/internal/pipeline/telemetry"
)

const idleBeatInterval = 5 * time.Second

// Partition is one event stream, folded.
type Partition struct {
	Number    int
	Bus       *bus.Conn
	Telemetry *telemetry.Telemetry

	owner       *Projector
	subscribers []Subscriber
	unreported  chan ledger.Ended
	results     *results.Index
	loading     singleflight.Group
	end         streamEnd
	stopped     chan struct{}

	// mu guards the rest, and every fold.
	mu     sync.Mutex
	ledger *ledger.Ledger
	live   bool
	// advanced is raised at each record.
	advanced signal
	backlog  backlog
	recent   recent
	// unsavedBytes counts the records since the last snapshot.
	unsavedBytes int
	parked       int
	status       Status
}

func openPartition(ctx context.Context, owner *Projector, number int) (*Partition, error) {
	opened, err := ledger.Open(ctx, owner.Bus, number, owner.Kinds, owner.Telemetry.Log)
	if err != nil {
		return nil, err
	}
	p := &Partition{
		Number: number, Bus: owner.Bus, Telemetry: owner.Telemetry, owner: owner, ledger: opened, results: results.NewIndex(owner.Bus),
		unreported: make(chan ledger.Ended, maxUnreported), recent: recent{}, stopped: make(chan struct{}),
		status: Status{Run: ids.New(), FromStart: opened.Seq == 0}, backlog: backlog{from: opened.Seq},
		end: streamEnd{stream: owner.Bus.Partition(number).Events, turn: semaphore.NewWeighted(1)},
	}
	for _, build := range owner.Subscribers {
		p.subscribers = append(p.subscribers, build(p))
	}
	return p, nil
}

func (p *Partition) run(ctx context.Context) error {
	defer p.Locked(func() { p.countParked(0) })
	group, ctx := errgroup.WithContext(ctx)
	context.AfterFunc(ctx, func() { close(p.stopped) })
	group.Go(func() error { return p.keepReporting(ctx) })
	group.Go(func() error {
		if err := p.observeRestored(ctx); err != nil {
			return err
		}
		load := ledger.BusLoader(ctx, p.Bus)
		return p.Bus.Partition(p.Number).FollowRecords(ctx, p.ledger.Seq,
			func(stored decider.Stored) error { return p.apply(ctx, stored, load) },
			func() error { p.goLive(ctx, group); return nil })
	})
	return group.Wait()
}

func (p *Partition) observeRestored(ctx context.Context) error {
	var ended []ledger.Ended
	p.Locked(func() {
		p.countParked(len(p.ledger.Parked))
		for _, fold := range p.ledger.Live {
			ended = append(ended, p.observe(Change{Fold: fold})...)
		}
	})
	return p.queueResults(ctx, ended)
}

func (p *Partition) goLive(ctx context.Context, group *errgroup.Group) {
	p.Locked(func() { p.live = true })
	for _, subscriber := range p.subscribers {
		group.Go(func() error { return subscriber.Run(ctx) })
	}
	for _, work := range p.owner.Workers {
		group.Go(func() error { return work(ctx, p) })
	}
	if p.Number == lease.SingletonPartition {
		for _, work := range p.owner.Singletons {
			group.Go(func() error { return work(ctx) })
		}
	}
	group.Go(func() error { p.keepSnapshotting(ctx); return nil })
	group.Go(func() error { return p.serveOperator(ctx) })
	group.Go(func() error { p.keepBeating(ctx); return nil })
}

func (p *Partition) apply(ctx context.Context, stored decider.Stored, load ledger.Loader) error {
	p.mu.Lock()
	fold, record, err := p.ledger.Apply(stored, func(key decider.Key) ([]decider.Stored, error) {
		// The ledger has changed nothing yet, so readers need not wait for the store.
		p.mu.Unlock()
		defer p.mu.Lock()
		return load(key)
	})
	var ended []ledger.Ended
	if fold != nil {
		ended = p.observe(Change{Fold: fold, Record: &record, Live: p.live, Trace: stored.Trace})
		if p.live {
			p.Telemetry.Stage(telemetry.StageProject, stored.Trace, stored.Time, time.Now())
		}
	}
	p.status.Records++
	p.unsavedBytes += len(stored.Data)
	p.countParked(len(p.ledger.Parked))
	if err == nil {
		p.backlog.add(stored, record)
	}
	p.advanced.raise()
	p.mu.Unlock()
	if err != nil {
		return err
	}
	return p.queueResults(ctx, ended)
}

// observe shows a change to the subscribers, and gives the result to store if the log has finished.
func (p *Partition) observe(change Change) []ledger.Ended {
	for _, subscriber := range p.subscribers {
		if err := contained(func() { subscriber.Observe(change) }); err != nil {
			p.Telemetry.Log.ErrorContext(telemetry.Carried(context.Background(), change.Trace),
				"a subscriber failed", "kind", change.Fold.Key.Kind, "id", change.Fold.Key.ID, "error", err)
		}
	}
	return ledger.EndOf(change.Fold)
}

// contained keeps one table's fault from stopping the others.
func contained(work func()) (err error) {
	defer decider.Contain(&err)
	work()
	return nil
}

func (p *Partition) keepBeating(ctx context.Context) {
	owned := p.Telemetry.Owned.WithLabelValues(role)
	owned.Inc()
	defer owned.Dec()
	p.owner.serving.Add(1)
	defer p.owner.serving.Add(-1)
	for beating := true; beating; beating = bus.Tick(ctx, bus.BeatInterval) {
		var woken <-chan struct{}
		p.Locked(func() {
			p.Bus.BeatProjector(p.Number, p.ledger.Seq)
			p.recent.expire(time.Now())
			if len(p.ledger.Live) == 0 {
				woken = p.advanced.wait()
			}
		})
		if woken != nil {
			// With no live log, no clock waits for a beat.
			select {
			case <-woken:
			case <-time.After(bus.UntilTick(idleBeatInterval)):
			case <-ctx.Done():
			}
		}
	}
}

func (p *Partition) countParked(parked int) {
	if parked != p.parked {
		p.Telemetry.Parked.WithLabelValues(role).Add(float64(parked - p.parked))
		p.parked = parked
	}
}
