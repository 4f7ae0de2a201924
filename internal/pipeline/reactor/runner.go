package reactor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/telemetry"
	"hellapagos/internal/pipeline/vault"
)

const (
	attemptTimeout = 2 * time.Minute
	firstRetry     = 250 * time.Millisecond
	slowestRetry   = 30 * time.Second
)

// runner runs stored tasks, and removes each once it has succeeded.
type runner struct {
	telemetry *telemetry.Telemetry
	tasks     vault.Bucket
	handlers  []Handler
	// Each handler has slots of its own, so that one which hangs holds up no other.
	slots   map[string]chan struct{}
	running sync.WaitGroup
	// started has a *progress for each task in hand, by its key.
	started sync.Map
}

type progress struct {
	log decider.Key
	// settled is closed once the task has succeeded, or has first been put off.
	settled chan struct{}
	// grown holds a token once the log has got another record.
	grown chan struct{}
}

func newRunner(tel *telemetry.Telemetry, tasks vault.Bucket, handlers []Handler) *runner {
	r := &runner{telemetry: tel, tasks: tasks, handlers: handlers, slots: map[string]chan struct{}{}}
	for _, handler := range handlers {
		r.slots[handler.name] = make(chan struct{}, handler.slots)
		// An alert on a rise needs the counter from before its first.
		tel.ReactorFailures.WithLabelValues(handler.name)
	}
	return r
}

func (r *runner) start(ctx context.Context, key string, t task) {
	p := &progress{t.Log, make(chan struct{}), make(chan struct{}, 1)}
	if _, inHand := r.started.LoadOrStore(key, p); inHand {
		return
	}
	settle := sync.OnceFunc(func() { close(p.settled) })
	if t.Unawaited {
		settle()
	}
	r.running.Go(func() {
		for {
			err := r.retry(ctx, key, t)
			later, putOff := errors.AsType[LaterError](err)
			if err == nil {
				r.started.Delete(key)
			}
			if err == nil || putOff {
				settle()
			}
			if !putOff || !p.wait(ctx, later) {
				return
			}
		}
	})
}

// wait says false if ctx ends first.
func (p *progress) wait(ctx context.Context, later LaterError) bool {
	var grown <-chan struct{}
	if later.OrOnRecord {
		grown = p.grown
	}
	select {
	case <-time.After(time.Until(later.At)):
	case <-grown:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// noteGrown wakes the tasks that wait for a record of one of the logs.
func (r *runner) noteGrown(logs map[decider.Key]bool) {
	for _, value := range r.started.Range {
		if p, _ := value.(*progress); logs[p.log] {
			bus.Wake(p.grown)
		}
	}
}

// retry gives nil or a LaterError, unless ctx ends.
func (r *runner) retry(ctx context.Context, key string, t task) error {
	backlog := r.telemetry.ReactorBacklog.WithLabelValues(t.Handler)
	backlog.Inc()
	defer backlog.Dec()
	for pause := firstRetry; ; pause = min(2*pause, slowestRetry) {
		err := r.attempt(ctx, t)
		if err == nil {
			err = r.tasks.Delete(ctx, key)
		}
		if _, putOff := errors.AsType[LaterError](err); err == nil || putOff || ctx.Err() != nil {
			return err
		}
		r.telemetry.ReactorFailures.WithLabelValues(t.Handler).Inc()
		r.telemetry.Log.Warn("a handler failed, and will be run again", "handler", t.Handler, "kind", t.Log.Kind, "id", t.Log.ID, "error", err)
		if !bus.Pause(ctx, pause) {
			return ctx.Err()
		}
	}
}

func (r *runner) attempt(ctx context.Context, t task) (err error) {
	defer decider.Contain(&err)
	at := slices.IndexFunc(r.handlers, func(h Handler) bool { return h.name == t.Handler && h.eventType == t.Type })
	if at < 0 {
		return fmt.Errorf("this release has no such handler for a %s event", t.Type)
	}
	select {
	case r.slots[t.Handler] <- struct{}{}:
		defer func() { <-r.slots[t.Handler] }()
	case <-ctx.Done():
		return ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, attemptTimeout)
	defer cancel()
	return r.handlers[at].run(ctx, t)
}

// await waits for those of a log's tasks that are in hand now.
func (r *runner) await(ctx context.Context, log decider.Key) error {
	for _, value := range r.started.Range {
		if p, _ := value.(*progress); p.log == log {
			select {
			case <-p.settled:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
	return nil
}
