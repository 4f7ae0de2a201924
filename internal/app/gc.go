package app

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// Go lets the heap double between collections. That is too often for a small server, and too
	// much memory for one with many connections, so the heap grows by half, and by this at least.
	minHeapGrowthBytes = 48 << 20
	minGCPercent       = 50
	// The runtime scales its smallest heap, of 4 MB, by the percentage too.
	maxGCPercent = 100 * minHeapGrowthBytes / (4 << 20)
)

// paceCollector sets the garbage collector's pace after each of its cycles, unless the operator has set GOGC.
func paceCollector() {
	if os.Getenv("GOGC") == "" {
		keepPacing(nil)
	}
}

func keepPacing(*byte) {
	kept := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}, {Name: "/gc/scan/globals:bytes"}}
	metrics.Read(kept)
	debug.SetGCPercent(gcPercent(kept[0].Value.Uint64() + kept[1].Value.Uint64() + kept[2].Value.Uint64()))
	// The next cycle finds this unreachable.
	runtime.AddCleanup(new(*byte), keepPacing, nil)
}

func gcPercent(keptBytes uint64) int {
	return int(min(max(100*minHeapGrowthBytes/(keptBytes+1), minGCPercent), maxGCPercent))
}
