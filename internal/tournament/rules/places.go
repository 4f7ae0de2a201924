package rules

import (
	"time"

	"hellapagos/internal/protocol"
)

// reviewPlaces has the tournament's next step look at who should hold its qualifiers' places.
func (s *State) reviewPlaces() {
	s.PlacesStale = s.PlacesStale || len(s.Rankings) > 0 && s.Status == protocol.TournamentOpen
}

// placesAreDue is never true after the start, when the places stay as they are.
func (s *State) placesAreDue() bool { return s.PlacesStale && s.Status == protocol.TournamentOpen }

// givePlaces takes one step towards each qualifier's places being held by its best who may take them.
// Places are taken away first, as that makes room, and frees their holders for another qualifier's.
func (s *State) givePlaces() (caused facts) {
	deserved := map[string]string{}
	for _, ranking := range s.Rankings {
		for _, player := range s.bestOf(ranking, deserved) {
			deserved[player] = ranking.Qualifier
		}
	}
	for i := range s.Entrants {
		if e := &s.Entrants[i]; e.Qualifier != "" && deserved[e.Player] != e.Qualifier {
			caused = append(caused, &PlaceLost{Entrant: i + 1})
		}
	}
	if len(caused) > 0 {
		return caused
	}
	room := min(s.Plan.MaxEntrants-s.Census.Placed, MaxEntrants-len(s.Entrants))
	for _, ranking := range s.Rankings {
		invited := &Invited{Qualifier: ranking.Qualifier}
		for _, player := range ranking.Players {
			if deserved[player] == ranking.Qualifier && s.QualifierOf(player) == "" && s.roomFor(player) <= room {
				invited.Players = append(invited.Players, player)
				room -= s.roomFor(player)
			}
		}
		if len(invited.Players) > 0 {
			caused = append(caused, invited)
		}
	}
	return append(caused, &PlacesSettled{})
}

// bestOf gives those who deserve a qualifier's places, of those whom no earlier qualifier has taken.
func (s *State) bestOf(ranking Ranking, taken map[string]string) (best []string) {
	top := s.TopOf(ranking.Qualifier)
	for _, player := range ranking.Players {
		if len(best) < top && taken[player] == "" && s.mayHoldPlace(player, ranking.Qualifier) {
			best = append(best, player)
		}
	}
	return best
}

// mayHoldPlace is false for someone who is in by another way, has declined, or is shut out.
func (s *State) mayHoldPlace(player, qualifier string) bool {
	if sanction := s.Moderation[player]; sanction.Banned || sanction.Erased || s.checkProgram(player) != nil {
		return false
	}
	e := s.Entrant(s.NumberOf(player))
	if e == nil || e.Out == protocol.EntrantPending || e.Out == protocol.EntrantReplaced {
		return true
	}
	return e.Out == "" && e.Qualifier == qualifier
}

// QualifierOf is the qualifier whose place a player holds, or "".
func (s *State) QualifierOf(player string) string {
	if e := s.Entrant(s.NumberOf(player)); e != nil {
		return e.Qualifier
	}
	return ""
}

// PlaceLost takes a qualifier's place from an entrant. One who was not out already is replaced.
type PlaceLost struct {
	Entrant int `json:"entrant"`
}

func (*PlaceLost) EventType() string { return "place_lost" }

func (e *PlaceLost) apply(s *State, _ time.Time) {
	s.change(e.Entrant, func(entrant *Entrant) {
		entrant.Qualifier, entrant.PlaceLost = "", true
		if entrant.Out == "" {
			entrant.Out, entrant.Unlisted = protocol.EntrantReplaced, true
		}
	})
}

// PlacesSettled says that each place is with whoever should hold it.
type PlacesSettled struct{}

func (*PlacesSettled) EventType() string { return "places_settled" }

func (*PlacesSettled) apply(s *State, _ time.Time) { s.PlacesStale = false }
