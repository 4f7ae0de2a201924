package bus

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"hellapagos/internal/pipeline/rpc"
)

const (
	quorumInterval = time.Second
	// strandedAfter outlasts the election of a stream's leader.
	strandedAfter = 8 * time.Second
)

// quorumQuery is answered only by way of a server that is in touch with the majority.
var quorumQuery = rpc.Read[struct{}, bool]{Name: "pulse"}

func (c *Conn) reachesQuorum(ctx context.Context, _ struct{}) (bool, error) {
	_, err := c.Stream(leaseStream).Last(ctx, "lease.none")
	return errors.Is(err, ErrNotFound), nil
}

// leaveStrandedServers leaves a server that is cut off from its peers. Such a server answers pings, so the
// connection would stay on it while the rest of the cluster goes on.
func (c *Conn) leaveStrandedServers() {
	ticker := time.NewTicker(quorumInterval)
	defer ticker.Stop()
	var reached atomic.Bool
	for silent, reconnects := time.Duration(0), c.Reconnects(); !c.nc.IsClosed(); <-ticker.C {
		// A late answer counts too: leaving a server that is merely slow only adds to its load.
		go func() {
			ctx, cancel := context.WithTimeout(context.Background(), strandedAfter)
			defer cancel()
			if answered, _ := quorumQuery.Ask(ctx, c, struct{}{}); answered {
				reached.Store(true)
			}
		}()
		// Ticks are counted, not time, so that a process that was frozen does not blame its server.
		switch silent += quorumInterval; {
		case reached.Swap(false) || !c.Connected() || c.Reconnects() != reconnects || c.Partitions() == 0:
			silent, reconnects = 0, c.Reconnects()
		case silent >= strandedAfter && c.nc.ConnectedClusterName() != "":
			c.log.Warn("trying another NATS server: no stream answers through this one", "server", c.nc.ConnectedServerName())
			_ = c.nc.ForceReconnect()
		}
	}
}
