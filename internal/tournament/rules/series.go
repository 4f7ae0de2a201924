package rules

import (
	"slices"

	"hellapagos/internal/protocol"
)

// Series tells how the final stands, or gives nil before its first table. Of each finalist's standing it
// fills in only Entrant and Final. lineOf gives the tie-breaks, which the final doesn't change, so it may be out of date.
func (s *State) Series(lineOf func(entrant int) Line) *protocol.Series {
	first := len(s.Tables)
	for first > 0 && s.isFinal(&s.Tables[first-1]) {
		first--
	}
	tables := s.Tables[first:]
	if len(tables) == 0 {
		return nil
	}
	stage := s.Plan.Stages[len(s.Plan.Stages)-1]
	series := &protocol.Series{Games: stage.Games, ExtraGames: *stage.ExtraGames, Playing: s.Open > 0 && !s.Ended()}
	var entrants []int
	for _, table := range tables {
		entrants = append(entrants, table.Entrants...)
		if table.Counts() {
			series.Played++
		}
	}
	slices.Sort(entrants)

	var lines []Line
	for _, number := range slices.Compact(entrants) {
		line := lineOf(number)
		line.Entrant, line.Status = number, s.StatusOf(s.Entrant(number))
		line.Points, line.Final = line.Points-line.Final, 0
		for _, won := range resultsOf(tables, number) {
			if won {
				line.Final++
			}
		}
		lines = append(lines, line)
	}
	Rank(lines, 0)

	race := race{certain: max(series.Games-series.Played, 0)}
	if series.Playing {
		race.seated = tables[len(tables)-1].Entrants
	}
	if race.certain == 0 && (series.Playing || s.finalGoesOn(stage)) {
		race.certain = 1
	}
	if race.certain > 0 {
		race.extra = max(series.Games+series.ExtraGames-series.Played-race.certain, 0)
	}
	race.lines = slices.DeleteFunc(slices.Clone(lines), func(line Line) bool { return line.Status == protocol.EntrantDisqualified })
	for _, line := range lines {
		finalist := protocol.Finalist{Boarded: resultsOf(tables, line.Entrant)}
		finalist.Entrant, finalist.Final = line.Entrant, int(line.Final)
		if line.Status == protocol.EntrantActive && !s.Ended() {
			finalist.Need, finalist.Count = race.needOf(line)
		}
		series.Finalists = append(series.Finalists, finalist)
	}
	return series
}

// resultsOf says, for each table that counts, whether an entrant won there.
func resultsOf(tables []Table, entrant int) []bool {
	results := []bool{}
	for _, table := range tables {
		if table.Counts() {
			position := slices.Index(table.Entrants, entrant)
			results = append(results, position >= 0 && table.Won.Has(position))
		}
	}
	return results
}

// race is what is left of a final: certain games, and then up to extra more while the lead is shared.
type race struct {
	// lines are ranked, and leave out the disqualified.
	lines          []Line
	certain, extra int
	// seated are the entrants of the game that is being played.
	seated []int
}

// winsOpenTo is how many of the certain games a finalist can win. One who was removed is not seated again.
func (r race) winsOpenTo(line Line) int {
	switch {
	case line.Status != protocol.EntrantRemoved:
		return r.certain
	case slices.Contains(r.seated, line.Entrant):
		return 1
	}
	return 0
}

func (r race) needOf(own Line) (protocol.Need, int) {
	rivals := slices.DeleteFunc(slices.Clone(r.lines), func(line Line) bool { return line.Entrant == own.Entrant })
	sure := r.winsToBeSure(own, rivals)
	switch {
	case sure == 0:
		return protocol.NeedNothing, 0
	case sure <= r.certain:
		return protocol.NeedWins, sure
	case !r.mayWin(own, rivals):
		return protocol.NeedOut, 0
	case own.Final < rivals[0].Final:
		return protocol.NeedCatchUp, int(rivals[0].Final - own.Final)
	case beatsLeaders(own, rivals):
		return protocol.NeedStayLevel, 0
	}
	return protocol.NeedPullAhead, 0
}

// winsToBeSure supposes that every rival wins every game.
func (r race) winsToBeSure(own Line, rivals []Line) (wins int) {
	for _, rival := range rivals {
		level := int(rival.Final-own.Final) + r.winsOpenTo(rival)
		if r.extra == 0 && winsTieBreak(own, rival) {
			wins = max(wins, level)
		} else {
			wins = max(wins, level+1)
		}
	}
	return wins
}

// mayWin supposes that the finalist wins every game, and that rivals win only what keeps the final going.
func (r race) mayWin(own Line, rivals []Line) bool {
	lead := rivals[0].Final
	behind := int(lead-own.Final) - r.certain
	if behind <= 0 {
		return behind < 0 || r.extra > 0 || beatsLeaders(own, rivals)
	}
	// Only extra games can close the gap, and for those another rival must share the lead.
	return slices.ContainsFunc(rivals[1:], func(rival Line) bool {
		sharesLead := int(lead-rival.Final) <= r.winsOpenTo(rival)
		return sharesLead && (behind < r.extra || behind == r.extra && beatsLeaders(own, rivals) && winsTieBreak(own, rival))
	})
}

// beatsLeaders says that a finalist wins the tie-break against each of the best rivals.
func beatsLeaders(own Line, rivals []Line) bool {
	return !slices.ContainsFunc(rivals, func(rival Line) bool { return rival.Final == rivals[0].Final && !winsTieBreak(own, rival) })
}

func winsTieBreak(own, rival Line) bool {
	own.Final, own.Forfeits = rival.Final, rival.Forfeits
	return compareLines(&own, &rival) > 0
}
