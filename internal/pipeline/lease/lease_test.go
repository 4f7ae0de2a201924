package lease

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/testkit/bustest"
)

// share counts the partitions that a new member works on, until stop.
func share(t *testing.T, conn *bus.Conn) (owned *atomic.Int32, stop func()) {
	owned = new(atomic.Int32)
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		assert.NoError(t, Share(ctx, conn, "test", func(ctx context.Context, _ int) error {
			owned.Add(1)
			defer owned.Add(-1)
			<-ctx.Done()
			return nil
		}))
	})
	stop = func() { cancel(); running.Wait() }
	t.Cleanup(stop)
	return owned, stop
}

func await(t *testing.T, owned *atomic.Int32, want int32) {
	t.Helper()
	require.Eventually(t, func() bool { return owned.Load() == want }, time.Minute, time.Millisecond)
}

func TestPeersShareThePartitionsAndTakeThoseOfOneThatLeavesOrDies(t *testing.T) {
	t.Parallel()
	server := bustest.Server(t)
	first, stopFirst := share(t, bustest.Connect(t, server))
	await(t, first, 16)
	second, _ := share(t, bustest.Connect(t, server))
	await(t, first, 8)
	await(t, second, 8)
	stopFirst()
	await(t, second, 16)

	doomed := bustest.Connect(t, server)
	third, _ := share(t, doomed)
	await(t, third, 8)
	await(t, second, 8)
	doomed.Close()
	await(t, second, 16)
}

func TestOnlyAProcessThatHearsItselfTakesAPeerForDead(t *testing.T) {
	t.Parallel()
	began, peers := time.Now(), newMembers("self")
	require.True(t, peers.hear(bus.MemberBeat{Node: "peer", Holds: []int{3}}, began))
	afterOutage := began.Add(time.Minute)
	for range missedBeats - 1 {
		peers.hear(bus.MemberBeat{Node: "self"}, afterOutage)
	}
	assert.True(t, peers.hold(3), "our own silence is no evidence")
	peers.hear(bus.MemberBeat{Node: "self"}, afterOutage)
	assert.False(t, peers.hold(3))
	assert.NotContains(t, peers.staying(nil), "peer")

	peers.hear(bus.MemberBeat{Node: "peer", Holds: []int{3}}, began)
	for range 10 * missedBeats {
		peers.hear(bus.MemberBeat{Node: "self"}, began.Add(time.Second))
	}
	assert.True(t, peers.hold(3), "nor is a burst of our beats")
}

func TestTheLeaseOfAMemberThatIsSlowToLeaveIsNotWaitedOut(t *testing.T) {
	t.Parallel()
	peers := newMembers("self")
	peers.hear(bus.MemberBeat{Node: "peer", Leaving: true, Holds: []int{3}}, time.Now().Add(-partingTime))
	assert.False(t, peers.hold(3))
	assert.NotContains(t, peers.staying(nil), "peer")
}

func TestOnlyTheShareOfAMemberThatComesOrGoesChangesOwner(t *testing.T) {
	t.Parallel()
	holds := map[string][]int{}
	// redeal has each node take what it is dealt, and gives the partitions that one took from another.
	redeal := func() (movedTo map[string]int) {
		movedTo = map[string]int{}
		before := maps.Clone(holds)
		owners := deal(16, holds)
		for node := range holds {
			holds[node] = nil
		}
		for partition, owner := range owners {
			holds[owner] = append(holds[owner], partition)
			for node, held := range before {
				if node != owner && slices.Contains(held, partition) {
					movedTo[owner]++
				}
			}
		}
		for _, held := range holds {
			require.InDelta(t, 16/float64(len(holds)), len(held), 0.99)
		}
		require.Equal(t, owners, deal(16, holds), "a deal that has been carried out stands")
		return movedTo
	}
	name := func(i int) string { return fmt.Sprint("node", i*7%20) }
	for i := range 20 {
		holds[name(i)] = nil
		moved := redeal()
		delete(moved, name(i))
		require.Empty(t, moved)
	}
	for i := range 19 {
		delete(holds, name(i))
		require.Empty(t, redeal())
	}

	all := holds[name(19)]
	holds["thawed"] = all[:8]
	assert.Equal(t, slices.Concat(slices.Repeat([]string{"thawed"}, 8), slices.Repeat([]string{name(19)}, 8)), deal(16, holds))
}
