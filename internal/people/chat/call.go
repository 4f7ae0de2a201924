package chat

import (
	"slices"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/protocol"
)

// Calls carries to a table's bots the quick phrases that ask for a ballot, under the game's ID.
var Calls = bus.Topic[protocol.Call]{Name: "call"}

// passToBots publishes a phrase that is a call in the open vote. If it is lost, the bots vote as they would have.
func (s *Service) passToBots(table *protocol.View, speaker string, said words) {
	seatOf := func(player string) int {
		return slices.IndexFunc(table.Seats, func(seat protocol.Seat) bool { return seat.Player == player })
	}
	if table.Phase != protocol.PhaseVote || !slices.ContainsFunc(table.Seats, func(seat protocol.Seat) bool { return seat.Bot }) {
		return
	}
	call := protocol.Call{Game: table.Game, Step: table.Step, Speaker: seatOf(speaker)}
	if said.About != "" && said.Phrase != protocol.PhraseThanks {
		call.Expel = new(seatOf(said.About))
	}
	if call.Expel != nil || said.Phrase == protocol.PhraseVoteNo {
		_ = Calls.Publish(s.conn, table.Game, call)
	}
}
