package domain

import (
	"slices"
	"time"

	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
)

const (
	// claimWait is how long a host has to show up once their role is claimed.
	claimWait = 60 * time.Second
	// reconnectWait is the least that is left of that wait after an outage.
	reconnectWait = 2 * grace
)

// claimHost starts the wait. A claim that is already waiting stands.
func (s *State) claimHost(request *Request) ([]events.Event, error) {
	seat, err := s.seatOfSender(request)
	switch {
	case err != nil:
		return nil, err
	case s.HostPlayer == "" || s.Seats[seat].Bot != "":
		return nil, protocol.Refuse(protocol.Forbidden, "only a person at a table with a host can claim that role")
	case s.Phase != protocol.PhaseLobby && !s.Paused():
		return nil, protocol.Because("claim_while_running").Refuse(protocol.IllegalMove, "the host's role can be claimed only in a lobby or a paused game")
	case request.By == s.HostPlayer || s.HostClaim != nil:
		return nil, nil
	}
	return only(&events.HostClaimed{Player: request.By, Due: deadline(request.Now, claimWait)})
}

// extendClaim leaves the host time to connect again after an outage.
func (s *State) extendClaim(request *Request) ([]events.Event, error) {
	due := deadline(request.Until, reconnectWait)
	if !due.After(s.HostClaim.Due) {
		return nil, nil
	}
	return only(&events.HostClaimed{Player: s.HostClaim.Player, Due: due})
}

// keepHost is the service's word that Player is connected, or has sent something that no log holds, such as chat.
func (s *State) keepHost(request *Request) ([]events.Event, error) {
	if s.HostClaim == nil || request.Player != s.HostPlayer {
		return nil, nil
	}
	return only(&events.HostKept{})
}

// passHost takes the role from Player, who is erased or banned. It goes to whoever has claimed it, or else to the
// first person who is not away, or else to the first person: in a lobby, that is who joined earliest.
func (s *State) passHost(request *Request) ([]events.Event, error) {
	if s.Finished() || s.HostPlayer == "" || request.Player != s.HostPlayer {
		return nil, nil
	}
	if s.HostClaim != nil {
		return only(&events.HostPassed{Player: s.HostClaim.Player})
	}
	people := s.peopleOtherThan(s.HostPlayer)
	if len(people) == 0 {
		return nil, nil
	}
	present := slices.IndexFunc(people, func(seat Seat) bool { return !seat.Away })
	return only(&events.HostPassed{Player: people[max(present, 0)].Player})
}

func (s *State) peopleOtherThan(player string) []Seat {
	return slices.DeleteFunc(slices.Clone(s.Seats), func(seat Seat) bool { return seat.Bot != "" || seat.Player == player })
}

func (s *State) applyHost(event events.Event) bool {
	switch e := event.(type) {
	case *events.HostClaimed:
		s.HostClaim = &protocol.HostClaim{Player: e.Player, Due: e.Due}
	case *events.HostKept:
		s.HostClaim = nil
	case *events.HostPassed:
		s.HostPlayer, s.HostClaim = e.Player, nil
	default:
		return false
	}
	return true
}

// dropLapsedClaim ends a claim once the clock runs or the table is over, or the claimant has gone.
func (s *State) dropLapsedClaim() {
	if s.HostClaim == nil {
		return
	}
	_, seated := s.SeatOf(s.HostClaim.Player)
	if !seated || s.Phase != protocol.PhaseLobby && !s.Paused() {
		s.HostClaim = nil
	}
}
