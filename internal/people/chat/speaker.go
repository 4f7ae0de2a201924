package chat

import (
	"context"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/protocol"
)

// LinesOf gives what one player has said in a room.
func (s *Service) LinesOf(ctx context.Context, room, player string) (lines []protocol.Message, _ error) {
	err := s.EachOf(ctx, room, player, func(message protocol.Message) error {
		lines = append(lines, message)
		return nil
	})
	return lines, err
}

// ShredLines overwrites what one player has said at a table, and leaves their lines elsewhere.
func (s *Service) ShredLines(ctx context.Context, game, player string) error {
	var said []uint64
	err := s.conn.Chat().Read(ctx, subjectOf(game), 0, func(stored bus.Message) error {
		l, err := decodeLine(stored)
		if l.Player == player {
			said = append(said, stored.Seq)
		}
		return err
	})
	for i := 0; err == nil && i < len(said); i++ {
		err = s.conn.Chat().Shred(ctx, said[i])
	}
	if err != nil {
		return err
	}
	// The table's readers then fetch its chat again.
	return s.players.Announce(player)
}
