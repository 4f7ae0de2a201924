//go:build system && unix

package cluster_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/testkit/apptest"
	"hellapagos/test/rig"
)

// footprint is what a process holds after a garbage collection.
type footprint struct{ goroutines, heapMB float64 }

func footprintOf(b *testing.B, opsAddress string) footprint {
	server := &rig.Process{Ops: opsAddress}
	// The second collection empties the pools.
	for range 2 {
		_, err := server.Get(b.Context(), "/debug/pprof/heap?gc=1")
		require.NoError(b, err)
	}
	metrics, err := server.Get(b.Context(), "/metrics")
	require.NoError(b, err)
	return footprint{goroutines: rig.Metric(metrics, "go_goroutines"), heapMB: rig.Metric(metrics, "go_memstats_heap_alloc_bytes") / 1e6}
}

// BenchmarkAfterGames compares hellapagos serve, NATS included, before and after 10,000 games of
// three people on event streams and a bot.
func BenchmarkAfterGames(b *testing.B) {
	// Finished games are kept for a minute, and idle connections for less.
	const settling = 75 * time.Second
	child := apptest.StartProcess(b, "--ops-listen", "127.0.0.1:0", "--sync", "interval")
	before := footprintOf(b, child.OpsAddress)

	hall := openHall(b, []string{child.URL}, nil, pace{tables: scaled(300), timer: 10 * time.Minute, think: 4 * time.Millisecond})
	for hall.gameCount() < scaled(10_000) {
		time.Sleep(100 * time.Millisecond)
	}
	during := footprintOf(b, child.OpsAddress)
	hall.close(endPatience)
	require.Empty(b, hall.surprises)
	hall.client.CloseIdleConnections()
	time.Sleep(settling)
	after := footprintOf(b, child.OpsAddress)

	b.ReportMetric(float64(hall.gameCount()), "games")
	for when, measured := range map[string]footprint{"1-before": before, "2-during": during, "3-after": after} {
		b.ReportMetric(measured.goroutines, "goroutines-"+when)
		b.ReportMetric(measured.heapMB, "heap-MB-"+when)
	}
	if *keep {
		profile, err := (&rig.Process{Ops: child.OpsAddress}).Get(b.Context(), "/debug/pprof/heap?gc=1")
		require.NoError(b, err)
		require.NoError(b, os.WriteFile(filepath.Join(scratch(b), "heap.prof"), []byte(profile), 0o600))
	}
}
