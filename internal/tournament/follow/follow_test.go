package follow

import (
	"context"
	"io"
	"log/slog"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/pipeline/telemetry"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/bustest"
)

type name string

func (n name) LogID() string { return string(n) }

// screen shows the last number that it was told.
type screen struct {
	shows, tellings atomic.Int64
	eager           bool
}

func (s *screen) Eager() bool { return s.eager }

func tell(latest *int64, screens []*screen) {
	for _, s := range screens {
		s.shows.Store(*latest)
		s.tellings.Add(1)
	}
}

// counter is a projector that draws a number, and a gateway that follows it.
type counter struct {
	*Hub[name, int64, *screen]
	t             *testing.T
	number, draws atomic.Int64
}

func newCounter(t *testing.T) *counter {
	tel, err := telemetry.New(t.Context(), "test", io.Discard, slog.LevelError)
	require.NoError(t, err)
	c := &counter{t: t, Hub: &Hub[name, int64, *screen]{
		Gateway: gateway.New(bustest.New(t), gateway.Config{}, tel), Topic: Topic[name, int64]{Name: "count", Interval: 10 * time.Millisecond},
		Pace: func(name, *int64, *int64, int) time.Duration { return 0 },
		Tell: func(_ context.Context, _ name, latest *int64, screens []*screen) { tell(latest, screens) },
	}}
	c.number.Store(1)
	return c
}

func (c *counter) startProjector() (stop func()) {
	ctx, cancel := context.WithCancel(c.t.Context())
	conn := c.Gateway.Bus
	stopAnswering, err := rpc.Service{c.Topic.Serve(ctx, conn, func(_ context.Context, key name, _ *int64) (*int64, error) {
		c.draws.Add(1)
		if key != "cup" {
			return nil, protocol.Refuse(protocol.NotFound, "no such cup")
		}
		return new(c.number.Load()), nil
	})}.StartOwner(conn, conn.PartitionOf("cup"))
	require.NoError(c.t, err)
	return func() { stopAnswering(); cancel() }
}

func (c *counter) await(s *screen, number int64) {
	c.t.Helper()
	require.Eventually(c.t, func() bool { return s.shows.Load() == number }, 30*time.Second, 5*time.Millisecond)
}

func TestALostPushAndAHandoverAreRepaired(t *testing.T) {
	t.Parallel()
	c, s := newCounter(t), &screen{}
	stop := c.startProjector()
	leave, err := c.Join(t.Context(), "cup", s)
	require.NoError(t, err)
	defer leave()
	c.await(s, 1)
	c.number.Store(2)
	c.await(s, 2)

	// The gateway is put back to where it would be had the push been lost.
	subscription := c.subscriptions["cup"]
	subscription.mu.Lock()
	subscription.has.Number--
	s.shows.Store(1)
	subscription.mu.Unlock()
	c.await(s, 2)

	stop()
	c.number.Store(3)
	defer c.startProjector()()
	c.await(s, 3)
}

func TestNothingIsDrawnOnceNobodyFollows(t *testing.T) {
	t.Parallel()
	c := newCounter(t)
	defer c.startProjector()()
	leave, err := c.Join(t.Context(), "cup", &screen{})
	require.NoError(t, err)
	leave()
	assert.Empty(t, c.subscriptions)
	require.Eventually(t, func() bool { return c.draws.Swap(0) == 0 }, 30*time.Second, 500*time.Millisecond)
}

func TestNewsIsNotLostWhenTheRestOfASweepHasLeft(t *testing.T) {
	t.Parallel()
	a := newAudience[int64, *screen](func(_, _ *int64, _ int) time.Duration { return 0 })
	a.show(new(int64(1)))
	a.add(&screen{})
	gone := a.add(&screen{})
	a.remove(gone)
	a.first, a.sweep.untold = nil, []*member[*screen]{gone}
	a.show(new(int64(2)))
	_, batch, wait := a.nextBatch(time.Now())
	assert.True(t, len(batch) == 1 || wait <= 0, "the one who stayed is told at once")
}

func TestASweepIsSpreadOutAndHoldsUpNoNewcomerOrUrgentNews(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		const ignored, slow, urgent = 2, 3, 4
		paces := map[int64]time.Duration{ignored: Never, slow: 4 * time.Second, urgent: 0}
		a := newAudience[int64, *screen](func(_, latest *int64, _ int) time.Duration { return paces[*latest] })
		go a.keepTelling(t.Context(), tell)
		a.show(new(int64(1)))
		screens := make([]*screen, 4*readersAtOnce)
		var last *member[*screen]
		for i := range screens {
			screens[i] = &screen{eager: i == len(screens)-2}
			last = a.add(screens[i])
		}
		showingSoon := func(number int64) (count int) {
			time.Sleep(400 * time.Millisecond)
			for _, s := range screens {
				if s.shows.Load() == number {
					count++
				}
			}
			return count
		}
		assert.Equal(t, len(screens), showingSoon(1))

		a.show(new(int64(ignored)))
		assert.Equal(t, 1, showingSoon(ignored), "only the eager one")
		assert.Equal(t, int64(1), screens[0].tellings.Load())

		a.show(new(int64(slow)))
		assert.Equal(t, 1+readersAtOnce, showingSoon(slow), "the eager one, and one batch")
		newcomer := &screen{}
		a.add(newcomer)
		assert.Equal(t, 1+readersAtOnce, showingSoon(slow), "the eager one, and one batch")
		assert.Equal(t, int64(slow), newcomer.shows.Load())
		assert.Equal(t, 1+2*readersAtOnce, showingSoon(slow))

		a.remove(last)
		a.show(new(int64(urgent)))
		assert.Equal(t, len(screens)-1, showingSoon(urgent))
	})
}
