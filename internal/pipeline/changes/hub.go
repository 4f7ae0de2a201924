package changes

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/connections"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
)

// A notice follows a pause, which outlasts the second for which a gateway keeps a reply. As every reader then
// reads again, it grows with their number.
const (
	shortestPause    = time.Second
	pausePerReader   = 10 * time.Millisecond
	overloadSlowdown = 4
)

// Hub passes notices on to one gateway's readers.
type Hub struct {
	gateway   *gateway.Gateway
	audiences map[Kind]*audience
}

// audience is the readers of one kind.
type audience struct {
	changed chan struct{}
	mu      sync.Mutex
	readers map[*reader]struct{}
}

// Mount adds the topic changes/KIND. checkModerator guards Moderation, whose timing could tell who made a report.
func Mount(gw *gateway.Gateway, checkModerator func(context.Context, *bus.Conn, string) error) *Hub {
	h := &Hub{gateway: gw, audiences: map[Kind]*audience{}}
	for _, kind := range []Kind{Players, Results, Events, Moderation} {
		h.audiences[kind] = &audience{changed: make(chan struct{}, 1), readers: map[*reader]struct{}{}}
	}
	gw.AddTopic("changes", func(ctx context.Context, caller gateway.Caller, kind string, notify func()) (connections.Feed, error) {
		wanted := h.audiences[Kind(kind)]
		if wanted == nil {
			return nil, protocol.Refuse(protocol.NotFound, "the kinds of change are players, results, events and moderation")
		}
		if Kind(kind) == Moderation {
			if err := checkModerator(ctx, gw.Bus, caller.ID); err != nil {
				return nil, err
			}
		}
		return wanted.add(notify), nil
	})
	return h
}

// Note takes a change that the gateway has heard of by itself.
func (h *Hub) Note(kind Kind) {
	if a := h.audiences[kind]; a != nil {
		bus.Wake(a.changed)
	}
}

// Run passes notices on until ctx ends.
func (h *Hub) Run(ctx context.Context) error {
	stop, err := notices.Subscribe(h.gateway.Bus, bus.EveryKey, h.Note)
	if err != nil {
		return err
	}
	defer stop()
	var telling sync.WaitGroup
	for _, a := range h.audiences {
		telling.Go(func() { h.keepTelling(ctx, a) })
	}
	telling.Wait()
	return nil
}

func (h *Hub) keepTelling(ctx context.Context, a *audience) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-a.changed:
		}
		pause := max(shortestPause, time.Duration(len(a.present()))*pausePerReader)
		if h.gateway.Overloaded() {
			pause *= overloadSlowdown
		}
		bus.Pause(ctx, pause)
		for _, r := range a.present() {
			r.due.Store(true)
			r.notify()
		}
	}
}

// add tells a new reader at once, as something may have changed since its page was read.
func (a *audience) add(notify func()) *reader {
	r := &reader{audience: a, notify: notify}
	r.due.Store(true)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.readers[r] = struct{}{}
	return r
}

func (a *audience) present() []*reader {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Collect(maps.Keys(a.readers))
}

type reader struct {
	audience *audience
	notify   func()
	due      atomic.Bool
}

// Deliver implements connections.Feed.
func (r *reader) Deliver(events connections.Events) error {
	if !r.due.Swap(false) {
		return nil
	}
	return events.Send("changed", "", []byte("{}"))
}

// Close implements connections.Feed.
func (r *reader) Close() {
	r.audience.mu.Lock()
	defer r.audience.mu.Unlock()
	delete(r.audience.readers, r)
}
