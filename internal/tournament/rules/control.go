package rules

import (
	"time"

	"hellapagos/internal/protocol"
)

var errStarted = protocol.Refuse(protocol.AlreadyStarted, "the tournament has started already")

func (s *State) schedule(r request, line *Audited) (facts, error) {
	if s.Status != protocol.TournamentOpen {
		return nil, errStarted
	}
	line.StartsAt = r.StartsAt
	return append(facts{&Scheduled{StartsAt: r.StartsAt}}, openCheckInIfDue(s.Plan.CheckIn, r.StartsAt, r.now)...), nil
}

// openCheckInIfDue doesn't leave that to the alarm, which rings after the next command may have come.
func openCheckInIfDue(checkIn bool, start *time.Time, now time.Time) facts {
	if !checkIn || start == nil || start.Sub(now) > checkInLead {
		return nil
	}
	return facts{&CheckInOpened{}}
}

func (s *State) start(request, *Audited) (facts, error) {
	if s.Status != protocol.TournamentOpen {
		return nil, errStarted
	}
	if s.Census.Active < minTable {
		return nil, protocol.Refuse(protocol.TooFewPlayers,
			"%d of %d entrants are ready, and %d are needed; an entrant is ready once they have opened their link and checked in, where either is asked",
			s.Census.Active, s.Census.Listed, minTable)
	}
	return s.begin(), nil
}

func (s *State) giveGo(request, *Audited) (facts, error) {
	if !s.Waiting && (s.Playing || s.Until.IsZero()) {
		return nil, conflict("nothing is waiting for a go")
	}
	return facts{&GoGiven{}}, nil
}

func (s *State) pause(request, *Audited) (facts, error) {
	if s.Status != protocol.TournamentRunning {
		return nil, conflict("the tournament is %s, not running", s.Status)
	}
	return facts{&StatusChanged{Status: protocol.TournamentPaused}}, nil
}

func (s *State) resume(r request, _ *Audited) (facts, error) {
	if s.Status != protocol.TournamentPaused {
		return nil, conflict("the tournament is %s, not paused", s.Status)
	}
	caused := facts{&StatusChanged{Status: protocol.TournamentRunning}}
	if !s.Until.IsZero() {
		caused = append(caused, &ClockMoved{Until: s.Until.Add(r.now.Sub(s.PausedAt))})
	}
	return caused, nil
}

// prolong moves the tournament's own clock. The director reads the audit line, and prolongs the tables.
func (s *State) prolong(r request, line *Audited) (facts, error) {
	if r.Seconds < 1 || r.Seconds > secondsPerDay {
		return nil, badOption("seconds must be 1 to %d", secondsPerDay)
	}
	line.Seconds = r.Seconds
	if r.Round != 0 || r.Table != 0 {
		table, err := s.tableOf(r, line)
		if err == nil && table.Status != protocol.TableOpen {
			err = conflict("that table has finished")
		}
		return nil, err
	}
	if !s.Until.IsZero() {
		return facts{&ClockMoved{Until: s.Until.Add(seconds(r.Seconds))}}, nil
	}
	if s.Open == 0 {
		return nil, conflict("no clock is running")
	}
	return nil, nil
}

func (s *State) cancel(request, *Audited) (facts, error) {
	return facts{&StatusChanged{Status: protocol.TournamentCancelled}}, nil
}

func seconds(count int) time.Duration { return time.Duration(count) * time.Second }
