package rules

import (
	"time"

	"hellapagos/internal/protocol"
)

// StageReached moves on to a stage that has games.
type StageReached struct {
	Stage int  `json:"stage"`
	Wait  bool `json:"wait,omitempty"`
}

func (*StageReached) EventType() string { return "stage_reached" }

func (e *StageReached) apply(s *State, _ time.Time) {
	s.Stage, s.StageRound, s.Waiting, s.Short = e.Stage, 0, e.Wait, false
	if e.Wait {
		s.Until = time.Time{}
	}
}

// CutMade says who goes on, with one bit for each entrant, lowest first, so that any cut fits one record.
type CutMade struct {
	Passed []byte `json:"passed"`
}

func (*CutMade) EventType() string { return "cut_made" }

func (e *CutMade) apply(s *State, _ time.Time) {
	s.Cuts++
	for i := range s.Entrants {
		if e.Passed[i/8]>>(i%8)&1 == 1 {
			s.Entrants[i].Cuts = s.Cuts
		}
	}
	s.takeCensus()
}

// RoundBegan opens a round for seating. Until is an arena's end.
type RoundBegan struct {
	Until time.Time `json:"until,omitzero"`
}

func (*RoundBegan) EventType() string { return "round_began" }

func (e *RoundBegan) apply(s *State, at time.Time) {
	s.Rounds = append(s.Rounds, Round{Stage: s.Stage, First: len(s.Tables), Began: at})
	s.StageRound++
	s.Playing, s.Seating, s.Short, s.Until = true, true, false, e.Until
	for i := range s.Entrants {
		s.Entrants[i].RoundGames, s.Entrants[i].Resting = 0, false
	}
	s.takeCensus()
}

// TablesSeated gives the round its next tables, each a list of entrants.
type TablesSeated struct {
	Tables [][]int `json:"tables"`
}

func (*TablesSeated) EventType() string { return "tables_seated" }

func (e *TablesSeated) apply(s *State, at time.Time) {
	for _, entrants := range e.Tables {
		index := int32(len(s.Tables))
		s.Tables = append(s.Tables, Table{Round: len(s.Rounds), Entrants: entrants, Status: protocol.TableOpen, SeatedAt: at.UnixMilli()})
		for _, number := range entrants {
			s.change(number, func(entrant *Entrant) {
				entrant.Tables, entrant.Busy = append(entrant.Tables, index), true
				entrant.RoundGames++
			})
		}
	}
	s.Open += len(e.Tables)
	s.Live += len(e.Tables)
}

// SeatingClosed says that the round gets no more tables.
type SeatingClosed struct{}

func (*SeatingClosed) EventType() string { return "seating_closed" }

func (*SeatingClosed) apply(s *State, _ time.Time) {
	s.Seating, s.Short, s.Overtime, s.Until, s.Census.Free = false, false, false, time.Time{}, 0
}

// RoundEnded says that no table of the round is open. Until ends the break after it.
type RoundEnded struct {
	Until time.Time `json:"until,omitzero"`
}

func (*RoundEnded) EventType() string { return "round_ended" }

func (e *RoundEnded) apply(s *State, at time.Time) {
	s.Playing, s.Until = false, e.Until
	s.Rounds[len(s.Rounds)-1].Ended = at
}
