package timeline

import (
	"fmt"
	"slices"
	"time"

	"hellapagos/internal/domain"
	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
)

// Account is one phase, with what happened in it.
type Account struct {
	Phase
	// Open says that it has not closed. Its ClosedAt is then the time of reading.
	Open bool
	// Moves holds each seat's first move, after which nobody waited for it.
	Moves []Arrival
	Clock []ClockChange
	// Delay is the longest that one of its records took from the command's reaching the bus to the log.
	Delay time.Duration
}

// Arrival is when a seat moved.
type Arrival struct {
	Seat int
	At   time.Time
}

// ClockChange is a pause, a resumption, or time that an organiser or an outage added.
type ClockChange struct {
	How string
	At  time.Time
}

// Read gives an account of each phase in a game's log.
func Read(game string, log []decider.Stored, now time.Time) ([]Account, error) {
	r, c := &reader{}, &cursor{phase: Phase{Game: game}}
	for _, stored := range log {
		record, err := events.Game.DecodeRecord(stored.Data)
		if err != nil {
			return nil, fmt.Errorf("game %s, record %d: %w", game, stored.Seq, err)
		}
		r.current.Delay = max(r.current.Delay, stored.Time.Sub(record.BusTime))
		for _, entry := range record.Entries {
			for _, event := range entry.Events {
				if moved, ok := event.(*events.Moved); ok {
					r.moved(moved.Seat, record.At)
				}
				c.advance(event, record.At, r)
			}
		}
	}
	if c.phase.Name != "" && c.phase.ClosedAt.IsZero() {
		fold, err := domain.Kind.Replay(game, log)
		if err != nil {
			return nil, err
		}
		c.wait = waitOf(fold.State.(*domain.State))
		r.current.Open, c.phase.WaitedFor = true, c.waiting(now).WaitedFor
		c.closePhase(now, r)
	}
	return r.accounts, nil
}

type reader struct {
	accounts []Account
	current  Account
}

func (r *reader) moved(seat int, at time.Time) {
	if !slices.ContainsFunc(r.current.Moves, func(a Arrival) bool { return a.Seat == seat }) {
		r.current.Moves = append(r.current.Moves, Arrival{seat, at})
	}
}

func (r *reader) phaseClosed(c *cursor) {
	r.current.Phase = c.phase
	r.accounts, r.current = append(r.accounts, r.current), Account{}
}

func (r *reader) clockChanged(_ *cursor, how string, at time.Time) {
	r.current.Clock = append(r.current.Clock, ClockChange{how, at})
}

func (*reader) roundEnded(*cursor, time.Time)                 {}
func (*reader) gameEnded(*cursor, protocol.Ending, time.Time) {}
