package mytables

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/testkit/bustest"
)

// BenchmarkHearingARound gives the time to publish a round of 100,000 entrants, and for a gateway that has none of them to hear it.
func BenchmarkHearingARound(b *testing.B) {
	const tables, seats = 20_000, 5
	conn, heard := bustest.New(b), make(chan struct{}, tables)
	var all listeners
	stop, err := assignedTopic.Subscribe(conn, bus.EveryKey, func(news assigned) {
		all.tell(news.Assignment)
		heard <- struct{}{}
	})
	require.NoError(b, err)
	defer stop()
	news := assigned{position: position{Run: ids.New()}, Assignment: &assignment{Table: table{Game: ids.New()}, Since: time.Now()}}
	for range seats {
		news.Assignment.Players = append(news.Assignment.Players, ids.New())
	}
	for b.Loop() {
		for range tables {
			require.NoError(b, assignedTopic.Publish(conn, "0", news))
		}
		for range tables {
			<-heard
		}
	}
}
