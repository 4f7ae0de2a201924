package rules

import (
	"fmt"
	"slices"
	"time"

	"hellapagos/internal/protocol"
)

// schedules are the start times of a tournament and of its stages.
var schedules = topic{
	commands: []Command{{Type: protocol.DoSchedule, By: Organiser, fields: "starts_at stage", decide: (*State).schedule}},
	events:   facts{&Scheduled{}, &StageScheduled{}},
}

func (s *State) schedule(r request) (facts, error) {
	r.line.StartsAt, r.line.Stage = r.StartsAt, r.Stage
	if r.Stage != 0 {
		return s.scheduleStage(r)
	}
	if s.Status != protocol.TournamentOpen {
		return nil, errStarted
	}
	return append(facts{&Scheduled{StartsAt: r.StartsAt}}, openCheckInIfDue(s.Plan.CheckIn, r.StartsAt, r.now)...), checkStarts(r.StartsAt, s.Plan.Stages)
}

func (s *State) scheduleStage(r request) (facts, error) {
	if err := within("stage", r.Stage, 1, len(s.Plan.Stages)); err != nil {
		return nil, err
	}
	if len(s.Rounds) > 0 && r.Stage <= s.Rounds[len(s.Rounds)-1].Stage {
		return nil, protocol.Because("stage_begun", "stage", r.Stage).Refuse(protocol.Conflict, "stage %d has begun already", r.Stage)
	}
	moved, start := &StageScheduled{Stage: r.Stage, StartsAt: r.StartsAt}, s.Plan.StartsAt
	if s.Status != protocol.TournamentOpen {
		start = nil // It may have been started by hand, before its time.
	}
	return facts{moved}, checkStarts(start, moved.appliedTo(s.Plan.Stages))
}

// checkStarts refuses a stage that would start before the tournament, or before an earlier stage.
func checkStarts(start *time.Time, stages []protocol.Stage) error {
	before := "the tournament"
	for i, stage := range stages {
		if stage.StartsAt == nil {
			continue
		}
		if start != nil && stage.StartsAt.Before(*start) {
			return protocol.Because("stage_too_early", "stage", i+1).Refuse(protocol.BadOption,
				"stage %d: its starts_at is before that of %s, %s", i+1, before, start.UTC().Format(time.RFC3339))
		}
		start, before = stage.StartsAt, fmt.Sprint("stage ", i+1)
	}
	return nil
}

// StageStart is the time that the stage which is about to begin has to wait for, or zero. That of a cut holds for the stage after it.
func (s *State) StageStart() (start time.Time) {
	if s.Stage == 0 || s.StageRound > 0 || s.Ended() {
		return start
	}
	if own := s.stage().StartsAt; own != nil {
		return *own
	}
	if s.Stage > 1 {
		if cut := s.Plan.Stages[s.Stage-2]; cut.Format == protocol.FormatCut && cut.StartsAt != nil {
			return *cut.StartsAt
		}
	}
	return start
}

// openCheckInIfDue doesn't leave that to the alarm, which rings after the next command may have come.
func openCheckInIfDue(checkIn bool, start *time.Time, now time.Time) facts {
	if !checkIn || start == nil || start.Sub(now) > checkInLead {
		return nil
	}
	return facts{&CheckInOpened{}}
}

// Scheduled moves or clears the start time.
type Scheduled struct {
	StartsAt *time.Time `json:"starts_at"`
}

func (*Scheduled) EventType() string { return "scheduled" }

func (e *Scheduled) apply(s *State, _ time.Time) { s.Plan.StartsAt = e.StartsAt }

// StageScheduled moves or clears a stage's start time.
type StageScheduled struct {
	Stage    int        `json:"stage"`
	StartsAt *time.Time `json:"starts_at"`
}

func (*StageScheduled) EventType() string { return "stage_scheduled" }

func (e *StageScheduled) apply(s *State, _ time.Time) {
	s.Plan.Stages = e.appliedTo(s.Plan.Stages)
	if s.Short && s.StageRound == 0 && e.Stage == s.Stage {
		// The wait for a third player begins afresh at the new time.
		s.Short, s.Until = false, time.Time{}
	}
}

// appliedTo makes a copy, as readers hold on to a plan's stages.
func (e *StageScheduled) appliedTo(stages []protocol.Stage) []protocol.Stage {
	stages = slices.Clone(stages)
	stages[e.Stage-1].StartsAt = e.StartsAt
	return stages
}
