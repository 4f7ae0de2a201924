package domain

import (
	"fmt"
	"time"

	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/decider"
)

// Place says where in a game an event stands.
type Place struct {
	// Version is the game's version once the event's command is applied.
	Version int
	At      time.Time
}

// Visitor is shown an event, with the state as it was just before.
type Visitor func(before *State, event events.Event, place Place)

// Walk folds a game's log, and shows each event to visit on the way.
func Walk(id string, log []decider.Stored, visit Visitor) (state *State, err error) {
	defer decider.Contain(&err)
	state = New(id)
	var place Place
	for prior, stored := range log {
		record, err := events.Game.DecodeRecord(stored.Data)
		if err == nil && record.Prior != prior {
			err = decider.ErrOutOfPlace
		}
		place.At = record.At
		for i := 0; err == nil && i < len(record.Entries); i++ {
			err = state.walkEntry(record.Entries[i], &place, visit)
		}
		if err != nil {
			return nil, fmt.Errorf("game %s, record %d: %w", id, stored.Seq, err)
		}
	}
	return state, nil
}

func (s *State) walkEntry(entry events.Entry, place *Place, visit Visitor) error {
	if len(entry.Events) > 0 {
		place.Version++
	}
	for _, event := range entry.Events {
		visit(s, event, *place)
		if err := s.Evolve(event, place.At); err != nil {
			return err
		}
	}
	return nil
}
