package rules

import (
	"slices"
	"time"

	"hellapagos/internal/protocol"
)

const (
	maxOrganisers = 50
	maxPlayerID   = 64
)

var organisers = topic{
	commands: []Command{
		{Type: protocol.DoAnnounce, By: Organiser, fields: "text", needsText: true, afterEnd: true, decide: (*State).onlySay},
		{Type: protocol.DoRename, By: Organiser, fields: "text", needsText: true, afterEnd: true, decide: (*State).onlySay},
		{Type: protocol.DoDescribe, By: Organiser, fields: "text", afterEnd: true, decide: (*State).onlySay},
		{Type: protocol.DoRedact, By: Organiser, fields: "number", afterEnd: true, decide: (*State).redact},
		{Type: protocol.DoAddOrganiser, By: Owner, fields: "player", afterEnd: true, decide: (*State).addOrganiser},
		{Type: protocol.DoRemoveOrganiser, By: Owner, fields: "player", afterEnd: true, decide: (*State).removeOrganiser},
		{Type: protocol.DoResetRecovery, By: Owner, afterEnd: true, decide: (*State).resetRecovery},
		{Type: protocol.DoRecover, By: Player, OwnRoute: true, decide: (*State).recoverOwnership},
	},
	events: facts{&Audited{}, &OrganisersChanged{}},
}

// onlySay is for the actions whose line in the audit log is their whole effect.
func (s *State) onlySay(request) (facts, error) { return nil, nil }

func (s *State) redact(r request) (facts, error) {
	if r.Number < 1 || r.Number > len(s.Audit) {
		return nil, protocol.Refuse(protocol.NotFound, "the audit log has no line %d", r.Number)
	}
	if r.Number == s.Named {
		return nil, protocol.Because("line_holds_name").Refuse(protocol.Conflict, "that line holds the tournament's name; rename it first")
	}
	r.line.Redacts = r.Number
	return nil, nil
}

func (s *State) addOrganiser(r request) (facts, error) {
	switch {
	case r.Player == "" || len(r.Player) > maxPlayerID:
		return nil, protocol.Because("needs_player_id").Refuse(protocol.Malformed, "add_organiser needs a player's ID")
	case s.IsOrganiser(r.Player):
		return nil, protocol.Because("organiser_already").Refuse(protocol.Conflict, "that player is an organiser already")
	case len(s.Organisers) >= maxOrganisers:
		return nil, protocol.Because("too_many", "max", maxOrganisers).Refuse(protocol.Conflict, "a tournament has at most %d co-organisers", maxOrganisers)
	}
	r.line.Player = r.Player
	return facts{&OrganisersChanged{s.Owner, append(slices.Clone(s.Organisers), r.Player), s.Recovery}}, nil
}

func (s *State) removeOrganiser(r request) (facts, error) {
	if !slices.Contains(s.Organisers, r.Player) {
		return nil, protocol.Refuse(protocol.NotFound, "that player is no co-organiser")
	}
	r.line.Player = r.Player
	return facts{&OrganisersChanged{s.Owner, s.organisersBut(r.Player), s.Recovery}}, nil
}

func (s *State) resetRecovery(request) (facts, error) {
	return facts{&OrganisersChanged{s.Owner, s.Organisers, s.Recovery + 1}}, nil
}

func (s *State) recoverOwnership(r request) (facts, error) {
	if r.Generation != s.Recovery {
		return nil, protocol.Because("wrong_recovery_code").Refuse(protocol.Forbidden, "this recovery code has been used or replaced")
	}
	return facts{
		&OrganisersChanged{r.by, s.organisersBut(r.by), s.Recovery + 1},
		&Audited{By: r.by, Action: protocol.DoRecover, Player: s.Owner},
	}, nil
}

func (s *State) organisersBut(player string) []string {
	return slices.DeleteFunc(slices.Clone(s.Organisers), func(other string) bool { return other == player })
}

// Audited is a line of the audit log. The events beside it say what the action changed.
type Audited struct {
	By     string                    `json:"by"`
	Action protocol.TournamentAction `json:"action"`
	// Text is the key that the organiser's words are stored under.
	Text     string     `json:"text,omitempty"`
	Entrant  int        `json:"entrant,omitempty"`
	Entrants []int      `json:"entrants,omitempty"`
	Player   string     `json:"player,omitempty"`
	Place    Place      `json:"place,omitzero"`
	Winners  []int      `json:"winners,omitempty"`
	Count    int        `json:"count,omitempty"`
	Stage    int        `json:"stage,omitempty"`
	Seconds  int        `json:"seconds,omitempty"`
	StartsAt *time.Time `json:"starts_at,omitempty"`
	Redacts  int        `json:"redacts,omitempty"`
	// At and Redacted are filled in by the state.
	At       time.Time `json:"at,omitzero"`
	Redacted bool      `json:"redacted,omitempty"`
}

func (*Audited) EventType() string { return "audited" }

func (e *Audited) apply(s *State, at time.Time) {
	line := *e
	line.At = at
	s.Audit = append(s.Audit, line)
	switch number := len(s.Audit); e.Action {
	case protocol.DoCreate, protocol.DoRename:
		s.Named = number
	case protocol.DoDescribe:
		s.Described = number
	case protocol.DoAnnounce:
		s.Announced = append(s.Announced, number)
	case protocol.DoMessage:
		entrant := s.Entrant(e.Entrant)
		entrant.Messages = append(entrant.Messages, number)
	case protocol.DoProlong:
		s.Prolonged = append(s.Prolonged, number)
	case protocol.DoRedact:
		s.Audit[e.Redacts-1].Redacted = true
	}
}

// OrganisersChanged says who runs the tournament now, and which recovery code holds.
type OrganisersChanged struct {
	Owner      string   `json:"owner"`
	Organisers []string `json:"organisers"`
	Recovery   int      `json:"recovery"`
}

func (*OrganisersChanged) EventType() string { return "organisers_changed" }

func (e *OrganisersChanged) apply(s *State, _ time.Time) {
	s.Owner, s.Organisers, s.Recovery = e.Owner, e.Organisers, e.Recovery
}
