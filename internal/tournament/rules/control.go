package rules

import (
	"time"

	"hellapagos/internal/protocol"
)

var control = topic{
	commands: []Command{
		{Type: protocol.DoStart, By: Organiser, afterEnd: true, decide: (*State).start},
		{Type: protocol.DoGo, By: Organiser, decide: (*State).giveGo},
		{Type: protocol.DoPause, By: Organiser, decide: (*State).pause},
		{Type: protocol.DoResume, By: Organiser, decide: (*State).resume},
		{Type: protocol.DoProlong, By: Organiser, fields: "seconds round table", decide: (*State).prolong},
		{Type: protocol.DoCancel, By: Owner, whileDown: true, decide: (*State).cancel},
	},
	events: facts{&StatusChanged{}, &ClockMoved{}, &GoGiven{}},
}

var errStarted = protocol.Refuse(protocol.AlreadyStarted, "the tournament has started already")

func (s *State) start(request) (facts, error) {
	if s.Status != protocol.TournamentOpen {
		return nil, errStarted
	}
	if s.Census.Active < minTable {
		return nil, s.tooFew()
	}
	return s.begin(), nil
}

func (s *State) giveGo(r request) (facts, error) {
	if s.Short {
		return nil, s.tooFew()
	}
	if !s.Waiting && s.StageStart().After(r.now) {
		return nil, protocol.Because("stage_scheduled").Refuse(protocol.Conflict, "stage %d has a start time; move or clear that with schedule", s.Stage)
	}
	if !s.Waiting && (s.Playing || s.Until.IsZero()) {
		return nil, protocol.Because("not_now").Refuse(protocol.Conflict, "nothing is waiting for a go")
	}
	return facts{&GoGiven{}}, nil
}

func (s *State) pause(request) (facts, error) {
	if s.Status != protocol.TournamentRunning {
		return nil, protocol.Because("not_now").Refuse(protocol.Conflict, "the tournament is %s, not running", s.Status)
	}
	return facts{&StatusChanged{Status: protocol.TournamentPaused}}, nil
}

func (s *State) resume(r request) (facts, error) {
	if s.Status != protocol.TournamentPaused {
		return nil, protocol.Because("not_now").Refuse(protocol.Conflict, "the tournament is %s, not paused", s.Status)
	}
	return s.resumption(r.now), nil
}

func (s *State) resumption(now time.Time) facts {
	caused := facts{&StatusChanged{Status: protocol.TournamentRunning}}
	if !s.Until.IsZero() {
		caused = append(caused, &ClockMoved{Until: s.Until.Add(now.Sub(s.PausedAt))})
	}
	return caused
}

// prolong moves the tournament's own clock. The director reads the audit line, and prolongs the tables.
func (s *State) prolong(r request) (facts, error) {
	if r.Seconds < 1 || r.Seconds > secondsPerDay {
		return nil, protocol.Because("out_of_range", "field", "seconds", "min", 1, "max", secondsPerDay).Refuse(protocol.BadOption, "seconds must be 1 to %d", secondsPerDay)
	}
	r.line.Seconds = r.Seconds
	if r.Round != 0 || r.Table != 0 {
		table, err := s.tableOf(r)
		if err == nil && table.Status != protocol.TableOpen {
			err = protocol.Because("table_finished").Refuse(protocol.Conflict, "that table has finished")
		}
		return nil, err
	}
	if !s.Until.IsZero() {
		return facts{&ClockMoved{Until: s.Until.Add(seconds(r.Seconds))}}, nil
	}
	if s.Open == 0 {
		return nil, protocol.Because("not_now").Refuse(protocol.Conflict, "no clock is running")
	}
	return nil, nil
}

func (s *State) cancel(request) (facts, error) {
	return facts{&StatusChanged{Status: protocol.TournamentCancelled}}, nil
}

func seconds(count int) time.Duration { return time.Duration(count) * time.Second }

// StatusChanged starts, pauses, resumes, finishes or cancels the tournament.
type StatusChanged struct {
	Status protocol.TournamentStatus `json:"status"`
	// CutShort says that too few stayed to finish it.
	CutShort bool `json:"final_cut_short,omitempty"`
}

// Ends says that it finishes or cancels the tournament.
func (e *StatusChanged) Ends() bool { return isEnd(e.Status) }

func (*StatusChanged) EventType() string { return "status_changed" }

func (e *StatusChanged) apply(s *State, at time.Time) {
	s.Status, s.PausedAt, s.CutShort = e.Status, time.Time{}, e.CutShort
	if e.Status == protocol.TournamentPaused {
		s.PausedAt = at
		s.Pauses++
	}
	if s.Ended() {
		s.Waiting, s.Playing, s.Seating, s.Short, s.Until = false, false, false, false, time.Time{}
		s.Staged, s.Census.Free, s.EndedAt = nil, 0, at
	}
	if e.Status == protocol.TournamentCancelled {
		for index := range s.Tables {
			if s.Tables[index].Status == protocol.TableOpen {
				s.score(index, protocol.TableVoid, 0, at)
			}
		}
	}
}

// ClockMoved gives an arena or a break a new end. MadeUp is set when an outage is the cause.
type ClockMoved struct {
	Until  time.Time `json:"until"`
	MadeUp time.Time `json:"made_up,omitzero"`
}

func (*ClockMoved) EventType() string { return "clock_moved" }

func (e *ClockMoved) apply(s *State, _ time.Time) {
	s.Until, s.Overtime = e.Until, false
	if !e.MadeUp.IsZero() {
		s.MadeUp = e.MadeUp
	}
}

// GoGiven ends a wait or a break.
type GoGiven struct{}

func (*GoGiven) EventType() string { return "go_given" }

func (*GoGiven) apply(s *State, _ time.Time) { s.Waiting, s.Until = false, time.Time{} }
