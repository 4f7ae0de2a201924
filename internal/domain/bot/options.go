package bot

import (
	"slices"

	"hellapagos/internal/protocol"
)

// Options lists the moves that are open to a viewer who may move. Boarding ballots can number over a hundred, so it
// gives the one that names the lowest in standing, and those that differ from it in one name. Each move's
// actions and names are sorted.
func Options(v protocol.View) []protocol.Move {
	legal := v.You.Legal
	switch v.Phase {
	case protocol.PhaseChoose:
		return choiceOptions(legal)
	case protocol.PhaseVote:
		options := []protocol.Move{{}}
		for _, target := range legal.Targets {
			options = append(options, protocol.Move{Expel: &target})
		}
		return options
	default:
		return boardingOptions(lowest(v.Standing, v.You.Seat), legal.Leave)
	}
}

func choiceOptions(legal *protocol.Legal) (options []protocol.Move) {
	for i, action := range legal.Actions {
		options = append(options, protocol.Move{Actions: []protocol.Action{action}})
		if legal.Swap {
			options = append(options, protocol.Move{Actions: []protocol.Action{action}, Swap: true})
		}
		for _, second := range legal.Actions[i:] {
			if legal.MaxActions > 1 {
				options = append(options, protocol.Move{Actions: []protocol.Action{min(action, second), max(action, second)}})
			}
		}
	}
	return options
}

func boardingOptions(others []int, leave int) []protocol.Move {
	usual := slices.Sorted(slices.Values(others[:leave]))
	options := []protocol.Move{{Leave: usual}}
	for _, instead := range others[leave:] {
		for spared := range usual {
			ballot := slices.Clone(usual)
			ballot[spared] = instead
			slices.Sort(ballot)
			options = append(options, protocol.Move{Leave: ballot})
		}
	}
	return options
}
