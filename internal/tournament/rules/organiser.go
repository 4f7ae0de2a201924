package rules

import (
	"slices"

	"hellapagos/internal/protocol"
)

const (
	maxOrganisers = 50
	maxPlayerID   = 64
)

// power is something that an organiser may do. Its decide fills in the line for the audit log.
type power struct {
	decide     func(*State, request, *Audited) (facts, error)
	ownerOnly  bool
	needsText  bool
	afterwards bool
}

var powers = map[protocol.TournamentAction]power{
	protocol.DoAddBots:         {decide: (*State).addBots},
	protocol.DoImport:          {decide: (*State).importRoster},
	protocol.DoApprove:         {decide: (*State).approve},
	protocol.DoReject:          {decide: (*State).reject},
	protocol.DoRemove:          {decide: (*State).remove},
	protocol.DoReissueLink:     {decide: (*State).reissueLink},
	protocol.DoSchedule:        {decide: (*State).schedule},
	protocol.DoStart:           {decide: (*State).start},
	protocol.DoGo:              {decide: (*State).giveGo},
	protocol.DoPause:           {decide: (*State).pause},
	protocol.DoResume:          {decide: (*State).resume},
	protocol.DoProlong:         {decide: (*State).prolong},
	protocol.DoDisqualify:      {decide: (*State).disqualify, afterwards: true, needsText: true},
	protocol.DoReinstate:       {decide: (*State).reinstate, afterwards: true},
	protocol.DoVoid:            {decide: (*State).void, afterwards: true, needsText: true},
	protocol.DoCorrect:         {decide: (*State).correct, afterwards: true, needsText: true},
	protocol.DoAnnounce:        {decide: (*State).onlySay, afterwards: true, needsText: true},
	protocol.DoRename:          {decide: (*State).onlySay, afterwards: true, needsText: true},
	protocol.DoRedact:          {decide: (*State).redact, afterwards: true},
	protocol.DoAddOrganiser:    {decide: (*State).addOrganiser, afterwards: true, ownerOnly: true},
	protocol.DoRemoveOrganiser: {decide: (*State).removeOrganiser, afterwards: true, ownerOnly: true},
	protocol.DoResetRecovery:   {decide: (*State).resetRecovery, afterwards: true, ownerOnly: true},
	protocol.DoCancel:          {decide: (*State).cancel, ownerOnly: true},
}

// IsAudited says whether a command leaves a line in the audit log, and so may carry words.
func IsAudited(action protocol.TournamentAction) bool {
	_, audited := powers[action]
	return audited
}

// The refusals for someone who lacks a role.
var (
	ErrNotOrganiser = protocol.Refuse(protocol.NotHost, "only an organiser may do this")
	ErrNotOwner     = protocol.Refuse(protocol.NotHost, "only the owner may do this")
)

func (s *State) decideOrganiser(r request) (facts, error) {
	power, known := powers[r.Type]
	switch {
	case !known && r.Type != StageRoster:
		return nil, protocol.Refuse(protocol.Malformed, "a tournament has no command %.40q", r.Type)
	case !s.IsOrganiser(r.by):
		return nil, ErrNotOrganiser
	case r.Type == StageRoster:
		return s.stageRoster(r)
	case power.ownerOnly && r.by != s.Owner:
		return nil, ErrNotOwner
	case s.Ended() && r.Type == protocol.DoStart:
		return nil, errStarted
	case s.Ended() && !power.afterwards:
		return nil, errEnded
	case power.needsText && r.TextKey == "":
		return nil, protocol.Refuse(protocol.Malformed, "%s needs a %s", r.Type, TextField(r.Type))
	}
	line := &Audited{By: r.by, Action: r.Type, Text: r.TextKey}
	caused, err := power.decide(s, r, line)
	if err != nil {
		return nil, err
	}
	return append(caused, line), nil
}

// TextField names the field of a command that holds its words.
func TextField(action protocol.TournamentAction) string {
	if action == protocol.DoAnnounce || action == protocol.DoRename {
		return "text"
	}
	return "reason"
}

// onlySay is for the actions whose line in the audit log is their whole effect.
func (s *State) onlySay(request, *Audited) (facts, error) { return nil, nil }

func (s *State) redact(r request, line *Audited) (facts, error) {
	if r.Number < 1 || r.Number > len(s.Audit) {
		return nil, protocol.Refuse(protocol.NotFound, "the audit log has no line %d", r.Number)
	}
	if r.Number == s.Named {
		return nil, conflict("that line holds the tournament's name; rename it first")
	}
	line.Redacts = r.Number
	return nil, nil
}

func (s *State) addOrganiser(r request, line *Audited) (facts, error) {
	switch {
	case r.Player == "" || len(r.Player) > maxPlayerID:
		return nil, protocol.Refuse(protocol.Malformed, "add_organiser needs a player's ID")
	case s.IsOrganiser(r.Player):
		return nil, conflict("that player is an organiser already")
	case len(s.Organisers) >= maxOrganisers:
		return nil, conflict("a tournament has at most %d co-organisers", maxOrganisers)
	}
	line.Player = r.Player
	return facts{&OrganisersChanged{s.Owner, append(slices.Clone(s.Organisers), r.Player), s.Recovery}}, nil
}

func (s *State) removeOrganiser(r request, line *Audited) (facts, error) {
	if !slices.Contains(s.Organisers, r.Player) {
		return nil, protocol.Refuse(protocol.NotFound, "that player is no co-organiser")
	}
	line.Player = r.Player
	return facts{&OrganisersChanged{s.Owner, s.organisersBut(r.Player), s.Recovery}}, nil
}

func (s *State) resetRecovery(request, *Audited) (facts, error) {
	return facts{&OrganisersChanged{s.Owner, s.Organisers, s.Recovery + 1}}, nil
}

func (s *State) recoverOwnership(r request) (facts, error) {
	if r.Generation != s.Recovery {
		return nil, protocol.Refuse(protocol.Forbidden, "this recovery code has been used or replaced")
	}
	return facts{
		&OrganisersChanged{r.by, s.organisersBut(r.by), s.Recovery + 1},
		&Audited{By: r.by, Action: protocol.DoRecover, Player: s.Owner},
	}, nil
}

func (s *State) organisersBut(player string) []string {
	return slices.DeleteFunc(slices.Clone(s.Organisers), func(other string) bool { return other == player })
}
