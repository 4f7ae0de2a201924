package rules

import (
	"time"

	"hellapagos/internal/protocol"
)

// PlanRepeat is the owner's command that no client sends: it settles which tournament comes next.
const PlanRepeat protocol.TournamentAction = "plan_repeat"

// club is what ties a tournament to others, and what tells of it.
var club = topic{
	commands: []Command{
		{Type: protocol.DoDescribe, By: Organiser, fields: "text", afterEnd: true, decide: (*State).onlySay},
		{Type: protocol.DoOpenChat, By: Organiser, afterEnd: true, decide: (*State).switchChat},
		{Type: protocol.DoCloseChat, By: Organiser, afterEnd: true, decide: (*State).switchChat},
		{Type: protocol.DoSetSeason, By: Owner, fields: "season", afterEnd: true, decide: (*State).setSeason},
		{Type: protocol.DoStopRepeat, By: Owner, afterEnd: true, decide: (*State).stopRepeat},
		{Type: PlanRepeat, By: Owner, OwnRoute: true, unaudited: true, afterEnd: true, decide: (*State).planRepeat},
	},
	events: facts{&ChatSwitched{}, &SeasonSet{}, &RepeatPlanned{}, &RepeatStopped{}},
}

// chatAfterEnd leaves time to talk the event over.
const chatAfterEnd = 24 * time.Hour

func (s *State) switchChat(r request) (facts, error) {
	return facts{&ChatSwitched{Off: r.Type == protocol.DoCloseChat}}, nil
}

// ChatAccess is empty for someone who may not read the event's chat.
func (s *State) ChatAccess(player string, now time.Time) protocol.ChatAccess {
	e, organiser := s.Entrant(s.NumberOf(player)), s.IsOrganiser(player)
	entered := e != nil && (e.Out == "" || e.Out == protocol.EntrantNoShow)
	switch {
	case s.Plan.NoChat || !entered && !organiser:
		return ""
	case s.Ended() && now.Sub(s.EndedAt) > chatAfterEnd:
		return protocol.ChatEnded
	case organiser:
		return protocol.ChatOpen
	case e.Muted:
		return protocol.ChatMuted
	case e.Busy:
		return protocol.ChatSeated
	}
	return protocol.ChatOpen
}

// setSeason relies on the service, which has checked who owns the season.
func (s *State) setSeason(r request) (facts, error) { return facts{&SeasonSet{Season: r.Season}}, nil }

// Occurrence is a tournament's place in a weekly series.
type Occurrence struct {
	// First is the start of the series' first tournament, whose local time they all keep.
	First time.Time `json:"first"`
	// Start is when this one was meant to start, whatever it was moved to since.
	Start time.Time `json:"start"`
	// Deserted counts the tournaments just before it that too few entered.
	Deserted int `json:"deserted,omitempty"`
}

// RepeatIsDue says that the next tournament should be planned: this one has started, or should have.
func (s *State) RepeatIsDue(now time.Time) bool {
	if !s.MayRepeat() {
		return false
	}
	if s.Status != protocol.TournamentOpen {
		return true
	}
	if s.Plan.StartsAt != nil {
		return !now.Before(*s.Plan.StartsAt)
	}
	return !now.Before(s.Occurrence.Start)
}

// MayRepeat says that a next tournament is yet to be planned. Cancelling the latest one ends the series.
func (s *State) MayRepeat() bool {
	return s.Plan.Repeat != nil && s.Next == nil && s.Status != protocol.TournamentCancelled
}

// IsDeserted says that too few have entered to fill a table.
func (s *State) IsDeserted() bool { return len(s.Rounds) == 0 && s.Census.Active < minTable }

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
	case plan.Repeat.Every != "week":
		return badOption(`repeat.every must be "week", not %.40q`, plan.Repeat.Every)
	case plan.StartsAt == nil:
		return protocol.Because("repeat_needs_start", "field", "starts_at").Refuse(protocol.BadOption, "repeat needs starts_at, which gives the day and the time")
	}
	return nil
}

// ChatSwitched turns the event's chat off or on.
type ChatSwitched struct {
	Off bool `json:"off"`
}

func (*ChatSwitched) EventType() string { return "chat_switched" }

func (e *ChatSwitched) apply(s *State, _ time.Time) { s.Plan.NoChat = e.Off }

// SeasonSet makes the tournament count for a season, or for none.
type SeasonSet struct {
	Season string `json:"season"`
}

func (*SeasonSet) EventType() string { return "season_set" }

func (e *SeasonSet) apply(s *State, _ time.Time) { s.Plan.Season = e.Season }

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
