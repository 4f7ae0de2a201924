package rules

import (
	"cmp"
	"math/bits"
	"slices"

	"hellapagos/internal/protocol"
)

// Unit is 1 in a tie-break. Every count of opponents divides it, so tie-breaks are exact.
const Unit = 2520

// Line is an entrant's part of the standings. Opponents and Margin are in Units.
type Line struct {
	Entrant   int
	Status    protocol.EntrantStatus
	Cuts      int32
	Final     int32
	Points    int32
	Games     int32
	Opponents int64
	Margin    int32
	Lot       uint32
	Qualifies bool
	// Forfeits marks someone who is gone from a tournament that was cut short, whose leader could otherwise
	// win by leaving, a finalist who never came to the final, and someone who was removed.
	Forfeits bool
}

// Count adds up the results, and gives a line for each listed entrant, by number.
func (s *State) Count() []Line {
	lines := make([]Line, len(s.Entrants))
	for i := range s.Entrants {
		e := &s.Entrants[i]
		lines[i] = Line{Entrant: i + 1, Status: s.StatusOf(e), Cuts: int32(e.Cuts), Lot: e.Lot}
		lines[i].Forfeits = s.CutShort && e.Cuts == s.Cuts && e.Out != "" || s.ruleset().ranksStayers && e.Out == protocol.EntrantRemoved
	}
	for i := range s.Tables {
		if table := &s.Tables[i]; table.Counts() {
			s.addPoints(lines, table)
		}
	}
	for i := range s.Tables {
		if table := &s.Tables[i]; table.Counts() && !s.isFinal(table) {
			addTieBreaks(lines, table)
		}
	}
	if s.ruleset().titleNeedsPlay && len(s.Tables) > 0 && s.isFinal(&s.Tables[len(s.Tables)-1]) {
		for i := range lines {
			if lines[i].Cuts == int32(s.Cuts) && s.missedEvery(i+1, s.isFinal) {
				lines[i].Forfeits = true
			}
		}
	}
	return slices.DeleteFunc(lines, func(line Line) bool {
		e := s.Entrant(line.Entrant)
		neverCame := e.Out == protocol.EntrantWithdrawn && len(e.Tables) == 0 && !e.Suspended
		return e.Unlisted || neverCame && s.ruleset().ranksStayers
	})
}

// missedEvery says that an entrant had such tables that count, and neither moved nor was given a win at any.
func (s *State) missedEvery(number int, such func(*Table) bool) (missed bool) {
	for _, index := range s.Entrant(number).Tables {
		table := &s.Tables[index]
		if !table.Counts() || !such(table) {
			continue
		}
		position := slices.Index(table.Entrants, number)
		if !table.Absent.Has(position) || table.Won.Has(position) {
			return false
		}
		missed = true
	}
	return missed
}

// Champion is the number of the entrant who has won, given the ranked lines, or 0 if nobody has.
func (s *State) Champion(lines []Line) int {
	if s.Status != protocol.TournamentOver || len(lines) == 0 {
		return 0
	}
	first := lines[0]
	unearned := first.Forfeits || first.Games == 0 || s.missedEvery(first.Entrant, func(*Table) bool { return true })
	if first.Status == protocol.EntrantDisqualified || unearned && s.ruleset().titleNeedsPlay {
		return 0
	}
	return first.Entrant
}

func (s *State) addPoints(lines []Line, table *Table) {
	final, rules := s.isFinal(table), s.ruleset()
	for position, number := range table.Entrants {
		line, points := &lines[number-1], int32(rules.points(table.Won, position))
		line.Games++
		line.Points += points
		if final {
			line.Final += points
		}
	}
}

func addTieBreaks(lines []Line, table *Table) {
	var total int32
	for _, number := range table.Entrants {
		total += lines[number-1].Points - lines[number-1].Final
	}
	perOpponent := int32(Unit / (len(table.Entrants) - 1))
	beaten := int32(len(table.Entrants) - bits.OnesCount16(uint16(table.Won)))
	for position, number := range table.Entrants {
		line := &lines[number-1]
		line.Opponents += int64(total-(line.Points-line.Final)) * int64(perOpponent)
		if table.Won.Has(position) {
			line.Margin += beaten * perOpponent
		}
	}
}

// Rank puts lines in order, best first, and marks the best top of the active and the resting as qualifying.
// It reads no state, so that it can run while the state moves on.
func Rank(lines []Line, top int) {
	slices.SortFunc(lines, func(a, b Line) int { return compareLines(&b, &a) })
	for i := 0; i < len(lines) && top > 0; i++ {
		if lines[i].Status == protocol.EntrantActive || lines[i].Status == protocol.EntrantResting {
			lines[i].Qualifies = true
			top--
		}
	}
}

// compareLines is positive if a stands above b. It is never 0 for two entrants.
func compareLines(a, b *Line) int {
	switch {
	case (a.Status == protocol.EntrantDisqualified) != (b.Status == protocol.EntrantDisqualified):
		if a.Status == protocol.EntrantDisqualified {
			return -1
		}
		return 1
	case a.Cuts != b.Cuts:
		return cmp.Compare(a.Cuts, b.Cuts)
	case a.Forfeits != b.Forfeits:
		if a.Forfeits {
			return -1
		}
		return 1
	case a.Final != b.Final:
		return cmp.Compare(a.Final, b.Final)
	case a.Points != b.Points:
		return cmp.Compare(a.Points, b.Points)
	case a.Opponents != b.Opponents:
		return cmp.Compare(a.Opponents, b.Opponents)
	}
	return cmp.Or(
		cmp.Compare(a.Margin, b.Margin),
		cmp.Compare(min(a.Games, 1), min(b.Games, 1)),
		cmp.Compare(a.Lot, b.Lot),
		cmp.Compare(b.Entrant, a.Entrant),
	)
}
