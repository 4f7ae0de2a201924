package rules

import (
	"cmp"
	"slices"
	"time"
	"unicode/utf8"

	"hellapagos/internal/protocol"
)

const maxEntropy = 64

var entry = topic{
	commands: []Command{
		{Type: protocol.DoJoin, By: Player, fields: "password answer", decide: (*State).join},
		{Type: protocol.DoCheckIn, By: Player, decide: (*State).checkIn},
		{Type: protocol.DoWithdraw, By: Player, whileDown: true, decide: (*State).withdraw},
	},
	events: facts{&Joined{}, &CheckInOpened{}, &CheckedIn{}, &Answered{}, &ProviderNoted{}},
}

func (s *State) join(r request) (facts, error) {
	if err := s.checkEntering(r); err != nil {
		return nil, err
	}
	number := s.NumberOf(r.by)
	if !s.IsNewcomer(r.by) {
		caused, err := s.comeBack(number, r)
		if err == nil && s.Entrant(number).Invited {
			err = s.checkArenaOpen()
		}
		return slices.Concat(caused, s.accept(number, r), s.endRest(number), noteAnswer(number, r)), err
	}
	if s.Plan.Entry == protocol.EntryRoster {
		return nil, protocol.Because("by_link_only").Refuse(protocol.Forbidden, "entry is by personal link or invitation only")
	}
	if err := cmp.Or(s.CheckRoom(1), s.checkProgram(r.by), s.checkNoOtherSeat(r.by, 0), s.checkNetwork(s.byNetwork[r.Network]), s.checkProviders(r)); err != nil {
		return nil, err
	}
	var caused facts
	if number == 0 {
		number = len(s.Entrants) + 1
		caused = facts{&Joined{Player: r.by, Entropy: r.Entropy, Pending: s.Plan.Entry == protocol.EntryApproval}}
	} else {
		caused = facts{&EntrantMoved{Entrant: number}, &InvitationAccepted{Entrant: number, Entropy: r.Entropy}}
	}
	caused = slices.Concat(caused, s.noteNetwork(number, r), noteAnswer(number, r), s.arriveLate(number))
	for _, tag := range r.Providers {
		caused = append(caused, &ProviderNoted{Player: r.by, Tag: tag})
	}
	return caused, nil
}

// IsNewcomer says that a player's join must meet the conditions. So must that of someone who has lost a
// qualifier's place, and now enters an open final like anyone else.
func (s *State) IsNewcomer(player string) bool {
	e := s.Entrant(s.NumberOf(player))
	return e == nil || e.PlaceLost && !isRuling(e.Out) && e.Out != protocol.EntrantRejected && s.Plan.Entry == protocol.EntryOpen
}

// checkProviders is needed as an account can be moved from player to player, and would let each of them in.
func (s *State) checkProviders(r request) error {
	if slices.ContainsFunc(r.Providers, func(tag string) bool { return s.Providers[tag] != "" && s.Providers[tag] != r.by }) {
		return &protocol.Refusal{
			Code: protocol.ConditionUnmet, Condition: "provider", Cause: protocol.Because("provider_used"),
			Detail: "your account at the provider has been used to join this tournament as another player",
		}
	}
	return nil
}

func noteAnswer(entrant int, r request) facts {
	if r.TextKey == "" {
		return nil
	}
	return facts{&Answered{Entrant: entrant, Key: r.TextKey}}
}

func (s *State) comeBack(number int, r request) (facts, error) {
	e := s.Entrant(number)
	switch {
	case e.Out == protocol.EntrantRemoved || e.Out == protocol.EntrantRejected || e.Out == protocol.EntrantDisqualified:
		return nil, protocol.Because("put_out").Refuse(protocol.Forbidden, "you were %s by an organiser", e.Out)
	case e.Cuts < s.Cuts:
		return nil, protocol.Because("after_the_cut").Refuse(protocol.Conflict, "the cut has been made without you")
	case e.PlaceLost:
		return nil, protocol.Because("place_lost").Refuse(protocol.Forbidden, "your place has passed to another player; an organiser can invite you again")
	case e.Out == "" || e.Out == protocol.EntrantPending:
		return s.arriveLate(s.awaitedAs(r.by)), nil
	}
	var err error
	if e.Out == protocol.EntrantWithdrawn {
		err = cmp.Or(s.checkReturn(1), s.checkNetwork(e.Network))
	}
	if e.Unlisted {
		return facts{&EntrantMoved{Entrant: number, Out: protocol.EntrantPending}}, err
	}
	return append(facts{&EntrantMoved{Entrant: number}}, s.arriveLate(number)...), err
}

// awaitedAs gives a player's number if they have yet to check in, and else 0.
func (s *State) awaitedAs(player string) int {
	if number := s.NumberOf(player); !s.Entrant(number).CheckedIn {
		return number
	}
	return 0
}

// arriveLate checks in whoever turns up after the start: they are plainly there.
func (s *State) arriveLate(number int) facts {
	if number == 0 || !s.Plan.CheckIn || s.Status == protocol.TournamentOpen {
		return nil
	}
	return facts{&CheckedIn{Entrant: number}}
}

func (s *State) checkIn(r request) (facts, error) {
	if err := s.checkEntering(r); err != nil {
		return nil, err
	}
	number := s.NumberOf(r.by)
	switch {
	case number == 0:
		return nil, errNotEntrant
	case !s.checkInIsOpen():
		return nil, protocol.Because("check_in_closed").Refuse(protocol.Conflict, "check-in opens an hour before the start")
	case s.Entrant(number).Out != "" && s.Entrant(number).Out != protocol.EntrantPending:
		return nil, protocol.Because("not_entered").Refuse(protocol.Conflict, "your status is %s", s.Entrant(number).Out)
	case s.Entrant(number).Invited:
		return nil, protocol.Because("not_entered").Refuse(protocol.Conflict, "you are invited; join first")
	case s.Entrant(number).CheckedIn:
		return nil, nil
	}
	return facts{&CheckedIn{Entrant: number, Entropy: r.Entropy}}, nil
}

func (s *State) checkInIsOpen() bool {
	return !s.Plan.CheckIn || s.CheckInOpen || s.Plan.StartsAt == nil || s.Status != protocol.TournamentOpen
}

func (s *State) withdraw(r request) (facts, error) {
	number := s.NumberOf(r.by)
	switch {
	case number == 0:
		return nil, errNotEntrant
	case s.Ended():
		return nil, errEnded
	case s.Entrant(number).Out != "" && s.Entrant(number).Out != protocol.EntrantPending:
		return nil, nil
	}
	return facts{&EntrantMoved{Entrant: number, Out: protocol.EntrantWithdrawn}}, nil
}

func (s *State) checkProgram(player string) error {
	if s.Plan.Conditions.NoBots && protocol.IsProgram(player) {
		return protocol.RefuseEntry("no_bots", "this tournament is for people only, and this player signed up as a bot")
	}
	return nil
}

func (s *State) checkEntering(r request) error {
	if s.Ended() {
		return protocol.Because("tournament_ended").Refuse(protocol.AlreadyStarted, "the tournament has ended")
	}
	if utf8.RuneCountInString(r.Entropy) > maxEntropy {
		return protocol.Refuse(protocol.Malformed, "entropy is longer than %d characters", maxEntropy)
	}
	return nil
}

// CheckRoom refuses unless so many new entrants may be added now.
func (s *State) CheckRoom(count int) error {
	switch {
	case s.Ended():
		return protocol.Because("tournament_ended").Refuse(protocol.AlreadyStarted, "the tournament has ended")
	case count > 0 && s.Status != protocol.TournamentOpen && (!s.Plan.LateJoin || s.Cuts > 0):
		return protocol.Refuse(protocol.AlreadyStarted, "the tournament has started, and takes no newcomers")
	case count > 0 && s.checkArenaOpen() != nil:
		return s.checkArenaOpen()
	}
	if room := min(s.Plan.MaxEntrants-s.Census.Placed, MaxEntrants-len(s.Entrants)); count > room {
		return protocol.Refuse(protocol.TableFull, "the tournament has room for %d more of %d entrants", room, s.Plan.MaxEntrants)
	}
	return nil
}

// checkReturn refuses to let so many entrants back in if others have taken their room.
func (s *State) checkReturn(count int) error {
	if room := max(0, s.Plan.MaxEntrants-s.Census.Placed); count > room && !s.Ended() {
		return protocol.Refuse(protocol.TableFull, "the tournament has room for %d more of %d entrants", room, s.Plan.MaxEntrants)
	}
	return nil
}

var (
	errNotEntrant = protocol.Refuse(protocol.NotSeated, "you have not entered this tournament")
	errEnded      = protocol.Because("tournament_ended").Refuse(protocol.Conflict, "the tournament has ended")
)

// Joined gives a player the next number.
type Joined struct {
	Player  string `json:"player"`
	Entropy string `json:"entropy,omitempty"`
	Pending bool   `json:"pending,omitempty"`
}

func (*Joined) EventType() string { return "joined" }

func (e *Joined) apply(s *State, _ time.Time) {
	entrant := Entrant{Player: e.Player, Entropy: e.Entropy, Unlisted: e.Pending}
	if e.Pending {
		entrant.Out = protocol.EntrantPending
	}
	s.admit(entrant)
}

// CheckInOpened lets entrants check in.
type CheckInOpened struct{}

func (*CheckInOpened) EventType() string { return "check_in_opened" }

func (*CheckInOpened) apply(s *State, _ time.Time) { s.CheckInOpen = true }

// CheckedIn says that an entrant is there.
type CheckedIn struct {
	Entrant int    `json:"entrant"`
	Entropy string `json:"entropy,omitempty"`
}

func (*CheckedIn) EventType() string { return "checked_in" }

func (e *CheckedIn) apply(s *State, _ time.Time) {
	s.change(e.Entrant, func(entrant *Entrant) {
		entrant.CheckedIn = true
		if e.Entropy != "" {
			entrant.Entropy = e.Entropy
		}
	})
}

// Answered gives or replaces an entrant's answer to the tournament's question.
type Answered struct {
	Entrant int    `json:"entrant"`
	Key     string `json:"key"`
}

func (*Answered) EventType() string { return "answered" }

func (e *Answered) apply(s *State, _ time.Time) { s.Entrant(e.Entrant).Answer = e.Key }

// ProviderNoted says which account at the site's provider let a player in. Its Tag is random.
type ProviderNoted struct {
	Player string `json:"player"`
	Tag    string `json:"tag"`
}

func (*ProviderNoted) EventType() string { return "provider_noted" }

func (e *ProviderNoted) apply(s *State, _ time.Time) {
	if s.Providers == nil {
		s.Providers = map[string]string{}
	}
	s.Providers[e.Tag] = e.Player
}
