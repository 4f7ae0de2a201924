package app

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheHeapGrowsByAThirdAndByMoreWhenBusy(t *testing.T) {
	for _, c := range []struct{ keptMB, allocatedMBPerSecond, growthMB uint64 }{
		{5, 200, 224}, {30, 5, 100}, {96, 200, 224}, {1000, 200, 330}, {12, 1, 20}, {12, 0, 4},
	} {
		percent := gcPercent(c.keptMB<<20, c.allocatedMBPerSecond<<20, time.Second)
		assert.InDelta(t, c.growthMB, float64(c.keptMB)*float64(percent)/100, 1, "%+v", c)
	}
	assert.Equal(t, 5600, gcPercent(0, 1<<20, 0), "the runtime's smallest heap grows to 224 MB")
}

func TestThePaceIsSetAgain(t *testing.T) {
	// No test allocates enough to start a cycle at this pace.
	const stalePercent = 1_000_000
	for name, c := range map[string]struct {
		patience time.Duration
		meantime func()
	}{
		"after each cycle":   {time.Hour, runtime.GC},
		"when no cycle ends": {time.Millisecond, func() {}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("GOGC", "")
			original, stopped := debug.SetGCPercent(stalePercent), make(chan struct{})
			go func() {
				defer close(stopped)
				paceCollector(t.Context(), c.patience)
			}()
			t.Cleanup(func() {
				<-stopped
				debug.SetGCPercent(original)
			})
			for range 5 {
				debug.SetGCPercent(stalePercent)
				require.Eventually(t, func() bool {
					c.meantime()
					percent := []metrics.Sample{{Name: "/gc/gogc:percent"}}
					metrics.Read(percent)
					return percent[0].Value.Uint64() < stalePercent
				}, 30*time.Second, time.Millisecond)
			}
		})
	}
}

func TestALargeHeapGetsMoreThreadsUntilItHasHalved(t *testing.T) {
	runtime.SetDefaultGOMAXPROCS()
	usual := runtime.GOMAXPROCS(1)
	defer runtime.SetDefaultGOMAXPROCS()
	setThreads(crowdHeapBytes)
	assert.Equal(t, 1, runtime.GOMAXPROCS(0))
	for _, keptBytes := range []uint64{crowdHeapBytes + 1, crowdHeapBytes / 2} {
		setThreads(keptBytes)
		assert.Equal(t, crowdThreads, runtime.GOMAXPROCS(0))
	}
	setThreads(0)
	assert.Equal(t, usual, runtime.GOMAXPROCS(0))
}
