// Package referee plays a scenario, which fixes the deal and every move, through the rules engine.
package referee

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"hellapagos/internal/domain"
	"hellapagos/internal/domain/record"
	"hellapagos/internal/protocol"
)

type result struct {
	Rounds  []roundResult    `json:"rounds"`
	Ending  *protocol.Ending `json:"ending"`
	Winners []int            `json:"winners"`
}

type roundResult struct {
	Round int           `json:"round"`
	Wood  int           `json:"wood"`
	Seats []record.Seat `json:"seats"`
	Lot   []int         `json:"lot,omitempty"`
}

// Play gives a scenario's result as one line of JSON. An illegal scenario's error names the round,
// the seat and the cause.
func Play(data []byte) ([]byte, error) {
	script, err := read(data)
	if err != nil {
		return nil, err
	}
	played := result{Rounds: []roundResult{}}
	state := domain.NewScripted("scenario", script)
	var lot []int
	state.OnLine(func(line record.Line, _ []byte) {
		if line.Kind == record.Reveal {
			lot = line.Lot
		}
		if line.Kind == record.Outcome {
			played.Rounds = append(played.Rounds, roundResult{line.Round, *line.Wood, line.Seats, lot})
		}
	})
	seating := domain.SeatRequest(script.table())
	seating.RulesVersion = script.RulesVersion
	if _, err := state.Submit(seating); err != nil {
		return nil, errors.New(protocol.AsRefusal(err).Detail)
	}
	for i, round := range script.rounds {
		if err := script.playRound(state, round); err != nil {
			return nil, fmt.Errorf("round %d, %w", i+1, err)
		}
	}
	played.Winners = state.Winners()
	if state.Finished() {
		played.Ending = &state.Ending
	}
	return json.Marshal(played)
}

func (s *scenario) table() protocol.NewTable {
	table := protocol.NewTable{Settings: protocol.Settings{Preset: s.Preset, Options: s.Options}, Seed: strings.Repeat("0", 64)}
	for seat := range s.Dealt {
		table.Seated = append(table.Seated, protocol.Sitter{Player: strconv.Itoa(seat)})
	}
	return table
}

func (s *scenario) playRound(state *domain.State, round round) error {
	if state.Finished() {
		return fmt.Errorf("which is never played: the game ended %s in round %d", state.Ending, state.Round)
	}
	if err := checkIsland(round.Island, len(state.Seats)); err != nil {
		return fmt.Errorf("island: %w", err)
	}
	if err := s.checkLot(state, round.Lot); err != nil {
		return fmt.Errorf("lot: %w", err)
	}
	phases := []struct {
		field   string
		phase   protocol.Phase
		entries []json.RawMessage
		parse   parser
	}{
		{"choices", protocol.PhaseChoose, round.Choices, parseChoice},
		{"ballots", protocol.PhaseVote, round.Ballots, parseBallot},
		{"boarding", protocol.PhaseBoard, round.Boarding, parseBoarding},
	}
	for _, part := range phases {
		moves, err := parseMoves(part.entries, part.parse)
		if err == nil {
			err = playPhase(state, part.phase, moves)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", part.field, err)
		}
	}
	return nil
}

func playPhase(state *domain.State, phase protocol.Phase, moves []*protocol.Move) error {
	switch {
	case state.Phase == phase && len(moves) == 0:
		return fmt.Errorf("missing: the %s phase is held, and needs an entry for each of the %d seats", phase, len(state.Seats))
	case state.Phase == phase:
		return state.PlayPhase(moves)
	case len(moves) == 0:
		return nil
	}
	cause := "no boarding vote is held in this round"
	if phase == protocol.PhaseVote {
		cause = "a sole survivor's round has no vote"
	}
	for seat, move := range moves {
		if move != nil {
			return fmt.Errorf("seat %d: %s", seat, cause)
		}
	}
	if phase == protocol.PhaseBoard {
		return errors.New(cause)
	}
	if len(moves) != len(state.Seats) {
		return fmt.Errorf("there are %d entries for %d seats", len(moves), len(state.Seats))
	}
	return nil
}
