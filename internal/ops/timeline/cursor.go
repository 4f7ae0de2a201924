// Package timeline tells where a game's time went: as metrics and a trace while it is played, and from
// its log afterwards. Every time in it is the log's own, and it holds only what a spectator could see.
package timeline

import (
	"time"

	"hellapagos/internal/domain"
	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
)

// Phase is one step of a game, or its lobby.
type Phase struct {
	Game               string
	Origin             *protocol.Origin
	Name               protocol.Phase
	Step, Round        int
	OpenedAt, ClosedAt time.Time
	// ClosedBy is empty for a lobby, and for a phase in which the game was aborted.
	ClosedBy events.Closer
	// WaitedFor is the seat whose move closed it, or else the seats that made no move.
	WaitedFor []int
}

// Duration is how long the phase was open.
func (p Phase) Duration() time.Duration { return p.ClosedAt.Sub(p.OpenedAt) }

// What can happen to a phase's clock.
const (
	paused    = "paused"
	resumed   = "resumed"
	prolonged = "prolonged"
	outage    = "outage"
)

// listener is told of things as they end, while the cursor still stands in them.
type listener interface {
	phaseClosed(c *cursor)
	roundEnded(c *cursor, at time.Time)
	gameEnded(c *cursor, ending protocol.Ending, at time.Time)
	clockChanged(c *cursor, how string, at time.Time)
}

// cursor is the periods that are open at one point of a game's log.
type cursor struct {
	createdAt, roundOpenedAt time.Time
	phase                    Phase
	lastMover                int
	wait                     wait
}

func cursorAt(state *domain.State) *cursor {
	return &cursor{createdAt: state.CreatedAt, roundOpenedAt: state.RoundOpenedAt, phase: Phase{
		Game: state.ID, Origin: state.Origin, Name: state.Phase, Step: state.Step, Round: state.Round, OpenedAt: state.PhaseOpenedAt,
	}}
}

func (c *cursor) advance(event events.Event, at time.Time, to listener) {
	switch e := event.(type) {
	case *events.Created:
		c.createdAt, c.phase.Origin, c.phase.Name, c.phase.OpenedAt = at, e.Origin, protocol.PhaseLobby, at
	case *events.Moved:
		c.lastMover = e.Seat
	case *events.PhaseOpened:
		c.phase = Phase{Game: c.phase.Game, Origin: c.phase.Origin, Name: e.Phase, Step: c.phase.Step + 1, Round: c.phase.Round, OpenedAt: at}
	case *events.PhaseClosed:
		c.phase.ClosedBy, c.phase.WaitedFor = e.By, e.Missed
		if e.By == events.ByMove {
			c.phase.WaitedFor = []int{c.lastMover}
		}
		c.closePhase(at, to)
	case *events.Revealed:
		c.endRound(at, to)
		c.phase.Round, c.roundOpenedAt = e.Round, at
	case *events.Ended:
		c.endRound(at, to)
		to.gameEnded(c, e.Ending, at)
	case *events.Paused:
		to.clockChanged(c, paused, at)
	case *events.Resumed:
		to.clockChanged(c, resumed, at)
	case *events.Extended:
		if e.Until.IsZero() {
			to.clockChanged(c, prolonged, at)
		} else {
			to.clockChanged(c, outage, at)
		}
	}
}

func (c *cursor) closePhase(at time.Time, to listener) {
	if c.phase.ClosedAt.IsZero() {
		c.phase.ClosedAt = at
		to.phaseClosed(c)
	}
}

func (c *cursor) endRound(at time.Time, to listener) {
	c.closePhase(at, to)
	if c.phase.Round > 0 {
		to.roundEnded(c, at)
	}
}
