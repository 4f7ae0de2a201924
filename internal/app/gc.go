package app

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// Go lets the heap double between collections. That is too often for a small, busy server, and too
	// much memory for one with many connections. So the heap grows by half, and at least by what is
	// allocated in calmCycle, up to busyGrowthBytes.
	minGCPercent    = 50
	calmCycle       = 10 * time.Second
	busyGrowthBytes = 128 << 20
	// The runtime scales its smallest heap, of 4 MB, by the percentage too.
	smallestHeapBytes = 4 << 20
)

// cycle is where one of the collector's cycles ended.
type cycle struct {
	at             time.Time
	allocatedBytes uint64
}

// paceCollector sets the garbage collector's pace after each of its cycles, unless the operator has set GOGC.
func paceCollector() {
	if os.Getenv("GOGC") == "" {
		keepPacing(cycle{at: time.Now()})
	}
}

func keepPacing(last cycle) {
	samples := []metrics.Sample{
		{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}, {Name: "/gc/scan/globals:bytes"},
	}
	metrics.Read(samples)
	this := cycle{time.Now(), samples[0].Value.Uint64()}
	keptBytes := samples[1].Value.Uint64() + samples[2].Value.Uint64() + samples[3].Value.Uint64()
	debug.SetGCPercent(gcPercent(keptBytes, this.allocatedBytes-last.allocatedBytes, this.at.Sub(last.at)))
	// The next cycle finds this unreachable.
	runtime.AddCleanup(new(*byte), keepPacing, this)
}

func gcPercent(keptBytes, allocatedBytes uint64, in time.Duration) int {
	growthBytes := min(float64(allocatedBytes)*float64(calmCycle)/float64(max(in, 1)), busyGrowthBytes)
	return max(int(100*growthBytes/float64(max(keptBytes, smallestHeapBytes))), minGCPercent)
}
