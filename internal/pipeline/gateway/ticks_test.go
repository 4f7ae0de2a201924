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
			g.AwaitTick(strconv.Itoa(move % (crowdedTables - 1)))
		}
		assert.Zero(t, time.Since(began), "fewer tables wait for nothing, however fast they play")

		g.AwaitTick("one more")
		g.AwaitTick("and another")
		assert.Equal(t, tickInterval, time.Since(began))

		var moving sync.WaitGroup
		for range movesPerTick {
			moving.Go(func() { g.AwaitTick("any") })
		}
		moving.Wait()
		assert.Equal(t, tickInterval, time.Since(began), "a full tick goes at once")

		<-time.After(3 * time.Second)
		assert.False(t, g.Crowded())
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
