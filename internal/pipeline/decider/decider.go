// Package decider is the contract between the pipeline and anything that it runs: a game, a tournament,
// or what moderators did about someone.
package decider

import (
	"time"

	"hellapagos/internal/events"
)

// The names of the kinds, as they stand in subjects.
const (
	Game       = "game"
	Tournament = "tournament"
	Moderation = "moderation"
)

// Kind is one sort of log.
type Kind struct {
	Name   string
	Events events.Catalog
	// New gives the state before any event.
	New func(id string) State
}

// Kinds are the sorts of log that a process runs, by name.
type Kinds map[string]Kind

// Command is a request to decide.
type Command struct {
	// By is the player who sent it, and is empty if the service did.
	By string
	// System says that it came on a subject that no gateway can publish to.
	System bool
	// Body is JSON with a "type". For a game it is a protocol.Order.
	Body []byte
	// Now is the time of the decision. Deadlines run from it. A refusal must not depend on it:
	// a replay judges the same command later, and has to refuse it again.
	Now time.Time
	// Seed mints secret randomness, for a command that creates something.
	Seed func() [32]byte
}

// State is the fold of one log. It survives a JSON round trip, which is how it is snapshotted.
type State interface {
	// Decide gives the events that a command causes, or a *protocol.Refusal. It changes nothing.
	// No events and no error accepts a command that has no effect. After an outage, every state
	// with an alarm gets the system command {"type": "extend", "from", "until"}.
	Decide(command Command) ([]events.Event, error)
	// Evolve applies one event, decided at the given time, in place. It decides nothing.
	Evolve(event events.Event, at time.Time) error
	// Alarm is when the state wants to be woken, or zero. A past time means at once.
	Alarm() time.Time
	// Wake is the body of the system command to send when the alarm rings. It must change the alarm.
	Wake() []byte
	// Finished says that the state needs no memory until someone asks for it again.
	Finished() bool
	// Result is what the results stream keeps of a finished state, or nil for nothing.
	Result() []byte
}
