//go:build system

package deploy_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	readyTarget  = 2 * time.Second
	idleTargetMB = 100
	// idleTime lets garbage pile up to the first collections.
	idleTime = 3 * time.Minute
)

// BenchmarkServe times the first start of hellapagos serve, and takes its largest resident memory while it idles.
func BenchmarkServe(b *testing.B) {
	began := time.Now()
	ops := "http://" + startServe(b, b.TempDir()) + ":9090"
	require.Eventually(b, func() bool {
		_, err := get(ops + "/readyz")
		return err == nil
	}, patience, 5*time.Millisecond)
	ready := time.Since(began)

	idleMB := 0.0
	for range idleTime / time.Second {
		time.Sleep(time.Second)
		metrics, err := get(ops + "/metrics")
		require.NoError(b, err)
		idleMB = max(idleMB, total(b, metrics, "process_resident_memory_bytes")/1e6)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ready.Seconds(), "ready-s")
	b.ReportMetric(idleMB, "idle-MB")
	if ready > readyTarget || idleMB > idleTargetMB {
		b.Logf("OVER THE TARGET of %s and %d MB", readyTarget, idleTargetMB)
	}
}
