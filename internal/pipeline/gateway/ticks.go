package gateway

import (
	"sync"
	"sync/atomic"
	"time"

	"hellapagos/internal/pipeline/bus"
)

const (
	// A gateway is crowded while moves come from crowdedTables in a second. With
	// crowdOfStreams open, fewTables do, as when the last games of a large round end.
	crowdedTables, fewTables = 220, 50
	crowdOfStreams           = 5000
	// A crowded gateway sends moves on at each tick, or sooner once so many wait. The beats fall on ticks.
	tickInterval = bus.BeatInterval/3 + 1
	movesPerTick = 40
	// Moves that fill a tick within floodFill queue up by themselves, so none is held until the next beat.
	floodFill = 10 * time.Millisecond
)

// ticks has the moves of a crowd travel together. A move that goes alone wakes a dozen goroutines and
// their threads in turn, which costs more than its work. Moves that go together share that at every hop.
type ticks struct {
	crowdedUntil, floodedUntil atomic.Int64

	mu sync.Mutex
	// tables have moved since countedFrom.
	tables      map[string]struct{}
	countedFrom time.Time
	// next is closed at the next tick, and is nil while no move waits.
	next    chan struct{}
	timer   *time.Timer
	waiting int
	begunAt time.Time
}

// Crowded says that so many tables are playing that their work is done in ticks.
func (g *Gateway) Crowded() bool { return time.Now().UnixNano() < g.ticks.crowdedUntil.Load() }

// OnTick lengthens a wait, in a crowded gateway, so that it ends at a tick.
func (g *Gateway) OnTick(wait time.Duration) time.Duration {
	if !g.Crowded() {
		return wait
	}
	due := time.Now().Add(max(wait, 0))
	sinceTick := due.Sub(due.Truncate(bus.BeatInterval)) % tickInterval
	return time.Until(due.Add(tickInterval - sinceTick))
}

// AwaitTick holds a table's command until the next tick, if the gateway is crowded.
func (g *Gateway) AwaitTick() {
	t, now := &g.ticks, time.Now()
	if !g.Crowded() || now.UnixNano() < t.floodedUntil.Load() {
		return
	}
	t.mu.Lock()
	if t.next == nil {
		t.next, t.begunAt, t.timer = make(chan struct{}), now, time.AfterFunc(g.OnTick(0), t.tick)
	}
	next := t.next
	if t.waiting++; t.waiting == movesPerTick {
		t.timer.Stop()
		t.release()
		if now.Sub(t.begunAt) < floodFill {
			t.floodedUntil.Store(now.Add(bus.BeatInterval).UnixNano())
		}
	}
	t.mu.Unlock()
	<-next
}

func (t *ticks) count(table string, now time.Time, streams int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if now.Sub(t.countedFrom) > time.Second {
		t.tables, t.countedFrom = make(map[string]struct{}, len(t.tables)), now
	}
	if len(t.tables) < fewTables || len(t.tables) < crowdedTables && streams < crowdOfStreams {
		t.tables[table] = struct{}{}
	} else {
		t.crowdedUntil.Store(now.Add(2 * time.Second).UnixNano())
	}
}

func (t *ticks) tick() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.release()
}

func (t *ticks) release() {
	if t.next != nil {
		close(t.next)
	}
	t.next, t.waiting = nil, 0
}
