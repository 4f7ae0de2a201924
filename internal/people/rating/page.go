package rating

import (
	"context"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/protocol"
)

// PageOf is a player's rating and recent rated games.
func PageOf(ctx context.Context, conn *bus.Conn, player string) (protocol.PlayerPage, error) {
	return playerQuery.AskOwner(ctx, conn, bus.SingletonPartition, player)
}
