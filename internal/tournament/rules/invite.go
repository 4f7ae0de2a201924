package rules

import (
	"slices"
	"time"

	"hellapagos/internal/protocol"
)

// MaxInvited is the most players that one command invites.
const MaxInvited = 1000

// invitations let players in by their ID. An invited player enters with a join, and declines by withdrawing.
var invitations = topic{
	commands: []Command{{Type: protocol.DoInvite, By: Organiser, fields: "players", decide: (*State).invite}},
	events:   facts{&Invited{}, &InvitationAccepted{}},
}

// invite passes over whoever is in already, has declined an organiser's invitation, or was put out.
func (s *State) invite(r request) (facts, error) {
	switch {
	case len(r.Players) == 0 || slices.ContainsFunc(r.Players, func(player string) bool { return player == "" || len(player) > maxPlayerID }):
		return nil, protocol.Because("needs_player_id").Refuse(protocol.Malformed, "invite needs players, a list of players' IDs")
	case len(r.Players) > MaxInvited:
		return nil, protocol.Because("too_many", "max", MaxInvited).Refuse(protocol.TooLarge, "players holds at most %d IDs", MaxInvited)
	}
	invited, room := &Invited{}, 0
	for _, player := range r.Players {
		e := s.Entrant(s.NumberOf(player))
		if e != nil && e.Out != protocol.EntrantPending && (!e.PlaceLost || isRuling(e.Out)) || slices.Contains(invited.Players, player) {
			continue
		}
		if s.checkProgram(player) != nil {
			return nil, protocol.RefuseEntry("no_bots", "this tournament is for people only, and %s signed up as a bot", player)
		}
		if err := s.checkNoOtherSeat(player, 0); err != nil {
			return nil, err
		}
		invited.Players = append(invited.Players, player)
		room += s.roomFor(player)
	}
	if len(invited.Players) == 0 {
		return nil, protocol.Because("invited_already").Refuse(protocol.Conflict, "each of these players is an entrant already; reinstate brings back one who is out")
	}
	r.line.Count = len(invited.Players)
	return facts{invited}, s.CheckRoom(room)
}

// roomFor is 1 for a player who would add to those who count against the plan's MaxEntrants, and else 0.
func (s *State) roomFor(player string) int {
	if e := s.Entrant(s.NumberOf(player)); e != nil && takesRoom(e.Out) {
		return 0
	}
	return 1
}

func (s *State) accept(number int, r request) facts {
	if !s.Entrant(number).Invited {
		return nil
	}
	return append(facts{&InvitationAccepted{Entrant: number, Entropy: r.Entropy}}, s.noteNetwork(number, r)...)
}

// Invited keeps a place for each of some players. Those who have no number yet get the next ones.
type Invited struct {
	Players []string `json:"players"`
	// Qualifier is where they won their places. It is empty for an organiser's invitation.
	Qualifier string `json:"qualifier,omitempty"`
}

func (*Invited) EventType() string { return "invited" }

func (e *Invited) apply(s *State, _ time.Time) {
	for _, player := range e.Players {
		number := s.NumberOf(player)
		if number == 0 {
			number = s.admit(Entrant{Player: player})
		}
		s.change(number, func(entrant *Entrant) {
			entrant.Invited, entrant.Qualifier, entrant.Wildcard = true, e.Qualifier, e.Qualifier == ""
			entrant.Out, entrant.Unlisted, entrant.PlaceLost = "", false, false
		})
	}
}

// InvitationAccepted is an invited player's join.
type InvitationAccepted struct {
	Entrant int    `json:"entrant"`
	Entropy string `json:"entropy,omitempty"`
}

func (*InvitationAccepted) EventType() string { return "invitation_accepted" }

func (e *InvitationAccepted) apply(s *State, _ time.Time) {
	s.change(e.Entrant, func(entrant *Entrant) { entrant.Invited, entrant.Entropy = false, e.Entropy })
}
