package storage

import (
	"context"
	"fmt"

	"hellapagos/internal/pipeline/bus"
)

// CheckInstalled refuses a NATS on which no role has run. Connecting would otherwise set an empty
// installation up there, fix its replicas for good, and back it up as if it were the real one.
func CheckInstalled(ctx context.Context, conn *bus.Conn) error {
	if _, err := conn.Stream(bus.LastingStreams(0)[0]).Extent(ctx); err != nil {
		return fmt.Errorf("no installation answers on this NATS; check --nats and the user: %w", err)
	}
	return nil
}
