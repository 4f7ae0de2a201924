// Package reactor does all that follows from an event. It reads each partition's logs, but for games', from a
// lasting checkpoint. For each event that a handler wants it stores a task, and runs that until it succeeds.
//
// A task runs at least once, and tasks run in any order. So a handler looks at the present state, and does what is still due.
package reactor

import (
	"context"
	"encoding/json"
	"time"

	"hellapagos/internal/events"
)

// Cause is an event that a handler is called for.
type Cause[Event any] struct {
	// ID names the event's log, and By the player whose command it came of, if any.
	ID, By string
	Event  Event
	// At is when the event was decided. Position sorts, as text, in the order of its log.
	At       time.Time
	Position string
}

// Handler is one effect of one type of event.
type Handler struct {
	// name is stored in its tasks, and labels its metrics. Handlers of different events may share one.
	name, eventType string
	wants           func(events.Event) bool
	run             func(context.Context, task) error
	unawaited       bool
	// slots is how many of its tasks run at once in a partition.
	slots int
}

const usualSlots = 8

// Concurrent is a handler that runs so many tasks at once in a partition, because each may wait long for something outside.
func (h Handler) Concurrent(tasks int) Handler {
	h.slots = tasks
	return h
}

// Held is a handler whose tasks are only stored, and left to the partition's next owner.
func (h Handler) Held() Handler {
	h.run = func(context.Context, task) error { return LaterError{At: time.Now().Add(time.Hour)} }
	return h
}

// Unawaited is a handler that Settle does not wait for, as it depends on something outside the service.
func (h Handler) Unawaited() Handler {
	h.unawaited = true
	return h
}

// On makes a handler for every event of a type.
func On[Event events.Event](name string, run func(context.Context, Cause[Event]) error) Handler {
	return When(name, func(Event) bool { return true }, run)
}

// When makes a handler for the events of a type that pass a check.
func When[Event events.Event](name string, check func(Event) bool, run func(context.Context, Cause[Event]) error) Handler {
	var example Event
	return Handler{
		name: name, eventType: example.EventType(), slots: usualSlots,
		wants: func(event events.Event) bool {
			wanted, ok := event.(Event)
			return ok && check(wanted)
		},
		run: func(ctx context.Context, t task) error {
			cause := Cause[Event]{ID: t.Log.ID, By: t.By, At: t.At, Position: t.Position}
			if err := json.Unmarshal(t.Event, &cause.Event); err != nil {
				return err
			}
			return run(ctx, cause)
		},
	}
}

// LaterError has a task run again at a time. Until then it counts as neither failed nor due.
type LaterError struct {
	At time.Time
	// OrOnRecord runs it sooner if its log has got another record since the attempt began.
	OrOnRecord bool
}

func (e LaterError) Error() string { return "not before " + e.At.String() }
