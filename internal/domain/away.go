package domain

import (
	"slices"
	"time"

	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
)

const (
	missesUntilAway = 2
	// patientRounds is how many whole rounds run to their deadlines once all living people are away.
	patientRounds = 2
	nobody        = -1
)

func (s *State) waitsForOtherThan(except int) bool {
	for seat := range s.Seats {
		if seat != except && s.Awaits(seat) && !s.Seats[seat].Away {
			return true
		}
	}
	return false
}

// deserted says that people who could come back still live, and all of them are away.
func (s *State) deserted() bool {
	people := false
	for i := range s.Seats {
		if seat := &s.Seats[i]; seat.Alive() && seat.Bot == "" && seat.Barred != protocol.BarOut {
			if !seat.Away {
				return false
			}
			people = true
		}
	}
	return people
}

func (s *State) ready() bool {
	patient := s.deserted() && s.DesertedRounds <= patientRounds
	return s.Playing() && !patient && !s.waitsForOtherThan(nobody)
}

// closeIfReady closes the open phase if nobody is waited for, and so on with each that follows it.
func (d *draft) closeIfReady(by events.Closer) {
	for ; d.ready(); by = events.ByAbsence {
		d.close(by)
	}
}

func (d *draft) close(by events.Closer) {
	missed := slices.DeleteFunc(d.Living(), func(seat int) bool { return !d.Awaits(seat) })
	d.emit(&events.PhaseClosed{By: by, Missed: missed})
	for _, seat := range missed {
		if !d.Seats[seat].Away && d.Seats[seat].Misses >= missesUntilAway {
			d.emit(&events.WentAway{Seat: seat})
		}
	}
	d.resolve()
}

func (s *State) goAway(seat int, now time.Time) []events.Event {
	d := s.draft(now)
	if !s.Seats[seat].Away {
		d.emit(&events.WentAway{Seat: seat})
	}
	// Nobody else could end the pause of a host who has gone.
	if s.Paused() && !s.PausedBySystem && s.Seats[seat].Player == s.HostPlayer {
		d.emit(s.resumption(now))
	}
	d.closeIfReady(events.ByAbsence)
	return d.events
}

func (s *State) comeBack(seat int, now time.Time) []events.Event {
	if !s.Seats[seat].Away && s.Seats[seat].Misses == 0 {
		return nil
	}
	d := s.draft(now)
	d.emit(&events.Returned{Seat: seat})
	d.closeIfReady(events.ByAbsence)
	return d.events
}

// reseat gives a seat to its player's new identity. A host may hand over only a seat that is away. At a
// tournament's table an organiser has vouched for the new device, so the old one loses the seat at once.
func (s *State) reseat(request *Request) ([]events.Event, error) {
	seat, seated := s.SeatOf(request.Replaces)
	_, twice := s.SeatOf(request.Player)
	vouched := s.Origin != nil && s.Origin.Kind == protocol.OriginTournament
	switch {
	case request.Player == "":
		return nil, protocol.Refuse(protocol.Malformed, "reseat needs a player")
	case twice:
		return nil, protocol.Because("seated_already").Refuse(protocol.Conflict, "you have a seat at this table already")
	case !s.Playing() || !seated || s.Seats[seat].Bot != "" || !s.Seats[seat].Away && !vouched:
		return nil, protocol.Because("seat_not_away").Refuse(protocol.Conflict, "only the seat of a person who is away can be handed over")
	}
	for _, namesake := range request.Namesakes {
		if other, seated := s.SeatOf(namesake); seated && other != seat {
			return nil, protocol.Refuse(protocol.NameTaken, "someone at this table has a name like yours")
		}
	}
	return append([]events.Event{&events.Reseated{Seat: seat, Player: request.Player}}, s.comeBack(seat, request.Now)...), nil
}
