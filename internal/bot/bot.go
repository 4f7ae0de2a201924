// Package bot turns a seat's view into a move. It knows nothing that a person in that seat would not.
package bot

import (
	"slices"

	"hellapagos/internal/protocol"
)

// Move is the bot's move in the open phase, or false if it has none to make. It has no ID yet.
// The same view, strength and seed give the same move.
func Move(v protocol.View, _ protocol.Strength, _ uint64) (protocol.Command, bool) {
	if v.You == nil || v.You.Legal == nil {
		return protocol.Command{}, false
	}
	command := protocol.Command{Type: protocol.CommandType(v.Phase), Step: &v.Step}
	me := v.Seats[v.You.Seat]
	switch {
	case v.Phase == protocol.PhaseBoard:
		others := slices.DeleteFunc(slices.Clone(v.Standing), func(seat int) bool { return seat == v.You.Seat })
		command.Leave = others[len(others)-v.You.Legal.Leave:]
	case v.Phase == protocol.PhaseVote:
	case me.Water == 0:
		command.Actions = []protocol.Action{protocol.ActionWater}
	case me.Food == 0:
		command.Actions = []protocol.Action{protocol.ActionFood}
	default:
		command.Actions = []protocol.Action{protocol.ActionBuild}
	}
	return command, true
}

// Remark is a quick phrase that the bot says, now and then, before it moves.
func Remark(v protocol.View, _ protocol.Strength, seed uint64) (protocol.Command, bool) {
	return protocol.Command{Type: protocol.Say, Phrase: protocol.PhraseBuild}, v.Step == 1 && seed%4 == 0
}
