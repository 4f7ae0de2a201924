package rules

import (
	"slices"
	"time"

	"hellapagos/internal/protocol"
)

// An arena lets free players gather, so that a table that has just finished isn't simply seated again.
const (
	gatherMany = 2 * time.Second
	gatherFew  = 20 * time.Second
)

var arenas = topic{
	commands: []Command{{Type: protocol.DoRest, By: Player, decide: (*State).rest}},
	events:   facts{&Rested{}, &OvertimeBegan{}},
}

func (s *State) arenaAlarm() time.Time {
	gather := gatherFew
	switch {
	case s.Open == 0 || s.Census.Free >= partSize:
		return s.atOnce()
	case s.Overtime && s.Census.Free < minTable:
		return time.Time{}
	case s.Overtime:
		return s.atOnce()
	case s.Census.Free < minTable:
		return s.Until
	case s.Census.Free >= 2*s.tableSize():
		gather = gatherMany
	}
	if wave := s.FreeSince.Add(gather); wave.Before(s.Until) {
		return wave
	}
	return s.Until
}

// rest also takes back someone who was dropped for missing a table, as a join would seat them again at once.
func (s *State) rest(r request) (facts, error) {
	number := s.NumberOf(r.by)
	e := s.Entrant(number)
	switch {
	case e == nil:
		return nil, errNotEntrant
	case s.Ended():
		return nil, errEnded
	case s.Stage == 0 || !s.Playing || s.stage().Format != protocol.FormatArena:
		return nil, protocol.Because("no_arena").Refuse(protocol.Conflict, "rest is for an arena that is being played")
	case !s.ruleset().arenaRests:
		return nil, conflict("this tournament keeps the rules that it was created with, which have no rest")
	}
	rested := &Rested{Entrant: number, Resting: true}
	switch status := s.StatusOf(e); {
	case status == protocol.EntrantResting:
		return nil, nil
	case status == protocol.EntrantActive:
		return facts{rested}, nil
	case status == protocol.EntrantNoShow && e.Cuts == s.Cuts:
		return facts{rested, &EntrantMoved{Entrant: number}}, nil
	}
	return nil, protocol.Because("not_entered").Refuse(protocol.Conflict, "your status is %s", s.StatusOf(e))
}

func (s *State) endRest(number int) facts {
	if !s.Entrant(number).Resting {
		return nil
	}
	return facts{&Rested{Entrant: number}}
}

// awaitsNewcomer says that someone is ready to play in the arena, and has had no game in it.
func (s *State) awaitsNewcomer() bool {
	if !s.ruleset().arenaAwaitsNewcomers || s.Census.Free == 0 {
		return false
	}
	for i := range s.Entrants {
		if e := &s.Entrants[i]; e.RoundGames == 0 && s.isFree(e) {
			return true
		}
	}
	return false
}

// checkArenaOpen refuses someone new once the last stage is an arena that seats no more tables.
func (s *State) checkArenaOpen() error {
	isLast := s.Stage == len(s.Plan.Stages) && s.stage().Format == protocol.FormatArena
	if isLast && s.StageRound > 0 && !s.Seating && s.ruleset().arenaAwaitsNewcomers {
		return protocol.Because("arena_closed").Refuse(protocol.AlreadyStarted, "the arena has seated its last table, so a newcomer would get no game")
	}
	return nil
}

// playedOut lists those who would be free if they had not played all their games, fewest points first.
func (s *State) playedOut() (numbers []int) {
	for i := range s.Entrants {
		if e := &s.Entrants[i]; !e.Busy && e.RoundGames >= s.gamesPerRound() && s.StatusOf(e) == protocol.EntrantActive {
			numbers = append(numbers, i+1)
		}
	}
	slices.SortStableFunc(numbers, func(a, b int) int { return s.Entrant(a).Points - s.Entrant(b).Points })
	return numbers
}

// canFillLastTable counts those who have played all their games, as they may get one more for a newcomer's sake.
func (s *State) canFillLastTable() bool { return s.Census.Free+len(s.playedOut()) >= minTable }

// closeArena ends the seating. Newcomers first get one game, if there can be a table for them.
func (s *State) closeArena() facts {
	switch {
	case !s.awaitsNewcomer():
		return facts{&SeatingClosed{}}
	case s.Census.Free < minTable && s.Open > 0:
		return facts{&OvertimeBegan{}}
	case !s.canFillLastTable():
		return facts{&SeatingClosed{}}
	}
	var newcomers, others []int
	for _, number := range slices.Backward(s.freeByPoints()) {
		if s.Entrant(number).RoundGames == 0 {
			newcomers = append(newcomers, number)
		} else {
			others = append(others, number)
		}
	}
	// The extra game goes to as few others as can be, and to those with the fewest points.
	seated := slices.Concat(newcomers, others, s.playedOut())[:min(max(len(newcomers), minTable), partSize)]
	tables := fillFromTop(seated, tableSizes(len(seated), s.tableSize()))
	s.separate(tables)
	if len(newcomers) > len(seated) {
		return facts{&TablesSeated{Tables: tables}, &OvertimeBegan{}}
	}
	return facts{&TablesSeated{Tables: tables}, &SeatingClosed{}}
}

// Rested begins or ends an entrant's rest. The next round ends it too.
type Rested struct {
	Entrant int  `json:"entrant"`
	Resting bool `json:"resting,omitempty"`
}

func (*Rested) EventType() string { return "rested" }

func (e *Rested) apply(s *State, _ time.Time) {
	s.change(e.Entrant, func(entrant *Entrant) { entrant.Resting = e.Resting })
}

// OvertimeBegan keeps an arena's seating open until enough are free to give its newcomers a game.
type OvertimeBegan struct{}

func (*OvertimeBegan) EventType() string { return "overtime_began" }

func (*OvertimeBegan) apply(s *State, _ time.Time) { s.Overtime = true }
