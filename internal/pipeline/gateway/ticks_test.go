package gateway

import (
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestOnlyACrowdsMovesWaitForATick(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, began := &Gateway{}, time.Now()
		for move := range 10_000 {
			g.ticks.count(strconv.Itoa(move%(crowdedTables-1)), time.Now(), crowdOfStreams-1)
			g.AwaitTick()
		}
		assert.Zero(t, time.Since(began), "fewer tables wait for nothing, however fast they play")

		g.ticks.count("one more", time.Now(), 0)
		g.ticks.count("and another", time.Now(), 0)
		g.AwaitTick()
		assert.Equal(t, tickInterval, time.Since(began))

		var moving sync.WaitGroup
		for range movesPerTick {
			moving.Go(g.AwaitTick)
		}
		moving.Wait()
		assert.Equal(t, tickInterval, time.Since(began), "a full tick goes at once")
		g.AwaitTick()
		assert.Equal(t, tickInterval, time.Since(began), "nor does a flood wait")

		<-time.After(3 * time.Second)
		for table := range fewTables + 1 {
			assert.False(t, g.Crowded())
			g.ticks.count(strconv.Itoa(table), time.Now(), crowdOfStreams)
		}
		assert.True(t, g.Crowded(), "a few tables do, among a crowd's streams")
	})
}

func TestOtherNewsWaitsForACrowdThatIsBeingSeatedButNotForATable(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, began := &Gateway{}, time.Now()
		g.NoteCalled(10)
		g.AwaitSeating(t.Context())
		assert.Zero(t, time.Since(began))
		g.NoteCalled(100_000)
		g.AwaitSeating(t.Context())
		assert.Equal(t, mostSeatingLag, time.Since(began))
	})
}
