package rules

import (
	"slices"

	"hellapagos/internal/protocol"
)

// CheckFields refuses a field that a client's command would pass over in silence. Its sender meant
// something else: a cancel that names a table must not cancel the tournament.
func CheckFields(c protocol.TournamentCommand) error {
	type actions = []protocol.TournamentAction
	onTable := actions{protocol.DoProlong, protocol.DoVoid, protocol.DoCorrect}
	for _, field := range []struct {
		name   string
		set    bool
		takers actions
	}{
		{"count", c.Count != nil && *c.Count != 0, actions{protocol.DoAddBots}},
		{"strength", c.Strength != "", actions{protocol.DoAddBots}},
		{"entrant", c.Entrant != 0, actions{
			protocol.DoApprove, protocol.DoReject, protocol.DoRemove, protocol.DoDisqualify, protocol.DoReinstate, protocol.DoReissueLink,
		}},
		{"all", c.All, actions{protocol.DoApprove}},
		{"round", c.Round != 0, onTable},
		{"table", c.Table != 0, onTable},
		{"winners", len(c.Winners) > 0, actions{protocol.DoCorrect}},
		{"seconds", c.Seconds != 0, actions{protocol.DoProlong}},
		{"starts_at", c.StartsAt != nil, actions{protocol.DoSchedule}},
		{"player", c.Player != "", actions{protocol.DoAddOrganiser, protocol.DoRemoveOrganiser}},
		{"text", c.Text != "", actions{protocol.DoAnnounce, protocol.DoRename}},
		{"number", c.Number != 0, actions{protocol.DoRedact}},
	} {
		if field.set && !slices.Contains(field.takers, c.Type) {
			return protocol.Refuse(protocol.Malformed, "%.40s takes no %q, which is for %q", c.Type, field.name, field.takers)
		}
	}
	if c.All && c.Entrant != 0 {
		return protocol.Refuse(protocol.Malformed, `approve takes "entrant" or "all", not both`)
	}
	return nil
}
