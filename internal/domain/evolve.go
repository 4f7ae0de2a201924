package domain

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"hellapagos/internal/domain/deal"
	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
)

// Evolve implements decider.State.
func (s *State) Evolve(event events.Event, at time.Time) error {
	if _, first := event.(*events.Created); first != (s.Phase == "") || s.Finished() {
		return fmt.Errorf("a %s event is out of place", event.EventType())
	}
	s.journalBefore(event)
	if err := s.apply(event, at.UTC()); err != nil {
		return err
	}
	s.tell(event)
	s.journalAfter(event)
	return nil
}

// apply is the part of Evolve that decisions depend on.
func (s *State) apply(event events.Event, at time.Time) error {
	s.ActiveAt = at
	if configured, ok := event.(*events.Configured); ok && configured.RulesVersion > ruleset.Newest() {
		return fmt.Errorf("%w: version %d of the rules", events.ErrNewerFormat, configured.RulesVersion)
	}
	if created, first := event.(*events.Created); first {
		return s.applyCreated(created, at)
	}
	if s.applyRound(event) || s.applyLosses(event) || s.applyClock(event, at) || s.applyPresence(event) || s.applyLobby(event, at) || s.applyHost(event) {
		s.dropLapsedClaim()
		return nil
	}
	return fmt.Errorf("a game has no %s event", event.EventType())
}

func (s *State) applyCreated(e *events.Created, at time.Time) error {
	if ruleset.ByVersion(e.RulesVersion) == nil {
		return fmt.Errorf("%w: version %d of the rules", events.ErrNewerFormat, e.RulesVersion)
	}
	if _, err := deal.ParseSeed(e.Seed); err != nil {
		return errors.New("a created event has no seed")
	}
	s.RulesVersion, s.Seed, s.Settings, s.Origin, s.Invited = e.RulesVersion, e.Seed, e.Settings, e.Origin, e.Invited
	s.Creator, s.HostPlayer = e.Host, e.Host
	s.Phase, s.CreatedAt, s.PhaseOpenedAt = protocol.PhaseLobby, at, at
	return nil
}

func (s *State) applyLobby(event events.Event, at time.Time) bool {
	switch e := event.(type) {
	case *events.Joined:
		s.Seats = append(s.Seats, Seat{Player: e.Player, Bot: e.Bot, Status: protocol.Alive, ChatFrom: s.MadePublicAt})
		s.Entropy = append(slices.Clip(s.Entropy), e.Entropy)
	case *events.Rejoined:
		place, _ := s.SeatOf(e.Player)
		s.Entropy = slices.Clone(s.Entropy)
		s.Entropy[place] = e.Entropy
	case *events.Departed:
		place, _ := s.SeatOf(e.Player)
		if e.Removed && s.Seats[place].Bot == "" {
			s.Removed = append(slices.Clip(s.Removed), e.Player)
		}
		s.Seats, s.Entropy, s.HostPlayer = without(s.Seats, place), without(s.Entropy, place), e.Host
	case *events.Configured:
		if e.Settings.Public && !s.Settings.Public {
			s.MadePublicAt = at
		}
		s.Settings, s.RulesVersion = e.Settings, cmp.Or(e.RulesVersion, s.RulesVersion)
	case *events.Started:
		joined := slices.Clone(s.Seats)
		for i, place := range e.Seating {
			seat := joined[place]
			seat.Character, seat.Life, seat.Water, seat.Food = e.Characters[i], e.Rules.Life, e.Rules.Water, e.Rules.Food
			seat.Water += s.Ability(&seat).WaterChange(seat.Water)
			s.Seats[i] = seat
		}
		s.Rules, s.Hidden = e.Rules, e.Hidden
	default:
		return false
	}
	return true
}

func (s *State) applyClock(event events.Event, at time.Time) bool {
	switch e := event.(type) {
	case *events.PhaseOpened:
		s.enter(e.Phase, at)
		s.Deadline, s.RunningSince = e.Deadline, at
		if e.Phase == protocol.PhaseChoose {
			s.RoundOpenedAt = at
		}
	case *events.PhaseClosed:
		for _, seat := range e.Missed {
			s.Seats[seat].Misses++
		}
	case *events.Paused:
		if !s.Paused() {
			s.PausedAt = at
		}
		s.PausedBySystem = e.System
	case *events.Resumed:
		s.Deadline, s.RunningSince, s.PausedAt, s.PausedBySystem = e.Deadline, at, time.Time{}, false
	case *events.Extended:
		s.Deadline, s.RunningSince = e.Deadline, later(s.RunningSince, e.Until)
	case *events.Ended:
		s.enter(protocol.PhaseOver, at)
		s.Ending, s.Deadline, s.PausedAt, s.PausedBySystem = e.Ending, time.Time{}, time.Time{}, false
		s.setStatus(protocol.Left, s.Living()...)
		s.setStatus(protocol.Boarded, e.Winners...)
	default:
		return false
	}
	return true
}

func (s *State) enter(phase protocol.Phase, at time.Time) {
	s.Phase, s.PhaseOpenedAt = phase, at
	s.Step++
	for i := range s.Seats {
		s.Seats[i].Move = nil
	}
}

func (s *State) applyPresence(event events.Event) bool {
	switch e := event.(type) {
	case *events.WentAway:
		s.Seats[e.Seat].Away = true
	case *events.Returned:
		s.bringBack(&s.Seats[e.Seat])
	case *events.Reseated:
		seat := &s.Seats[e.Seat]
		if seat.Player == s.HostPlayer {
			s.HostPlayer = e.Player
		}
		seat.Player, seat.Barred = e.Player, ""
		seat.Reclaimed++
	case *events.Barred:
		s.Seats[e.Seat].Barred = e.Bar
	default:
		return false
	}
	return true
}

func (s *State) bringBack(seat *Seat) {
	seat.Away, seat.Misses = false, 0
	if seat.Alive() && seat.Bot == "" {
		s.DesertedRounds = 0
	}
}
