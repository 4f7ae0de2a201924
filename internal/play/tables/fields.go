package tables

import (
	"slices"

	"hellapagos/internal/protocol"
)

// refuseStrayFields refuses a field that belongs to another command: a vote that named its seat under "leave" would
// count as a no. It also keeps what a person writes off the command streams, which no erasure reaches.
func refuseStrayFields(command protocol.Command) error {
	is := func(types ...protocol.CommandType) bool { return slices.Contains(types, command.Type) }
	for _, field := range []struct {
		name          string
		sent, belongs bool
	}{
		{"actions", len(command.Actions) > 0, is(protocol.Choose)},
		{"swap", command.Swap, is(protocol.Choose)},
		{"expel", command.Expel != nil, is(protocol.Vote)},
		{"leave", len(command.Leave) > 0, is(protocol.Board)},
		{"known", len(command.Known) > 0, is(protocol.Choose, protocol.Vote, protocol.Board)},
		{"entropy", command.Entropy != "", is(protocol.Join)},
		{"strength", command.Strength != "", is(protocol.AddBot)},
		{"player", command.Player != "", is(protocol.Remove, protocol.Say)},
		{"settings", command.Settings != nil, is(protocol.Configure)},
		{"text", command.Text != "", is(protocol.Say)},
		{"phrase", command.Phrase != "", is(protocol.Say)},
	} {
		if field.sent && !field.belongs {
			return protocol.Refuse(protocol.Malformed, "%.40s takes no %q", command.Type, field.name)
		}
	}
	return nil
}
