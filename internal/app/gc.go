package app

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// Go lets the heap double between collections. That is too often for a small, busy server, and too
	// much memory for one with many connections. So the heap grows by a third, and at least by what is
	// allocated in calmCycle, up to busyGrowthBytes.
	minGCPercent    = 33
	calmCycle       = 20 * time.Second
	busyGrowthBytes = 224 << 20
	// The runtime scales its smallest heap, of 4 MB, by the percentage too.
	smallestHeapBytes = 4 << 20
	// A server that keeps busyHeapBytes, and allocates as much between two readings, gets huge pages.
	busyHeapBytes = 64 << 20
	// Those cost some tenths of a second, so they wait for the end of a burst: a cycle that outlasts burstCycle.
	burstCycle = 2 * time.Second
	// With fewer than crowdThreads, the collector takes turns with the moves on one of them. A heap
	// of crowdHeapBytes then holds them up for tenths of a second, and the kernel shares time better.
	crowdThreads   = 4
	crowdHeapBytes = 256 << 20
)

// reading is how much had been allocated by some time, and how much the last cycle kept.
type reading struct {
	at                        time.Time
	allocatedBytes, keptBytes uint64
}

// startCompactly collects often during a start, and then hands the garbage back. Otherwise NATS's index of
// a large store lies scattered among garbage, which an idle server would keep.
func startCompactly(start func() (*Process, error)) (*Process, error) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(minGCPercent)
	}
	process, err := start()
	runtime.GC() // Pooled buffers outlast one collection.
	debug.FreeOSMemory()
	return process, err
}

// paceCollector sets the garbage collector's pace until ctx ends, unless the operator has set GOGC. It does
// so after each cycle, and whenever none has ended within patience: otherwise an idle server would slowly fill
// the room that its last burst was given.
func paceCollector(ctx context.Context, patience time.Duration) {
	if os.Getenv("GOGC") != "" {
		return
	}
	last, cycleEnded := reading{at: time.Now()}, nextCycle()
	hugePages := time.AfterFunc(burstCycle, useHugePages)
	hugePages.Stop()
	defer hugePages.Stop()
	for {
		this := setPace(last)
		if this.keptBytes > busyHeapBytes && this.allocatedBytes-last.allocatedBytes > busyHeapBytes {
			hugePages.Reset(burstCycle)
		}
		last = this
		select {
		case <-cycleEnded:
			cycleEnded = nextCycle()
		case <-time.After(patience):
		case <-ctx.Done():
			return
		}
	}
}

// nextCycle is closed when the collector has found a new object unreachable.
func nextCycle() <-chan struct{} {
	ended := make(chan struct{})
	runtime.AddCleanup(new(*byte), func(ended chan struct{}) { close(ended) }, ended)
	return ended
}

func setPace(last reading) reading {
	samples := []metrics.Sample{
		{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}, {Name: "/gc/scan/globals:bytes"},
	}
	metrics.Read(samples)
	keptBytes := samples[1].Value.Uint64() + samples[2].Value.Uint64() + samples[3].Value.Uint64()
	this := reading{time.Now(), samples[0].Value.Uint64(), keptBytes}
	debug.SetGCPercent(gcPercent(keptBytes, this.allocatedBytes-last.allocatedBytes, this.at.Sub(last.at)))
	if os.Getenv("GOMAXPROCS") == "" && runtime.NumCPU() < crowdThreads {
		setThreads(keptBytes)
	}
	return this
}

func setThreads(keptBytes uint64) {
	switch raised := runtime.GOMAXPROCS(0) == crowdThreads; {
	case !raised && keptBytes > crowdHeapBytes:
		runtime.GOMAXPROCS(crowdThreads)
	case raised && keptBytes < crowdHeapBytes/2:
		runtime.SetDefaultGOMAXPROCS()
	}
}

func gcPercent(keptBytes, allocatedBytes uint64, in time.Duration) int {
	growthBytes := min(float64(allocatedBytes)*float64(calmCycle)/float64(max(in, 1)), busyGrowthBytes)
	return max(int(100*growthBytes/float64(max(keptBytes, smallestHeapBytes))), minGCPercent)
}
