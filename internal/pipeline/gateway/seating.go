package gateway

import (
	"context"
	"sync"
	"time"

	"hellapagos/internal/pipeline/bus"
)

const (
	// seatingTime is about twice what it takes to bring one player to their table.
	seatingTime = 500 * time.Microsecond
	// A round's last players have arrived within mostSeatingLag of being called. A few tables are not worth a wait.
	mostSeatingLag, leastSeatingLag = time.Second, 25 * time.Millisecond
)

// seating lets the players of a large round get to their tables before any other news is sent.
type seating struct {
	mu    sync.Mutex
	until time.Time
}

// NoteCalled says that so many of this gateway's readers have just been called to a table.
func (g *Gateway) NoteCalled(readers int) {
	s := &g.seating
	s.mu.Lock()
	defer s.mu.Unlock()
	lag := max(time.Until(s.until), 0) + time.Duration(readers)*seatingTime
	s.until = time.Now().Add(min(lag, mostSeatingLag))
}

// AwaitSeating returns once no crowd is on its way to the tables, or ctx ends.
func (g *Gateway) AwaitSeating(ctx context.Context) {
	s := &g.seating
	for {
		s.mu.Lock()
		lag := time.Until(s.until)
		s.mu.Unlock()
		if lag < leastSeatingLag || !bus.Pause(ctx, lag) {
			return
		}
	}
}
