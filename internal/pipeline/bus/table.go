package bus

import (
	"context"

	fastjson "github.com/go-json-experiment/json/v1"

	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
)

// Table is what a spectator sees of a table, for a feature that must know who sits there.
type Table struct {
	protocol.View
	// OpenChat says that spectators may read the table's chat.
	OpenChat bool
}

// Table asks a table's projector how it stands in the log now.
func (c *Conn) Table(ctx context.Context, game string) (Table, error) {
	if !ids.Valid(game) {
		return Table{}, protocol.Refuse(protocol.NotFound, "no such game")
	}
	// A query's handler has longer, and would hold its slot for as long as the partition is down.
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	frame, err := FrameQuery.AskOwner(ctx, c, c.PartitionOf(game), FrameQuestion{Game: game})
	if err != nil {
		return Table{}, err
	}
	table := Table{OpenChat: frame.OpenChat}
	err = fastjson.Unmarshal(frame.Public, &table.View)
	return table, err
}

// Seat finds a player's seat.
func (t Table) Seat(player string) (protocol.Seat, bool) {
	for _, seat := range t.Seats {
		if seat.Player == player {
			return seat, true
		}
	}
	return protocol.Seat{}, false
}

// Playing says that the game has started and is not over.
func (t Table) Playing() bool { return t.Phase != protocol.PhaseLobby && t.Phase != protocol.PhaseOver }
