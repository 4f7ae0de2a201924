package bus

import (
	"context"
	"errors"
	"time"
)

const (
	pulseInterval = time.Second
	// strandedAfter outlasts the election of a stream's leader.
	strandedAfter = 8 * time.Second
)

// pulseQuery is answered only by way of a server that is in touch with the majority.
var pulseQuery = Query[struct{}, bool]{Name: "pulse"}

func (c *Conn) feelPulse(ctx context.Context, _ struct{}) (bool, error) {
	_, err := c.Stream(leaseStream).Last(ctx, "lease.none")
	return errors.Is(err, ErrNotFound), nil
}

// keepInTouch leaves a server that is cut off from its peers. Such a server answers pings, so the
// connection would stay on it while the rest of the cluster goes on.
func (c *Conn) keepInTouch() {
	ticker := time.NewTicker(pulseInterval)
	defer ticker.Stop()
	for feltAt, reconnects := time.Now(), c.Reconnects(); !c.nc.IsClosed(); <-ticker.C {
		ctx, cancel := context.WithTimeout(context.Background(), 2*pulseInterval)
		felt, _ := pulseQuery.Ask(ctx, c, struct{}{})
		cancel()
		switch {
		case felt || !c.Connected() || c.Reconnects() != reconnects || c.Partitions() == 0:
			feltAt, reconnects = time.Now(), c.Reconnects()
		case time.Since(feltAt) > strandedAfter && c.nc.ConnectedClusterName() != "":
			c.log.Warn("trying another NATS server: no stream answers through this one", "server", c.nc.ConnectedServerName())
			_ = c.nc.ForceReconnect()
		}
	}
}
