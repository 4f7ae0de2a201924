package rules

import (
	"cmp"
	"slices"
	"time"

	"hellapagos/internal/protocol"
)

// PlanRepeat is the owner's command that no client sends: it settles which tournament comes next.
const PlanRepeat protocol.TournamentAction = "plan_repeat"

// repeats make a tournament one of a series.
var repeats = topic{
	commands: []Command{
		{Type: protocol.DoStopRepeat, By: Owner, afterEnd: true, decide: (*State).stopRepeat},
		{Type: PlanRepeat, By: Owner, OwnRoute: true, unaudited: true, afterEnd: true, decide: (*State).planRepeat},
	},
	events: facts{&RepeatPlanned{}, &RepeatStopped{}},
}

// Occurrence is a tournament's place in a series.
type Occurrence struct {
	// First is the start of the series' first tournament, whose local time they all keep.
	First time.Time `json:"first"`
	// Start is when this one was meant to start, whatever it was moved to since.
	Start time.Time `json:"start"`
	// Deserted counts the tournaments just before it that too few entered.
	Deserted int `json:"deserted,omitempty"`
}

// RepeatIsDueAt is when the next tournament should be planned: once this one has started, or should have.
func (s *State) RepeatIsDueAt() time.Time {
	if s.Status != protocol.TournamentOpen {
		return time.Time{}
	}
	return *cmp.Or(s.Plan.StartsAt, &s.Occurrence.Start)
}

// MayRepeat says that a next tournament is yet to be planned. Cancelling the latest one ends the series.
func (s *State) MayRepeat() bool {
	return s.Plan.Repeat != nil && s.Next == nil && s.Status != protocol.TournamentCancelled
}

// IsDeserted says that too few have entered to fill a table.
func (s *State) IsDeserted() bool { return len(s.Rounds) == 0 && s.Census.Active < minTable }

// isOvertaken says that an hourly or daily tournament which has not started gives way to the next, at that one's start.
// Otherwise a quiet night would leave its empty tournaments open for months.
func (s *State) isOvertaken() bool {
	frequent := s.Plan.Repeat != nil && s.Plan.Repeat.Every != protocol.EveryWeek
	return frequent && s.Status == protocol.TournamentOpen && !s.Down && s.Next != nil && s.Plan.StartsAt != nil && s.Plan.StartsAt.Before(s.Next.Start)
}

func (s *State) planRepeat(r request) (facts, error) {
	if !s.MayRepeat() || r.Occurrence == nil {
		return nil, conflict("the tournament has no repeat to plan")
	}
	return facts{&RepeatPlanned{Next: *r.Occurrence}}, nil
}

func (s *State) stopRepeat(request) (facts, error) {
	if s.Occurrence == nil {
		return nil, protocol.Because("not_now").Refuse(protocol.Conflict, "the tournament does not repeat")
	}
	return facts{&RepeatStopped{}}, nil
}

func checkRepeat(plan protocol.TournamentPlan) error {
	switch {
	case plan.Repeat == nil:
	case !slices.Contains([]protocol.Period{protocol.EveryWeek, protocol.EveryDay, protocol.EveryHour}, plan.Repeat.Every):
		return badOption(`repeat.every must be "week", "day" or "hour", not %.40q`, plan.Repeat.Every)
	case plan.StartsAt == nil:
		return protocol.Because("repeat_needs_start", "field", "starts_at").Refuse(protocol.BadOption, "repeat needs starts_at, which gives the day and the time")
	}
	return nil
}

// RepeatPlanned fixes the next tournament's start before it is created, so that whoever creates it makes the same one.
type RepeatPlanned struct {
	Next Occurrence `json:"next"`
}

func (*RepeatPlanned) EventType() string { return "repeat_planned" }

func (e *RepeatPlanned) apply(s *State, _ time.Time) { s.Next = new(e.Next) }

// RepeatStopped ends the series. A next tournament that is planned already is still created.
type RepeatStopped struct {
}

func (*RepeatStopped) EventType() string { return "repeat_stopped" }

func (*RepeatStopped) apply(s *State, _ time.Time) { s.Plan.Repeat = nil }
