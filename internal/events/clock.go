package events

import (
	"time"

	"hellapagos/internal/protocol"
)

// PhaseOpened begins the next step.
type PhaseOpened struct {
	Phase    protocol.Phase `json:"phase"`
	Deadline time.Time      `json:"deadline"`
}

// Closer is what closed a phase.
type Closer string

// What can close a phase. ByAbsence means that nobody was left to wait for, though no move came.
const (
	ByMove     Closer = "move"
	ByDeadline Closer = "deadline"
	ByAbsence  Closer = "absence"
)

// PhaseClosed ends the moving. The phase's outcomes follow it.
type PhaseClosed struct {
	By Closer `json:"by"`
	// Missed lists the living seats that made no move.
	Missed []int `json:"missed,omitempty"`
}

// Paused stops the clock.
type Paused struct {
	// System says that the service did it, so the host cannot undo it.
	System bool `json:"system,omitempty"`
}

// Resumed starts the clock again.
type Resumed struct {
	Deadline time.Time `json:"deadline"`
}

// Extended moves the open phase's deadline.
type Extended struct {
	Deadline time.Time `json:"deadline"`
	// Until is the end of the outage that it makes up for. It is zero if an organiser added time.
	Until time.Time `json:"until,omitzero"`
}

// WentAway means that nobody waits for a seat any more.
type WentAway struct {
	Seat int `json:"seat"`
}

// Returned brings a seat back and clears its misses.
type Returned struct {
	Seat int `json:"seat"`
}

// Reseated hands an away seat to another player ID, and the host's role with it if it had that.
type Reseated struct {
	Seat   int    `json:"seat"`
	Player string `json:"player"`
}

// Barred shuts a seat's player out of it, or lets them back in if Bar is empty.
type Barred struct {
	Seat int          `json:"seat"`
	Bar  protocol.Bar `json:"bar,omitempty"`
}

// EventType implements Event.
func (*Barred) EventType() string { return "barred" }
