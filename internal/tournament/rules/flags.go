package rules

import (
	"iter"
	"slices"
	"time"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/ballots"
)

// flags are signs that entrants act together. Their only effect is a cost in the seating.
var flags = topic{events: facts{&NetworkNoted{}, &BallotsWeighed{}, &PairFlagged{}, &PairCleared{}}}

// Network is where some entrants joined from. Its Tag is random: nothing in the log leads to an address.
type Network struct {
	Tag string `json:"t"`
	// Entries counts its entrants but those who withdrew. Someone who was disqualified makes no room.
	Entries int `json:"e"`
}

// RaisesFlags says whether the tournament's ruleset has any use for networks and ballots.
func (s *State) RaisesFlags() bool { return s.ruleset().flagAt > 0 }

// HasTag says that a network's or an account's tag is in the log.
func (s *State) HasTag(tag string) bool { return s.byNetwork[tag] != 0 || s.Providers[tag] != "" }

func (s *State) checkNetwork(network int) error {
	if most := s.Plan.Conditions.MaxPerNetwork; most > 0 && network != 0 && s.Networks[network-1].Entries >= most {
		return protocol.RefuseEntry("max_per_network",
			"this tournament takes %d from one network, and yours has that many; ask an organiser for a personal link", most)
	}
	return nil
}

func (s *State) noteNetwork(entrant int, r request) facts {
	if r.Network == "" || !s.RaisesFlags() {
		return nil
	}
	return facts{&NetworkNoted{Entrant: entrant, Tag: r.Network}}
}

// weighBallots keeps a game's tallies. It flags each pair whose games now add up to enough, and clears each whose no longer do.
func (s *State) weighBallots(index int, score GameScore) facts {
	table := &s.Tables[index]
	if !s.RaisesFlags() || !score.Ballots.Fits(len(table.Entrants)) || len(score.Seated) != len(table.Entrants) {
		return nil
	}
	seats := make([]int, len(table.Entrants))
	for seat, player := range score.Seated {
		position := s.positionOf(table, player)
		if position < 0 {
			return nil
		}
		seats[position] = seat
	}
	tallies := score.Ballots.Reorder(seats)
	caused := facts{&BallotsWeighed{Place: score.Place, Ballots: tallies}}
	for i, a := range table.Entrants {
		for j, b := range table.Entrants[:i] {
			sum := int(tallies.Pair(i, j).Score)
			for _, tally := range s.SharedGames(a, b) {
				sum += int(tally.Score)
			}
			pair, flagged := [2]int{min(a, b), max(a, b)}, slices.Contains(s.Entrant(a).Partners, b)
			suspect := sum >= s.ruleset().flagAt && s.Entrant(a).Bot == "" && s.Entrant(b).Bot == ""
			switch {
			case suspect && !flagged:
				caused = append(caused, &PairFlagged{Entrants: pair})
			case flagged && !suspect:
				caused = append(caused, &PairCleared{Entrants: pair})
			}
		}
	}
	return caused
}

// SharedGames gives the tally of each table at which two entrants' ballots were weighed.
func (s *State) SharedGames(a, b int) iter.Seq2[Place, ballots.Tally] {
	return func(yield func(Place, ballots.Tally) bool) {
		for _, index := range s.Entrant(a).Tables {
			table := &s.Tables[index]
			other := slices.Index(table.Entrants, b)
			if other < 0 || table.Ballots == nil {
				continue
			}
			if !yield(s.PlaceOf(int(index)), table.Ballots.Pair(slices.Index(table.Entrants, a), other)) {
				return
			}
		}
	}
}

// NetworkNoted says which network an entrant joined from, or claimed their link from.
type NetworkNoted struct {
	Entrant int    `json:"entrant"`
	Tag     string `json:"tag"`
}

func (*NetworkNoted) EventType() string { return "network_noted" }

func (e *NetworkNoted) apply(s *State, _ time.Time) {
	if s.byNetwork[e.Tag] == 0 {
		s.Networks = append(s.Networks, Network{Tag: e.Tag})
		s.byNetwork[e.Tag] = len(s.Networks)
	}
	s.change(e.Entrant, func(entrant *Entrant) { entrant.Network = s.byNetwork[e.Tag] })
}

// BallotsWeighed holds a finished table's tallies, by the positions of its entrants.
type BallotsWeighed struct {
	Place
	Ballots ballots.Table `json:"ballots"`
}

func (*BallotsWeighed) EventType() string { return "ballots_weighed" }

func (e *BallotsWeighed) apply(s *State, _ time.Time) {
	index, _ := s.IndexOf(e.Place)
	s.Tables[index].Ballots = e.Ballots
}

// PairFlagged says that two entrants' ballots favour each other.
type PairFlagged struct {
	Entrants [2]int `json:"entrants"`
}

func (*PairFlagged) EventType() string { return "pair_flagged" }

func (e *PairFlagged) apply(s *State, _ time.Time) {
	a, b := s.Entrant(e.Entrants[0]), s.Entrant(e.Entrants[1])
	a.Partners, b.Partners = append(a.Partners, e.Entrants[1]), append(b.Partners, e.Entrants[0])
	s.Pairs = append(s.Pairs, e.Entrants)
}

// PairCleared takes a flag back, as a later game speaks against it.
type PairCleared struct {
	Entrants [2]int `json:"entrants"`
}

func (*PairCleared) EventType() string { return "pair_cleared" }

func (e *PairCleared) apply(s *State, _ time.Time) {
	a, b := s.Entrant(e.Entrants[0]), s.Entrant(e.Entrants[1])
	a.Partners, b.Partners = without(a.Partners, e.Entrants[1]), without(b.Partners, e.Entrants[0])
	s.Pairs = without(s.Pairs, e.Entrants)
}

// without makes a copy, as readers may hold the list.
func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(other T) bool { return other == item })
}
