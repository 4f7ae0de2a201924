package rules

import (
	"encoding/hex"
	"encoding/json"
	"strings"
	"time"

	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
)

// StageRoster is an organiser's command that no client sends: one part of an upload.
const StageRoster protocol.TournamentAction = "stage_roster"

// What only the service may send.
const (
	// Advance takes the tournament's next step, if one is due.
	Advance protocol.TournamentAction = "advance"
	// Results counts finished games. It passes over those that are counted already.
	Results protocol.TournamentAction = "results"
	// Outage gives back the time that the service was down.
	Outage protocol.TournamentAction = "extend"
)

// Order is a command as the decider gets it, with what the service knows added.
// It holds nobody's words: TextKey stands for its Text, Reason or Answer, and a key for its plan's password, question and description.
type Order struct {
	protocol.TournamentCommand
	TextKey string                   `json:"text_key,omitempty"`
	Plan    *protocol.TournamentPlan `json:"plan,omitempty"`
	// Generation is that of the personal link or recovery code that the sender has proved to hold.
	Generation int         `json:"generation,omitempty"`
	Upload     *Upload     `json:"upload,omitempty"`
	Results    []GameScore `json:"results,omitempty"`
	// Network is the tag of the network that a join or a claim came from.
	Network string `json:"network,omitempty"`
	// Providers are the tags of a newcomer's accounts at the site's provider.
	Providers []string `json:"providers,omitempty"`
	// Organisers run a new tournament beside its owner.
	Organisers []string   `json:"organisers,omitempty"`
	Moderated  *Moderated `json:"moderated,omitempty"`
	// Ranking is for Qualify, and Feed for SetFeed.
	Ranking *Ranking `json:"ranking,omitempty"`
	Feed    *Feed    `json:"feed,omitempty"`
	// Occurrence places a new tournament in its series, or with PlanRepeat the next one.
	Occurrence *Occurrence `json:"occurrence,omitempty"`
	// Webhook is the one to add, or by its ID the one to remove.
	Webhook *Webhook `json:"webhook,omitempty"`
	// Deadline is the alarm that an Advance answers. From and Until bound an Outage.
	Deadline time.Time `json:"deadline,omitzero"`
	From     time.Time `json:"from,omitzero"`
	Until    time.Time `json:"until,omitzero"`
}

// Encode gives the order as a command's body.
func (o Order) Encode() []byte {
	body, _ := json.Marshal(o) // Its ratings are finite and its times were read from JSON.
	return body
}

// NewOrder starts an order of the given type.
func NewOrder(action protocol.TournamentAction) Order {
	return Order{TournamentCommand: protocol.TournamentCommand{Type: action}}
}

// request is an order, with who sent it and when.
type request struct {
	Order
	by  string
	now time.Time
	// line is what the audit log will say of it. A decision fills in the particulars.
	line *Audited
}

type facts = []events.Event

// Decide gives the events that a command causes.
func (s *State) Decide(command decider.Command) ([]events.Event, error) {
	r := request{by: command.By, now: command.Now.UTC()}
	if json.Unmarshal(command.Body, &r.Order) != nil {
		return nil, protocol.Refuse(protocol.Malformed, "this is not a tournament's command")
	}
	switch {
	case r.Type == protocol.DoCreate && r.by != "":
		return s.create(r, command.Seed)
	case s.Status == "":
		return nil, protocol.Refuse(protocol.NotFound, "there is no such tournament")
	case command.System:
		return s.decideSystem(r)
	case r.by == "":
		return nil, protocol.Refuse(protocol.Unauthenticated, "a command needs a player")
	}
	return s.decideCommand(r)
}

func (s *State) create(r request, mint func() [32]byte) (facts, error) {
	if s.Status != "" {
		return nil, protocol.Refuse(protocol.Conflict, "the tournament exists already")
	}
	if r.Plan == nil {
		return nil, protocol.Refuse(protocol.Malformed, "create needs a plan")
	}
	plan, err := CompletePlan(*r.Plan)
	if err != nil {
		return nil, err
	}
	seed := mint()
	created := &Created{Owner: r.by, Plan: plan, Seed: hex.EncodeToString(seed[:]), Occurrence: r.Occurrence, Ruleset: newestRuleset}
	if plan.Repeat != nil && created.Occurrence == nil {
		created.Occurrence = &Occurrence{First: *plan.StartsAt, Start: *plan.StartsAt}
	}
	caused := facts{created, &Audited{By: r.by, Action: protocol.DoCreate, Text: r.TextKey}}
	if r.Moderated != nil {
		caused = append(caused, r.Moderated) // A series passes its mark on.
	}
	for i, player := range r.Organisers {
		caused = append(caused, &OrganisersChanged{Owner: r.by, Organisers: r.Organisers[:i+1]}, &Audited{By: r.by, Action: protocol.DoAddOrganiser, Player: player})
	}
	return append(caused, openCheckInIfDue(plan.CheckIn, plan.StartsAt, r.now)...), nil
}

// CreationKey is the key of something that was stored as the tournament was created. All share the prefix of its first name's.
func (s *State) CreationKey(field string) string {
	return strings.TrimSuffix(s.Audit[0].Text, "name") + field
}

func (s *State) decideSystem(r request) (facts, error) {
	switch r.Type {
	case Advance:
		if alarm := s.Alarm(); alarm.IsZero() || (alarm.After(r.now) && alarm.After(r.Deadline)) {
			return nil, nil
		}
		return s.advance(later(r.now, r.Deadline)), nil
	case Results:
		return s.countResults(r.Results), nil
	case Moderate:
		return s.moderate(r), nil
	case Qualify:
		return s.qualify(r.Ranking), nil
	case SetFeed:
		return s.setFeed(r.Feed), nil
	case Outage:
		return s.makeUp(r.From, r.Until), nil
	}
	return nil, protocol.Refuse(protocol.Malformed, "the service has no command %.40q", r.Type)
}

// makeUp gives an arena, a break or a wait for players back the part of an outage that fell within it.
func (s *State) makeUp(from, until time.Time) facts {
	if s.Until.IsZero() || s.Status != protocol.TournamentRunning {
		if until.Sub(from) > seconds(secondsPerDay) && !s.Ended() {
			// A long outage, such as the age of a backup, is no idleness of the organisers.
			return facts{&ClockMoved{Until: s.Until, MadeUp: until.UTC()}}
		}
		return nil
	}
	from = later(from, s.MadeUp)
	if len(s.Rounds) > 0 {
		round := s.Rounds[len(s.Rounds)-1]
		from = later(from, later(round.Began, round.Ended))
	}
	if !until.After(from) || from.After(s.Until) {
		return nil
	}
	return facts{&ClockMoved{Until: s.Until.Add(until.Sub(from)), MadeUp: until.UTC()}}
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func conflict(format string, args ...any) error {
	return protocol.Refuse(protocol.Conflict, format, args...)
}

func badOption(format string, args ...any) error {
	return protocol.Refuse(protocol.BadOption, format, args...)
}

// Created begins the log. Its plan has the defaults filled in.
type Created struct {
	Owner string                  `json:"owner"`
	Plan  protocol.TournamentPlan `json:"plan"`
	Seed  string                  `json:"seed"`
	// Ruleset is the version of the ruleset. It is left out for version 1.
	Ruleset int `json:"ruleset,omitempty"`
	// Occurrence is set for a tournament of a series.
	Occurrence *Occurrence `json:"occurrence,omitempty"`
}

func (*Created) EventType() string { return "created" }

func (e *Created) apply(s *State, at time.Time) {
	s.Owner, s.Plan, s.Seed, s.Created = e.Owner, e.Plan, e.Seed, at
	s.Status, s.Ruleset = protocol.TournamentOpen, max(e.Ruleset, 1)
	s.Occurrence = e.Occurrence
}
