package rating

import (
	"context"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/lease"
	"hellapagos/internal/protocol"
)

// PageOf is a player's rating and recent rated games.
func PageOf(ctx context.Context, conn *bus.Conn, player string) (protocol.PlayerPage, error) {
	return playerQuery.AskOwner(ctx, conn, lease.SingletonPartition, player)
}
