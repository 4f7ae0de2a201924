// Package simulate plays bots against each other in memory, through the rules engine and their own views.
package simulate

import (
	"encoding/hex"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"hellapagos/internal/domain"
	"hellapagos/internal/domain/bot"
	"hellapagos/internal/domain/deal"
	"hellapagos/internal/domain/view"
	"hellapagos/internal/protocol"
)

// Plan says what to play. The same plan gives the same report.
type Plan struct {
	Games, Seats int
	Settings     protocol.Settings
	// Strengths are dealt to the players in turn, and go on from one game to the next.
	Strengths []protocol.Strength
	Seed      uint64
}

// Run plays the games of a plan.
func Run(plan Plan) (*Report, error) {
	if err := plan.check(); err != nil {
		return nil, err
	}
	report := newReport(plan)
	random := rand.New(rand.NewPCG(plan.Seed, 0))
	for game := range plan.Games {
		state, err := play(plan.table(game, random), random)
		if err != nil {
			return nil, fmt.Errorf("game %d: %w", game+1, err)
		}
		report.add(state)
	}
	return report, nil
}

func (p Plan) check() error {
	unknown := slices.IndexFunc(p.Strengths, func(strength protocol.Strength) bool { return !slices.Contains(strengths, strength) })
	switch err := domain.CheckSettings(p.Settings); {
	case err != nil:
		return errors.New(protocol.AsRefusal(err).Detail)
	case p.Games < 1:
		return fmt.Errorf("games must be 1 or more, not %d", p.Games)
	case p.Seats < domain.MinSeats || p.Seats > domain.MaxSeats:
		return fmt.Errorf("seats must be from %d to %d, not %d", domain.MinSeats, domain.MaxSeats, p.Seats)
	case len(p.Strengths) == 0:
		return errors.New("at least one strength is needed")
	case unknown >= 0:
		return fmt.Errorf("a strength is easy, normal or hard, not %q", p.Strengths[unknown])
	}
	return nil
}

func (p Plan) table(game int, random *rand.Rand) protocol.NewTable {
	var seed [32]byte
	for i := range seed {
		seed[i] = byte(random.Uint32())
	}
	table := protocol.NewTable{Settings: p.Settings, Seed: hex.EncodeToString(seed[:])}
	for i := range p.Seats {
		table.Seated = append(table.Seated, protocol.Sitter{Bot: p.Strengths[(game*p.Seats+i)%len(p.Strengths)]})
	}
	return table
}

func play(table protocol.NewTable, random *rand.Rand) (*domain.State, error) {
	state := domain.New("simulation")
	_, err := state.Submit(domain.SeatRequest(table))
	for seat := 0; err == nil && !state.Finished(); seat = (seat + 1) % len(state.Seats) {
		if state.Awaits(seat) {
			player := state.Seats[seat]
			command, _ := bot.Move(view.For(state, 0, nil, player.Player), player.Bot, random.Uint64())
			_, err = state.Submit(&domain.Request{Order: protocol.Order{Command: command}, By: player.Player})
		}
	}
	return state, err
}

// dealt gives the characters as they were before any swap.
func dealt(state *domain.State) []protocol.Character {
	return deal.New(state.SeedBytes(), state.Entropy).Characters(state.Ruleset().IDs())
}
