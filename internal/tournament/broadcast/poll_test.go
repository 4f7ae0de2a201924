package broadcast

import (
	"context"
	"io"
	"log/slog"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/pipeline/telemetry"
	"hellapagos/internal/testkit/bustest"
)

func TestAnOverloadSlowsTheChannelButNotTheCastersFeed(t *testing.T) {
	t.Parallel()
	tel, err := telemetry.New(t.Context(), "test", io.Discard, slog.LevelError)
	require.NoError(t, err)
	gw := gateway.New(bustest.New(t), gateway.Config{RateLimit: true}, tel)

	channel, feed := source{Tournament: "cup"}, source{Tournament: "cup", Delayed: true}
	drawn := map[source]*atomic.Int64{channel: {}, feed: {}}
	drawWhileMovesAreSlow := func(_ context.Context, src source) (picture, error) {
		for range 100 {
			gw.NoteMove(time.Second)
		}
		drawn[src].Add(1)
		return picture{}, nil
	}
	stop, err := rpc.Service{pictureQuery.By(drawWhileMovesAreSlow)}.StartOwner(gw.Bus, gw.Bus.PartitionOf("cup"))
	require.NoError(t, err)
	defer stop()

	all := &pollers{gw: gw, bySource: map[source]*poller{}}
	for src := range drawn {
		viewer, err := all.open(t.Context(), src, 0, func() {})
		require.NoError(t, err)
		t.Cleanup(viewer.Close)
	}
	require.Eventually(t, func() bool { return drawn[channel].Load() >= 3 }, time.Minute, 10*time.Millisecond)
	assert.Greater(t, drawn[feed].Load(), int64(overloadSlowdown+1), "the feed has about 9 pictures by the channel's third")
}
