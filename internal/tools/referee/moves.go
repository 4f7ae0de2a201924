package referee

import (
	"encoding/json"
	"fmt"
	"slices"

	"hellapagos/internal/protocol"
)

type parser func(entry json.RawMessage) (*protocol.Move, error)

// parseMoves reads entries by seat, where null is no move.
func parseMoves(entries []json.RawMessage, parse parser) ([]*protocol.Move, error) {
	moves := make([]*protocol.Move, len(entries))
	for seat, entry := range entries {
		if string(entry) == "null" {
			continue
		}
		var err error
		if moves[seat], err = parse(entry); err != nil {
			return nil, fmt.Errorf("seat %d: %w", seat, err)
		}
	}
	return moves, nil
}

func parseChoice(entry json.RawMessage) (*protocol.Move, error) {
	var action protocol.Action
	if json.Unmarshal(entry, &action) == nil {
		return &protocol.Move{Actions: []protocol.Action{action}}, nil
	}
	if entry[0] != '{' {
		return nil, fmt.Errorf(`a choice is an action, {"actions": [...]} or null, not %s`, excerpt(entry))
	}
	var choice struct {
		Actions []protocol.Action `json:"actions"`
		Swap    bool              `json:"swap"`
	}
	err := decodeObject(entry, &choice)
	return &protocol.Move{Actions: choice.Actions, Swap: choice.Swap}, err
}

func parseBallot(entry json.RawMessage) (*protocol.Move, error) {
	var word string
	if json.Unmarshal(entry, &word) == nil && word == "no" {
		return &protocol.Move{}, nil
	}
	var seat int
	if json.Unmarshal(entry, &seat) != nil {
		return nil, fmt.Errorf(`a ballot is "no", a seat's number or null, not %s`, excerpt(entry))
	}
	return &protocol.Move{Expel: &seat}, nil
}

func parseBoarding(entry json.RawMessage) (*protocol.Move, error) {
	// Into plain ints, a null would be read as seat 0.
	var seats []*int
	if json.Unmarshal(entry, &seats) != nil || slices.Contains(seats, nil) {
		return nil, fmt.Errorf("a boarding ballot is a list of seats' numbers, or null, not %s", excerpt(entry))
	}
	move := &protocol.Move{}
	for _, seat := range seats {
		move.Leave = append(move.Leave, *seat)
	}
	return move, nil
}
