package domain

import (
	"time"

	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
)

const (
	// idleLimit ends an idle lobby, and a host's pause.
	idleLimit = 24 * time.Hour
	// grace is the time that players get to come back after an outage or a pause.
	grace = 10 * time.Second
	// arrivalTime is added to a tournament game's first phase, in which its players are still being told
	// of their table. It at most doubles the phase.
	arrivalTime = 8 * time.Second
)

// Paused says whether the clock stands still. Moves are taken all the same.
func (s *State) Paused() bool { return !s.PausedAt.IsZero() }

// Alarm implements decider.State.
func (s *State) Alarm() time.Time {
	switch {
	case s.HostClaim != nil:
		return s.HostClaim.Due
	case s.Phase == protocol.PhaseLobby:
		return s.ActiveAt.Add(idleLimit)
	case !s.Playing() || s.PausedBySystem:
		return time.Time{}
	case s.Paused():
		return s.ActiveAt.Add(idleLimit)
	}
	return s.Deadline
}

// Wake implements decider.State.
func (s *State) Wake() []byte { return encode(s.TimeOut()) }

// TimeOut is the order for when the alarm rings.
func (s *State) TimeOut() protocol.Order {
	return protocol.Order{Command: protocol.Command{Type: protocol.TimeOut, Step: new(s.Step)}, Deadline: s.Alarm()}
}

func (s *State) timeOut(request *Request) ([]events.Event, error) {
	alarm := s.Alarm()
	switch {
	case request.Step == nil || *request.Step != s.Step || alarm.IsZero() || !alarm.Equal(request.Deadline):
		return nil, protocol.Refuse(protocol.StaleStep, "the time-out is void: its step or deadline has changed")
	case s.HostClaim != nil:
		return only(&events.HostPassed{Player: s.HostClaim.Player})
	case s.Phase == protocol.PhaseLobby:
		return only(&events.Ended{Ending: protocol.Abandoned})
	case s.Paused():
		d := s.draft(request.Now)
		d.emit(s.resumption(request.Now))
		// Those who were waited for may have been barred meanwhile.
		d.closeIfReady(events.ByAbsence)
		return d.events, nil
	}
	d := s.draft(request.Now)
	d.close(events.ByDeadline)
	d.closeIfReady(events.ByAbsence)
	return d.events, nil
}

func (d *draft) open(phase protocol.Phase) {
	allowed := d.Timer(phase)
	if d.Step == 0 && d.Origin != nil && d.Origin.Kind == protocol.OriginTournament {
		allowed += min(allowed, arrivalTime)
	}
	d.emit(&events.PhaseOpened{Phase: phase, Deadline: deadline(d.now, allowed)})
}

// Timer is how long a phase lasts at this table.
func (s *State) Timer(phase protocol.Phase) time.Duration {
	seconds := s.Settings.Timers.Choose
	switch phase {
	case protocol.PhaseVote:
		seconds = s.Settings.Timers.Vote
	case protocol.PhaseBoard:
		seconds = s.Settings.Timers.Board
	default:
	}
	return time.Duration(*seconds) * time.Second
}

// extend gives the open phase back the time that the service was down.
func (s *State) extend(request *Request) ([]events.Event, error) {
	if s.HostClaim != nil {
		return s.extendClaim(request)
	}
	gap := request.Until.Sub(later(request.From, s.RunningSince))
	if !s.Playing() || s.Paused() || gap <= 0 {
		return nil, nil
	}
	return only(&events.Extended{Deadline: deadline(s.Deadline, gap+grace), Until: request.Until.UTC()})
}

func (s *State) prolong(request *Request) ([]events.Event, error) {
	if err := checkRange("seconds", &request.Seconds, 1, maxTimerSeconds); err != nil || !s.Playing() {
		return nil, err
	}
	return only(&events.Extended{Deadline: deadline(s.Deadline, time.Duration(request.Seconds)*time.Second)})
}

func (s *State) pause(request *Request) ([]events.Event, error) {
	if err := s.checkClockKeeper(request); err != nil {
		return nil, err
	}
	if !s.Playing() || s.Paused() && s.PausedBySystem == request.System {
		return nil, nil
	}
	return only(&events.Paused{System: request.System})
}

func (s *State) resume(request *Request) ([]events.Event, error) {
	if err := s.checkClockKeeper(request); err != nil || !s.Paused() {
		return nil, err
	}
	return only(s.resumption(request.Now))
}

// resumption gives back the time that was left, and at least a moment to move in.
func (s *State) resumption(now time.Time) *events.Resumed {
	left := s.Deadline.Sub(later(s.PausedAt, s.PhaseOpenedAt))
	return &events.Resumed{Deadline: deadline(now, max(left, min(grace, s.Timer(s.Phase))))}
}

func (s *State) checkClockKeeper(request *Request) error {
	if request.System {
		return nil
	}
	switch err := s.checkHost(request); {
	case err != nil:
		return err
	case s.Settings.Public:
		return protocol.Because("public_pause").Refuse(protocol.Forbidden, "only a private table can be paused")
	case s.PausedBySystem:
		return protocol.Because("paused_by_service").Refuse(protocol.Forbidden, "the service has paused this table")
	case !s.Playing():
		return illegal("no clock is running")
	}
	return nil
}

func deadline(from time.Time, after time.Duration) time.Time {
	return from.Add(after).UTC().Truncate(time.Millisecond)
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// FirstPhaseTime is how long the players of a tournament's table have for their first move.
func FirstPhaseTime(settings protocol.Settings) time.Duration {
	allowed := (&State{Settings: withDefaults(settings)}).Timer(protocol.PhaseChoose)
	return allowed + min(allowed, arrivalTime)
}
