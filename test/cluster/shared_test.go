//go:build system && unix

package cluster_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/test/rig"
)

// BenchmarkSharedStreams gives what one stream takes a second, for those that all partitions share.
func BenchmarkSharedStreams(b *testing.B) {
	_, conn := startCluster(b, rig.Options{})
	rate := func(unit string, count, atOnce int, do func(i int) error) {
		var group errgroup.Group
		group.SetLimit(atOnce)
		began := time.Now()
		for i := range count {
			group.Go(func() error { return do(i) })
		}
		require.NoError(b, group.Wait())
		b.ReportMetric(float64(count)/time.Since(began).Seconds(), unit)
	}
	write := func(stream bus.Stream, prefix string, subjects, bytes int) func(int) error {
		return func(i int) error {
			_, err := stream.Append(b.Context(), fmt.Sprint(prefix, i%subjects), make([]byte, bytes))
			return err
		}
	}
	// A service works on 128 requests at once, and each partition stores one result at a time.
	const keys, requests, partitions = 10_000, 128, 16
	rate("store-writes/s", keys, requests, write(conn.Store(), "kv.bench.", keys, 300))
	rate("store-reads/s", 3*keys, requests, func(i int) error {
		_, err := conn.Store().Last(b.Context(), fmt.Sprint("kv.bench.", i%keys))
		return err
	})
	rate("chat-writes/s", keys, requests, write(conn.Chat(), "chat.bench.", keys/5, 200))
	rate("result-writes/s", keys/2, partitions, write(conn.Results(), "result.bench.", partitions, 1000))
}
