package domain

import (
	"cmp"
	"encoding/hex"

	"hellapagos/internal/domain/deal"
	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
)

func (s *State) create(request *Request) ([]events.Event, error) {
	if s.Phase != "" {
		if request.System || request.By == s.Creator {
			return nil, nil
		}
		return nil, protocol.Refuse(protocol.Conflict, "this table exists already")
	}
	table := cmp.Or(request.Table, &protocol.NewTable{})
	created, err := firstEvent(request, table)
	if err != nil {
		return nil, err
	}
	d := s.draft(request.Now)
	d.emit(created)
	for _, sitter := range sitters(request, table) {
		if err := d.admit(sitter); err != nil {
			return nil, err
		}
	}
	if created.Host == "" {
		if err := d.checkEnoughPlayers(); err != nil {
			return nil, err
		}
		d.setUp()
		if len(request.Bars) > 0 {
			d.bar(request.Bars)
		}
	}
	return d.events, nil
}

func firstEvent(request *Request, table *protocol.NewTable) (*events.Created, error) {
	seated := len(table.Seated) > 0
	serviceOrigin := table.Origin != nil && table.Origin.Kind != protocol.OriginRematch
	if !request.System && (seated || serviceOrigin || table.Seed != "") {
		return nil, protocol.Refuse(protocol.Malformed, "only the service may seat a table, or give its seed or origin")
	}
	if err := CheckSettings(table.Settings); err != nil {
		return nil, err
	}
	seed, err := deal.ParseSeed(table.Seed)
	if table.Seed == "" {
		seed = request.Seed()
	} else if err != nil {
		return nil, protocol.Refuse(protocol.Malformed, "%v", err)
	}
	settings := withDefaults(table.Settings)
	created := &events.Created{
		RulesVersion: cmp.Or(request.RulesVersion, ruleset.ForPreset(settings.Preset).Version),
		Seed:         hex.EncodeToString(seed[:]),
		Settings:     settings,
		Origin:       table.Origin,
		Invited:      table.Invited,
	}
	if !seated {
		created.Host = request.By
	}
	return created, nil
}

// sitters lists a new table's first players, in the order of joining.
func sitters(request *Request, table *protocol.NewTable) []protocol.Sitter {
	all := append([]protocol.Sitter(nil), table.Seated...)
	if len(all) == 0 && request.By != "" {
		all = append(all, protocol.Sitter{Player: request.By, Entropy: request.Entropy})
	}
	for _, strength := range table.Bots {
		all = append(all, protocol.Sitter{Bot: cmp.Or(strength, protocol.Normal)})
	}
	return all
}

func (d *draft) admit(sitter protocol.Sitter) error {
	if sitter.Player == "" && sitter.Bot != "" {
		sitter.Player = d.freeBotID()
	}
	if _, twice := d.SeatOf(sitter.Player); twice || sitter.Player == "" {
		return protocol.Refuse(protocol.Malformed, "each seat needs a player of its own")
	}
	if err := cmp.Or(checkEntropy(sitter.Entropy), CheckStrength(sitter.Bot), d.checkRoom()); err != nil {
		return err
	}
	d.emit(&events.Joined{Player: sitter.Player, Bot: sitter.Bot, Entropy: sitter.Entropy})
	return nil
}
