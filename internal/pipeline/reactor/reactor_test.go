package reactor_test

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/coordinator"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/pipeline/reactor"
	"hellapagos/internal/pipeline/telemetry"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/testkit/bustest"
)

// run starts a projector that reacts with some handlers, and a coordinator.
func run(t *testing.T, conn *bus.Conn, handlers ...reactor.Handler) (tel *telemetry.Telemetry, stop func()) {
	tel, err := telemetry.New(t.Context(), "test", io.Discard, slog.LevelError)
	require.NoError(t, err)
	kinds := decider.Kinds{sanction.Kind.Name: sanction.Kind}
	react := func(ctx context.Context, p *projector.Partition) error { return reactor.Run(ctx, p, handlers...) }
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { _ = (&coordinator.Coordinator{Bus: conn, Telemetry: tel, Kinds: kinds}).Run(ctx) })
	running.Go(func() {
		_ = (&projector.Projector{Bus: conn, Telemetry: tel, Kinds: kinds, Workers: []projector.Worker{react}}).Run(ctx)
	})
	stop = func() { cancel(); running.Wait() }
	t.Cleanup(stop)
	return tel, stop
}

func erase(t *testing.T, conn *bus.Conn, subject string) {
	_, err := conn.Send(t.Context(), sanction.Command(subject, "", sanction.Order{Erase: true}))
	require.NoError(t, err)
}

func noting(name string, seen chan<- string) reactor.Handler {
	return reactor.On(name, func(_ context.Context, cause reactor.Cause[*sanction.Erased]) error {
		seen <- cause.ID
		return nil
	})
}

func TestAFailingHandlerHoldsUpNoOtherAndIsTakenUpByTheNextOwner(t *testing.T) {
	t.Parallel()
	conn, sound, mended := bustest.New(t), make(chan string, 10), make(chan string, 10)
	panics := reactor.On("faulty", func(context.Context, reactor.Cause[*sanction.Erased]) error { panic("a bug") })
	tel, stop := run(t, conn, panics, noting("sound", sound))
	erase(t, conn, "sara")
	assert.Equal(t, "sara", <-sound)
	require.Eventually(t, func() bool { return testutil.ToFloat64(tel.ReactorFailures.WithLabelValues("faulty")) >= 2 }, time.Minute, time.Millisecond)
	assert.InDelta(t, 1, testutil.ToFloat64(tel.ReactorBacklog.WithLabelValues("faulty")), 0)
	stop()

	tel, _ = run(t, conn, noting("faulty", mended), noting("sound", sound))
	require.NoError(t, reactor.Settle(t.Context(), conn, sanction.Log("sara")))
	assert.Len(t, mended, 1)
	assert.Empty(t, sound, "what was done is not done again")
	assert.Zero(t, testutil.ToFloat64(tel.ReactorBacklog.WithLabelValues("faulty")))
}

func TestATaskThatIsPutOffIsSettledAndRunsLater(t *testing.T) {
	t.Parallel()
	conn, due, ran := bustest.New(t), sync.OnceValue(func() time.Time { return time.Now().Add(300 * time.Millisecond) }), make(chan time.Time, 1)
	run(t, conn, reactor.On("timed", func(context.Context, reactor.Cause[*sanction.Erased]) error {
		if time.Now().Before(due()) {
			return reactor.LaterError{At: due()}
		}
		ran <- time.Now()
		return nil
	}))
	erase(t, conn, "sara")
	require.NoError(t, reactor.Settle(t.Context(), conn, sanction.Log("sara")))
	assert.False(t, (<-ran).Before(due()))
}

func TestACheckpointFromALostHistoryHidesNoNewEvent(t *testing.T) {
	t.Parallel()
	conn, seen := bustest.New(t), make(chan string, 10)
	ahead, _ := json.Marshal(projector.Position{Seq: 1000, At: time.Now()})
	require.NoError(t, vault.NewBucket(conn, "reactor-checkpoint").Put(t.Context(), strconv.Itoa(conn.PartitionOf("sara")), ahead, 0))
	run(t, conn, noting("sound", seen))
	erase(t, conn, "sara")
	require.NoError(t, reactor.Settle(t.Context(), conn, sanction.Log("sara")))
	assert.Len(t, seen, 1)
}
