package gateway

import (
	"sync"
	"sync/atomic"
	"time"
)

const (
	// A gateway is crowded while moves come from so many tables in a second.
	crowdedTables = 220
	// A crowded gateway sends moves on at each tick, or sooner once so many wait.
	tickInterval = 64 * time.Millisecond
	movesPerTick = 32
)

// ticks has the moves of a crowd travel together. A move that goes alone wakes a dozen goroutines and
// their threads in turn, which costs more than its work. Moves that go together share that at every hop.
type ticks struct {
	crowdedUntil atomic.Int64

	mu sync.Mutex
	// tables have moved since countedFrom.
	tables      map[string]struct{}
	countedFrom time.Time
	// next is closed at the next tick, and is nil while no move waits.
	next    chan struct{}
	timer   *time.Timer
	waiting int
}

// Crowded says that so many tables are playing that their work is done in ticks.
func (g *Gateway) Crowded() bool { return time.Now().UnixNano() < g.ticks.crowdedUntil.Load() }

// OnTick lengthens a wait, in a crowded gateway, so that it ends at a tick.
func (g *Gateway) OnTick(wait time.Duration) time.Duration {
	if !g.Crowded() {
		return wait
	}
	return time.Until(time.Now().Add(max(wait, 0) + tickInterval).Truncate(tickInterval))
}

// AwaitTick holds a table's command until the next tick, if the gateway is crowded.
func (g *Gateway) AwaitTick(table string) {
	t := &g.ticks
	t.mu.Lock()
	t.count(table, time.Now())
	if !g.Crowded() {
		t.mu.Unlock()
		return
	}
	if t.next == nil {
		t.next, t.timer = make(chan struct{}), time.AfterFunc(g.OnTick(0), t.tick)
	}
	next := t.next
	if t.waiting++; t.waiting == movesPerTick {
		t.timer.Reset(0)
	}
	t.mu.Unlock()
	<-next
}

func (t *ticks) count(table string, now time.Time) {
	if now.Sub(t.countedFrom) > time.Second {
		t.tables, t.countedFrom = make(map[string]struct{}, len(t.tables)), now
	}
	if len(t.tables) < crowdedTables {
		t.tables[table] = struct{}{}
	} else {
		t.crowdedUntil.Store(now.Add(2 * time.Second).UnixNano())
	}
}

func (t *ticks) tick() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.next != nil {
		close(t.next)
	}
	t.next, t.waiting = nil, 0
}
