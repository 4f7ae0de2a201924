package coordinator

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ledger"
	"hellapagos/internal/pipeline/telemetry"
	"hellapagos/internal/protocol"
)

const (
	// readAhead is how many commands wait between the stream's reader and the core.
	readAhead = 256
	// A purge rewrites a file, so it waits for purgeAtOnce commands, or purgePatience.
	purgeInterval, purgePatience = time.Second, 5 * time.Second
	purgeAtOnce                  = 256
	// finishTimeout is how long a partition that is handed over waits for its writes in flight.
	finishTimeout = 500 * time.Millisecond
	failurePause  = 200 * time.Millisecond
	loadsAtOnce   = 32
)

// Partition runs one core: it feeds it from the bus, and carries out its effects.
type Partition struct {
	Number    int
	Bus       *bus.Conn
	Telemetry *telemetry.Telemetry

	owner      *Coordinator
	streams    bus.Partition
	core       *Core
	inbox      inbox
	gathering  gathering
	loadSlots  chan struct{}
	workers    sync.WaitGroup
	purgeBelow atomic.Uint64
	stopped    chan struct{}

	parked int
	// inheritedSeq is where the command stream ended when we took it over.
	inheritedSeq uint64
	// checkpoint and projectedSeq are how far the two streams are dealt with, for the lag meter.
	checkpoint, projectedSeq atomic.Uint64
}

func newPartition(c *Coordinator, number int) *Partition {
	return &Partition{
		Number: number, Bus: c.Bus, Telemetry: c.Telemetry, owner: c, streams: c.Bus.Partition(number),
		inbox: inbox{wake: make(chan struct{}, 1)}, loadSlots: make(chan struct{}, loadsAtOnce), stopped: make(chan struct{}),
	}
}

// Inspect calls visit, on the partition's goroutine, with one of its logs as it is stored. visit
// must be quick, and must not keep the fold. A log that does not exist gives NotFound.
func (p *Partition) Inspect(ctx context.Context, key decider.Key, visit func(*decider.Fold)) error {
	outcome := make(chan error, 1)
	p.inbox.put(func() {
		p.core.Inspect(key, func(fold *decider.Fold) {
			switch {
			case ctx.Err() != nil:
				outcome <- ctx.Err()
			case fold == nil:
				outcome <- ledger.ErrParked
			case fold.Records == 0:
				outcome <- protocol.Refuse(protocol.NotFound, "no such %s", key.Kind)
			default:
				visit(fold)
				outcome <- nil
			}
		})
	})
	// Returning early would leave visit free to run later, so only the partition's end cuts this short.
	select {
	case err := <-outcome:
		return err
	case <-p.stopped:
		return context.Canceled
	}
}

func (p *Partition) run(ctx context.Context) error {
	defer close(p.stopped)
	stopProjector, err := p.Bus.HearProjector(p.Number, func(seq uint64) {
		p.projectedSeq.Store(seq)
		p.inbox.put(func() { p.core.HeardProjector(seq, time.Now()) })
	})
	if err != nil {
		return err
	}
	defer stopProjector()

	ctx, stop := context.WithCancelCause(ctx)
	commands := make(chan bus.Command, readAhead)
	checkpoint := p.core.Checkpoint()
	p.workers.Go(func() {
		stop(p.streams.FollowCommands(ctx, checkpoint, func(command bus.Command) error {
			select {
			case commands <- command:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		}))
	})
	p.workers.Go(func() { p.keepPurging(ctx) })

	stop(p.serve(ctx, commands))
	p.finish(ctx)
	return context.Cause(ctx)
}

func (p *Partition) serve(ctx context.Context, commands <-chan bus.Command) error {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		readable := commands
		if p.core.Full() || p.gathering.goesOn() {
			readable = nil
		}
		select {
		case <-ctx.Done():
			return nil
		case <-timer.C:
			// A write whose answer is lost must not keep commands unread.
			p.gathering.end()
			timer.Reset(min(p.core.NextAdvance(time.Now()), bus.UntilTick(tickInterval)))
		case <-p.inbox.wake:
		case command := <-readable:
			// Whatever else has arrived is taken too, so that it can share a record.
			err := p.core.Command(command)
			for waiting := len(commands); err == nil && waiting > 0; waiting-- {
				err = p.core.Command(<-commands)
			}
			if err != nil {
				return err
			}
			p.advance(ctx)
			p.gathering.begin()
			continue
		}
		p.advance(ctx)
	}
}

// finish answers the commands in hand, and leaves the next owner little to read again.
func (p *Partition) finish(ended context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ended), finishTimeout)
	defer cancel()
	for !p.core.Idle() && ctx.Err() == nil {
		select {
		case <-p.inbox.wake:
			p.advance(ctx)
		case <-ctx.Done():
		}
	}
	below := p.core.PurgeBelow()
	if errors.Is(context.Cause(ended), ErrGap) {
		// Keeping the last tick would keep the gap after it.
		below = p.core.Checkpoint() + 1
	}
	// After a rewind, our sequences may name commands that we never read.
	if below > 1 && !errors.Is(context.Cause(ended), bus.ErrRewound) {
		_ = p.streams.Commands.Purge(ctx, "", below)
	}
	cancel()
	p.workers.Wait()
	p.countParked(0)
}

func (p *Partition) advance(ctx context.Context) {
	p.inbox.run()
	if at := p.owner.gatewayBeatAt.Load(); at != nil {
		p.core.HeardGateway(*at)
	}
	began := time.Now()
	effects := p.core.Advance(began)
	decided := time.Now()
	for _, record := range effects.Appends {
		p.append(record, began, decided)
	}
	verdicts := bus.Verdicts{}
	for _, verdict := range effects.Verdicts {
		verdicts.Add(verdict.Command, verdict.Version, verdict.Refusal)
		p.count(verdict)
	}
	p.Bus.Answer(verdicts)
	for _, key := range effects.Loads {
		again := p.core.LoadedShort(key)
		p.workers.Go(func() {
			if !again || bus.Pause(ctx, failurePause) {
				p.load(ctx, key)
			}
		})
	}
	for _, command := range effects.Posts {
		p.post(command)
	}
	for _, parked := range effects.Parked {
		ledger.LogPark(p.Telemetry.Log, parked.Key, parked.Cause)
	}
	p.countParked(p.core.ParkedCount())
	p.purgeBelow.Store(p.core.PurgeBelow())
	p.checkpoint.Store(p.core.Checkpoint())
}

// post keeps the clock's own messages on this partition, and out of the traces.
func (p *Partition) post(command bus.Command) {
	if command.Key == clockKey {
		p.streams.Post(command, func() { p.inbox.put(p.core.StreamFull) })
	} else {
		_ = p.Bus.Post(command)
	}
}

func (p *Partition) append(record Append, began, decided time.Time) {
	p.Telemetry.Stage(telemetry.StageDecide, record.Trace, began, decided)
	p.gathering.wrote()
	p.streams.Append(record.Key, record.Record, record.Trace, record.LastSeq, func(seq uint64, err error) {
		failed := func() { p.inbox.put(func() { p.gathering.answered(); p.core.AppendFailed(record.Key) }) }
		switch {
		case err == nil:
			p.Telemetry.Stage(telemetry.StageAppend, record.Trace, decided, time.Now())
			p.inbox.put(func() { p.gathering.answered(); p.core.Appended(record.Key, seq) })
		case errors.Is(err, bus.ErrConflict):
			failed()
		default:
			p.Telemetry.Log.WarnContext(telemetry.Carried(context.Background(), record.Trace),
				"a record was not acknowledged", "kind", record.Key.Kind, "id", record.Key.ID, "error", err)
			time.AfterFunc(failurePause, failed)
		}
	})
}

func (p *Partition) load(ctx context.Context, key decider.Key) {
	var log []decider.Stored
	found, err := p.find(ctx, key)
	if err == nil && found.IsArchived() {
		p.inbox.put(func() { p.core.AwaitsArchive(key) })
	}
	if err == nil {
		log, err = found.Records(ctx)
	}
	switch {
	case err == nil:
		p.inbox.put(func() { p.core.Loaded(key, log) })
	case ctx.Err() == nil:
		p.inbox.put(func() { p.core.LoadRefused(key, err) })
	}
}

// find waits for NATS. It fails only for a pruned log, and when ctx ends.
func (p *Partition) find(ctx context.Context, key decider.Key) (bus.FoundLog, error) {
	p.loadSlots <- struct{}{}
	defer func() { <-p.loadSlots }()
	for {
		found, err := p.Bus.FindLog(ctx, key)
		if err == nil || errors.Is(err, decider.ErrPruned) || !bus.Pause(ctx, failurePause) {
			return found, err
		}
	}
}

// keepPurging moves the checkpoint, which is simply where the command stream begins.
func (p *Partition) keepPurging(ctx context.Context) {
	purged, purgedAt, restarted := uint64(1), time.Time{}, p.Bus.WatchRestart()
	for bus.Tick(ctx, purgeInterval) && !restarted() {
		below := p.purgeBelow.Load()
		due := below >= purged+purgeAtOnce || below > purged && time.Since(purgedAt) >= purgePatience
		if due && p.streams.Commands.Purge(ctx, "", below) == nil {
			purged, purgedAt = below, time.Now()
		}
	}
}
