package rules

import (
	"cmp"
	"slices"
	"time"

	"hellapagos/internal/protocol"
)

// conduct is how organisers and entrants reach each other, and how order is kept.
var conduct = topic{
	commands: []Command{
		{Type: protocol.DoMessage, By: Organiser, fields: "entrant text", needsText: true, afterEnd: true, decide: (*State).message},
		{Type: protocol.DoMute, By: Organiser, fields: "entrant", afterEnd: true, decide: (*State).mute},
		{Type: protocol.DoUnmute, By: Organiser, fields: "entrant", afterEnd: true, decide: (*State).mute},
		{Type: protocol.DoHideName, By: Organiser, fields: "entrant", afterEnd: true, decide: (*State).hideName},
		{Type: protocol.DoShowName, By: Organiser, fields: "entrant", afterEnd: true, decide: (*State).hideName},
		{Type: protocol.DoHideTeam, By: Organiser, fields: "entrant", afterEnd: true, decide: (*State).hideTeam},
		{Type: protocol.DoShowTeam, By: Organiser, fields: "entrant", afterEnd: true, decide: (*State).hideTeam},
		{Type: protocol.DoCallOrganiser, By: Player, decide: (*State).callOrganiser},
		{Type: protocol.DoCloseCall, By: Organiser, fields: "entrant", afterEnd: true, decide: (*State).closeCall},
	},
	events: facts{&Muted{}, &NameHidden{}, &TeamHidden{}, &OrganiserCalled{}, &CallClosed{}},
}

// message has its whole effect in its line of the audit log.
func (s *State) message(r request) (facts, error) {
	_, err := s.personOf(r)
	return nil, err
}

func (s *State) mute(r request) (facts, error) {
	_, err := s.personOf(r)
	return facts{&Muted{Entrant: r.Entrant, Muted: r.Type == protocol.DoMute}}, err
}

func (s *State) hideName(r request) (facts, error) {
	_, err := s.personOf(r)
	return facts{&NameHidden{Entrant: r.Entrant, Hidden: r.Type == protocol.DoHideName}}, err
}

func (s *State) hideTeam(r request) (facts, error) {
	e, err := s.entrantOf(r)
	if err != nil || e.Team == 0 {
		return nil, cmp.Or(err, protocol.Because("no_team", "entrant", r.Entrant).Refuse(protocol.Conflict, "entrant %d is in no team", r.Entrant))
	}
	return facts{&TeamHidden{Entrant: r.Entrant, Team: e.Team, Hidden: r.Type == protocol.DoHideTeam}}, nil
}

func (s *State) personOf(r request) (*Entrant, error) {
	e, err := s.entrantOf(r)
	if err == nil && e.Bot != "" {
		err = protocol.Because("entrant_is_bot").Refuse(protocol.Conflict, "entrant %d is one of the service's bots", r.Entrant)
	}
	return e, err
}

// Call is an entrant's call for an organiser to come to a table.
type Call struct {
	Entrant int       `json:"entrant"`
	Place   Place     `json:"place"`
	At      time.Time `json:"at"`
}

// HasCalled says whether an entrant has an open call.
func (s *State) HasCalled(entrant int) bool {
	return slices.ContainsFunc(s.Calls, func(call Call) bool { return call.Entrant == entrant })
}

func (s *State) callOrganiser(r request) (facts, error) {
	number := s.NumberOf(r.by)
	e := s.Entrant(number)
	switch {
	case e == nil:
		return nil, errNotEntrant
	case s.Ended():
		return nil, errEnded
	case len(e.Tables) == 0:
		return nil, protocol.Because("not_seated_yet").Refuse(protocol.Conflict, "you have not been seated at a table yet")
	case s.HasCalled(number):
		return nil, nil
	}
	return facts{&OrganiserCalled{Entrant: number, Place: s.PlaceOf(int(e.Tables[len(e.Tables)-1]))}}, nil
}

func (s *State) closeCall(r request) (facts, error) {
	_, err := s.entrantOf(r)
	if err == nil && !s.HasCalled(r.Entrant) {
		err = protocol.Because("not_now").Refuse(protocol.Conflict, "entrant %d has no open call", r.Entrant)
	}
	return facts{&CallClosed{Entrant: r.Entrant}}, err
}

// Muted keeps an entrant out of the chat of the tournament's tables, or lets them back in.
type Muted struct {
	Entrant int  `json:"entrant"`
	Muted   bool `json:"muted"`
}

func (*Muted) EventType() string { return "muted" }

func (e *Muted) apply(s *State, _ time.Time) { s.Entrant(e.Entrant).Muted = e.Muted }

// NameHidden hides an entrant's name from all but the organisers, or shows it again.
type NameHidden struct {
	Entrant int  `json:"entrant"`
	Hidden  bool `json:"hidden"`
}

func (*NameHidden) EventType() string { return "name_hidden" }

func (e *NameHidden) apply(s *State, _ time.Time) { s.Entrant(e.Entrant).NameHidden = e.Hidden }

// TeamHidden is NameHidden for the name of an entrant's team, wherever it stands.
type TeamHidden struct {
	Entrant int  `json:"entrant"`
	Team    int  `json:"team"`
	Hidden  bool `json:"hidden"`
}

func (*TeamHidden) EventType() string { return "team_hidden" }

func (e *TeamHidden) apply(s *State, _ time.Time) {
	if s.HiddenTeams == nil {
		s.HiddenTeams = map[int]bool{}
	}
	s.HiddenTeams[e.Team] = e.Hidden
}

// OrganiserCalled opens a call to the entrant's latest table.
type OrganiserCalled struct {
	Place
	Entrant int `json:"entrant"`
}

func (*OrganiserCalled) EventType() string { return "organiser_called" }

func (e *OrganiserCalled) apply(s *State, at time.Time) {
	s.Calls = append(s.Calls, Call{e.Entrant, e.Place, at})
}

// CallClosed says that an organiser has dealt with a call.
type CallClosed struct {
	Entrant int `json:"entrant"`
}

func (*CallClosed) EventType() string { return "call_closed" }

func (e *CallClosed) apply(s *State, _ time.Time) {
	s.Calls = slices.DeleteFunc(s.Calls, func(call Call) bool { return call.Entrant == e.Entrant })
}
