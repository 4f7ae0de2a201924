package broadcast

import (
	"fmt"
	"io"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/telemetry"
	"hellapagos/internal/testkit/bustest"
)

func TestABusyGatewaySlowsTheChannelButNotTheCastersFeed(t *testing.T) {
	t.Parallel()
	tel, err := telemetry.New(t.Context(), "test", io.Discard, slog.LevelError)
	require.NoError(t, err)
	gw := gateway.New(bustest.New(t), gateway.Config{RateLimit: true}, tel)
	choosing, voting := &picture{tablePicture: tablePicture{Still: "choose"}}, &picture{tablePicture: tablePicture{Still: "vote"}}
	pace := newHub(gw).Pace
	// paces are those of a move and of a new phase on the channel, and of a move on the feed.
	paces := func() []time.Duration {
		return []time.Duration{pace(source{}, choosing, choosing, 1), pace(source{}, choosing, voting, 1), pace(source{Delayed: true}, choosing, choosing, 1)}
	}
	assert.Equal(t, []time.Duration{0, 0, 0}, paces())
	assert.Equal(t, busyPace, pace(source{}, choosing, choosing, largeAudience))
	assert.Zero(t, pace(source{}, choosing, voting, largeAudience))

	for table := 0; !gw.Crowded(); table++ {
		gw.NoteMove(fmt.Sprint(table), 0)
	}
	assert.Equal(t, []time.Duration{busyPace, 0, 0}, paces())

	for !gw.Overloaded() {
		gw.NoteMove("any", time.Second)
	}
	assert.Equal(t, []time.Duration{busyPace, busyPace, 0}, paces())
}
