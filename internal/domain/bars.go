package domain

import (
	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
)

func (s *State) bars(player string) bool {
	seat, seated := s.SeatOf(player)
	return seated && s.Seats[seat].Barred != ""
}

// SeatSeenBy is SeatOf for what a player may see. Someone who is barred sees what a spectator does.
func (s *State) SeatSeenBy(player string) (int, bool) {
	seat, seated := s.SeatOf(player)
	return seat, seated && s.Seats[seat].Barred == ""
}

func (s *State) setBars(request *Request) ([]events.Event, error) {
	if !s.Playing() {
		return nil, nil
	}
	d := s.draft(request.Now)
	d.bar(request.Bars)
	return d.events, nil
}

func (d *draft) bar(bars map[string]protocol.Bar) {
	for seat := range d.Seats {
		bar := bars[d.Seats[seat].Player]
		if bar != d.Seats[seat].Barred {
			d.emit(&events.Barred{Seat: seat, Bar: bar})
		}
		if bar == protocol.BarOut && !d.Seats[seat].Away {
			d.emit(&events.WentAway{Seat: seat})
		}
	}
	if !d.Paused() {
		d.closeIfReady(events.ByAbsence)
	}
}
