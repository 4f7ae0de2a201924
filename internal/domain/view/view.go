// Package view says what each viewer sees of a table. It names what is visible, and never copies
// the state to delete from it.
package view

import (
	"slices"
	"strconv"
	"strings"

	"hellapagos/internal/domain"
	"hellapagos/internal/domain/deal"
	"hellapagos/internal/protocol"
)

// Public is a spectator's view. It stays as it is when the state moves on.
func Public(state *domain.State, version int, name func(player string) string) protocol.View {
	v := protocol.View{
		Game: state.ID, Version: version, RulesVersion: state.RulesVersion, Phase: state.Phase, Step: state.Step, Round: state.Round,
		Paused: state.Paused(), Settings: state.Settings, Rules: state.Rules, Origin: state.Origin, HostClaim: state.HostClaim, Awaited: state.Awaited(),
		Island: state.Island, Wood: state.Wood, Seats: seats(state, name),
		Order: state.Order, Standing: state.Standing(), Story: slices.Clone(state.Story), Winners: state.Winners(),
		ChatFrom: state.MadePublicAt,
	}
	if state.Round == 0 {
		v.Island = []protocol.Card{}
		v.Rules = state.Ruleset().Table(state.Settings, max(len(state.Seats), domain.MinSeats))
	}
	if !state.Playing() {
		v.Commitment = deal.Commitment(state.SeedBytes())
	} else if !state.Paused() {
		v.Deadline = new(state.Deadline)
	}
	if state.Finished() {
		v.Ending, v.Seed, v.Hidden, v.Deck = new(state.Ending), state.Seed, state.Hidden, state.Deck
		v.Hash = state.Chain.Hash
	}
	return v
}

// Private is what one seat sees beyond the public view.
func Private(state *domain.State, seat int) *protocol.You {
	player := &state.Seats[seat]
	you := &protocol.You{Seat: seat, Move: player.Move, Legal: state.Legal(seat)}
	ability := state.Ability(player)
	if player.Alive() && ability.SeesNextIsland {
		you.NextIsland = state.NextIsland()
	}
	if player.Alive() && ability.SeesNextLot {
		you.NextLot = state.NextLot()
	}
	if player.Alive() && ability.Swaps {
		you.Hidden = state.Hidden
	}
	return you
}

// For is a player's view. Someone with no seat gets the spectator's.
func For(state *domain.State, version int, name func(player string) string, player string) protocol.View {
	v := Public(state, version, name)
	if seat, seated := state.SeatSeenBy(player); seated {
		v.You = Private(state, seat)
	}
	return v
}

func seats(state *domain.State, name func(player string) string) []protocol.Seat {
	shown := make([]protocol.Seat, len(state.Seats))
	for i := range state.Seats {
		seat := &state.Seats[i]
		shown[i] = protocol.Seat{
			Player: seat.Player, Program: protocol.IsProgram(seat.Player), Character: seat.Character, Spent: seat.Spent, Status: seat.Status,
			Life: seat.Life, Water: seat.Water, Food: seat.Food, Built: seat.Built,
			Moved: seat.Move != nil, Away: seat.Away, Bot: seat.Bot != "", Strength: seat.Bot,
			Host: seat.Player == state.Host(), Reclaimed: seat.Reclaimed, ChatFrom: seat.ChatFrom, Barred: seat.Barred,
		}
		if seat.Bot != "" {
			shown[i].Name = botName(seat.Player, i)
		} else if name != nil {
			shown[i].Name = name(seat.Player)
		}
	}
	return shown
}

// botName keeps the number in an ID such as "bot-17", so that a bot has one name wherever it sits.
func botName(player string, seat int) string {
	if number, numbered := strings.CutPrefix(player, domain.BotPrefix); numbered {
		return "Bot " + number
	}
	return "Bot " + strconv.Itoa(seat+1)
}
