package rules

import (
	"slices"
	"time"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/ballots"
)

// Place names a table. Both numbers count from 1.
type Place struct {
	Round int `json:"round"`
	Table int `json:"table"`
}

// Seats is a set of a table's entrants, by their positions in Table.Entrants.
type Seats uint16

// Has says whether the position is in the set.
func (s Seats) Has(position int) bool { return s>>position&1 == 1 }

// Table is one game of a tournament. Its JSON names are short because a snapshot holds many.
type Table struct {
	Round    int                  `json:"r"`
	Entrants []int                `json:"e"`
	Status   protocol.TableStatus `json:"s"`
	// Ending is empty until the game itself has ended.
	Ending protocol.Ending `json:"g,omitempty"`
	Won    Seats           `json:"w,omitempty"`
	Absent Seats           `json:"a,omitempty"`
	// Ballots tallies how each pair of its entrants voted.
	Ballots ballots.Table `json:"b,omitempty"`
	// SeatedAt and CountedAt are Unix milliseconds.
	SeatedAt  int64 `json:"t"`
	CountedAt int64 `json:"c,omitempty"`
}

// Counts says whether the table's result is part of the standings.
func (t *Table) Counts() bool {
	return t.Status == protocol.TableCounted || t.Status == protocol.TableCorrected
}

// RoundTables gives the range of indexes into Tables that a round has.
func (s *State) RoundTables(round int) (from, to int) {
	switch {
	case round < 1 || round > len(s.Rounds):
		return 0, 0
	case round == len(s.Rounds):
		return s.Rounds[round-1].First, len(s.Tables)
	}
	return s.Rounds[round-1].First, s.Rounds[round].First
}

// IndexOf finds a table in Tables.
func (s *State) IndexOf(place Place) (index int, found bool) {
	from, to := s.RoundTables(place.Round)
	return from + place.Table - 1, place.Table >= 1 && place.Table <= to-from
}

// PlaceOf names the table at an index of Tables.
func (s *State) PlaceOf(index int) Place {
	round := s.Tables[index].Round
	return Place{round, index - s.Rounds[round-1].First + 1}
}

// score replaces what a table counts for, and frees its players if it was open.
func (s *State) score(index int, status protocol.TableStatus, won Seats, at time.Time) {
	table := &s.Tables[index]
	wasOpen := table.Status == protocol.TableOpen
	if wasOpen {
		s.Open--
		table.CountedAt = at.UnixMilli()
	}
	for position, number := range table.Entrants {
		s.change(number, func(e *Entrant) {
			e.Points += s.ruleset().points(won, position) - s.ruleset().points(table.Won, position)
			e.Busy = e.Busy && !wasOpen
		})
	}
	table.Status, table.Won = status, won
}

// EntrantAt gives the number of the entrant whom a table's game knew as this player, or 0.
func (s *State) EntrantAt(index int, player string) int {
	if position := s.positionOf(&s.Tables[index], player); position >= 0 {
		return s.Tables[index].Entrants[position]
	}
	return 0
}

// positionOf finds the entrant whom a game knew as this player, or gives -1.
func (s *State) positionOf(table *Table, player string) int {
	position := slices.IndexFunc(table.Entrants, func(number int) bool { return s.Entrant(number).Player == player })
	if position >= 0 {
		return position
	}
	return slices.IndexFunc(table.Entrants, func(number int) bool { return slices.Contains(s.Entrant(number).Former, player) })
}

func (s *State) isFinal(table *Table) bool {
	return s.Plan.Stages[s.Rounds[table.Round-1].Stage-1].Format == protocol.FormatFinal
}
