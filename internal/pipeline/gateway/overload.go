package gateway

import (
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"hellapagos/internal/pipeline/problem"
	"hellapagos/internal/protocol"
)

const (
	// The service is overloaded when, of a second's moves, over half and at least fewestSlowMoves took slowMove.
	slowMove        = 250 * time.Millisecond
	fewestSlowMoves = 20
	// overloadLasts outlasts the queues that an overload leaves.
	overloadLasts = 3 * time.Second
	// Those who are turned away come back spread over this long, after overloadLasts.
	overloadSpread = 10 * time.Second
)

// load judges by the players' moves whether there is time for anyone else.
type load struct {
	overloadedUntil atomic.Int64

	mu          sync.Mutex
	since       time.Time
	moves, slow int
}

// NoteMove tells the gateway how long a player's command for a table took to be stored.
func (g *Gateway) NoteMove(table string, took time.Duration) {
	l, now := &g.load, time.Now()
	g.ticks.count(table, now, g.connections.Total())
	l.mu.Lock()
	defer l.mu.Unlock()
	if now.Sub(l.since) > time.Second {
		l.since, l.moves, l.slow = now, 0, 0
	}
	l.moves++
	if took >= slowMove {
		l.slow++
	}
	if l.slow >= fewestSlowMoves && 2*l.slow > l.moves {
		l.overloadedUntil.Store(now.Add(overloadLasts).UnixNano())
	}
}

// Overloaded says that moves are slow, so that whatever else can wait should. --rate-limit=false turns it off.
func (g *Gateway) Overloaded() bool {
	return g.config.RateLimit && time.Now().UnixNano() < g.load.overloadedUntil.Load()
}

// AdmitNewcomer refuses, while the gateway is overloaded, a request that no running game needs.
func (g *Gateway) AdmitNewcomer() error {
	if !g.Overloaded() {
		return nil
	}
	refusal := protocol.Refuse(protocol.Unavailable, "the server is at its capacity, and serves running games first; try again soon")
	return problem.Later(refusal, overloadLasts+rand.N(overloadSpread))
}
