package rules

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
)

// Role is who may send a command.
type Role int

// The roles, each of which includes those before it.
const (
	Player Role = iota
	Organiser
	Owner
)

// The refusals for someone who lacks a role.
var (
	ErrNotOrganiser = protocol.Refuse(protocol.NotHost, "only an organiser may do this")
	ErrNotOwner     = protocol.Refuse(protocol.NotHost, "only the owner may do this")
)

// Command declares something that a person may send. An organiser's command leaves a line in the audit log.
type Command struct {
	Type protocol.TournamentAction
	By   Role
	// OwnRoute keeps it off the commands route: the service has to check a code or a file first.
	OwnRoute bool
	// fields are the JSON names that it takes, parted by spaces. Any command takes id, entropy and reason.
	fields string
	// needsText refuses it without its text or reason.
	needsText bool
	// afterEnd lets an organiser's command be decided when the tournament has ended.
	afterEnd bool
	// whileDown lets a command be decided when the tournament is taken down.
	whileDown bool
	unaudited bool
	decide    func(*State, request) (facts, error)
}

// topic is the commands and the event types that one file declares.
type topic struct {
	commands []Command
	events   facts
}

var commands, catalog = index(entry, invitations, qualifiers, arenas, schedules, rosters, control, rulings, organisers, conduct, shortage, flags, eventChat, seasons, repeats, sanctions, webhooks, topic{events: facts{
	&Created{}, &StageReached{}, &CutMade{}, &RoundBegan{}, &TablesSeated{}, &SeatingClosed{}, &RoundEnded{}, &GameEnded{},
}})

func index(topics ...topic) (map[protocol.TournamentAction]Command, events.Catalog) {
	byType, examples := map[protocol.TournamentAction]Command{}, facts{}
	for _, t := range topics {
		for _, command := range t.commands {
			byType[command.Type] = command
		}
		examples = append(examples, t.events...)
	}
	return byType, events.NewCatalog(examples...)
}

// CommandOf finds the declaration of a client's command. It refuses a field that the command would pass
// over in silence, since its sender meant something else: a cancel that names a table must not cancel the tournament.
func CommandOf(sent protocol.TournamentCommand) (Command, error) {
	command, known := commands[sent.Type]
	if !known || command.OwnRoute {
		return command, noSuchCommand(sent.Type)
	}
	if sent.All && sent.Entrant != 0 {
		return command, protocol.Refuse(protocol.Malformed, `%s takes "entrant" or "all", not both`, sent.Type)
	}
	if sent.Entrant != 0 && len(sent.Entrants) > 0 {
		return command, protocol.Refuse(protocol.Malformed, `%s takes "entrant" or "entrants", not both`, sent.Type)
	}
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(Order{TournamentCommand: sent}.Encode(), &fields)
	for _, field := range slices.Sorted(maps.Keys(fields)) {
		if string(fields[field]) != "0" && !command.takes(field) {
			return command, protocol.Refuse(protocol.Malformed, "%s takes no %q, which is for %q", sent.Type, field, takersOf(field))
		}
	}
	return command, nil
}

func (c Command) takes(field string) bool {
	return slices.Contains(strings.Fields("id type entropy reason "+c.fields), field)
}

func takersOf(field string) []protocol.TournamentAction {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(commands)), func(action protocol.TournamentAction) bool { return !commands[action].takes(field) })
}

// TextField names the field of a command that holds its words.
func TextField(action protocol.TournamentAction) string {
	if commands[action].takes("text") {
		return "text"
	}
	return "reason"
}

func noSuchCommand(action protocol.TournamentAction) error {
	return protocol.Refuse(protocol.Malformed, "a tournament has no command %.40q", action)
}

func (s *State) decideCommand(r request) (facts, error) {
	command, known := commands[r.Type]
	r.line = &Audited{By: r.by, Action: r.Type, Text: r.TextKey}
	switch {
	case !known:
		return nil, noSuchCommand(r.Type)
	case s.Down && !command.whileDown:
		return nil, errTakenDown
	case command.By == Player:
		return command.decide(s, r)
	case !s.IsOrganiser(r.by):
		return nil, ErrNotOrganiser
	case command.By == Owner && r.by != s.Owner:
		return nil, ErrNotOwner
	case s.Ended() && !command.afterEnd:
		return nil, errEnded
	case command.needsText && r.TextKey == "":
		return nil, protocol.Refuse(protocol.Malformed, "%s needs a %s", r.Type, TextField(r.Type))
	}
	caused, err := command.decide(s, r)
	if err != nil {
		return nil, err
	}
	if !command.unaudited {
		caused = append(caused, r.line)
	}
	return caused, nil
}
