//go:build system && unix

package cluster_test

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/test/rig"
)

// spreadPatience is for a machine that is busy with the other clusters.
const spreadPatience = 3 * time.Minute

func TestStreamsSpreadToANodeThatIsAddedDuringPlay(t *testing.T) {
	t.Parallel()
	const nodes = 4
	cluster, conn := startCluster(t, rig.Options{})
	hall := openHall(t, cluster.URLs(), conn, pace{tables: 8, timer: 20 * time.Second, think: 500 * time.Millisecond})

	grow(t, cluster, conn, nodes)
	hall.close(endPatience)
	report := hall.audit(t)
	assert.True(t, report.Clean(), "%s", report)
	assert.Empty(t, hall.surprises)

	operate(t, cluster, "backup", filepath.Join(t.TempDir(), "backup.zip"))
	assert.Contains(t, operate(t, cluster, "check"), "Nothing is damaged or missing")

	added := cluster.Of(rig.NATS)[nodes-1]
	added.Terminate()
	assert.Equal(t, "Damaged streams: 0.", operate(t, cluster, "heal-node", added.Store))
	require.Eventually(t, func() bool {
		behind, err := conn.CopiesBehind(t.Context())
		return err == nil && behind == 1
	}, spreadPatience, 200*time.Millisecond)
}

// BenchmarkGrowth gives the longest that any move took while three nodes became six.
func BenchmarkGrowth(b *testing.B) {
	cluster, conn := startCluster(b, rig.Options{})
	probes := seatProbes(&apptest.Site{T: b, URL: cluster.URLs()[0]}, conn, cluster.URLs()...)
	b.ReportMetric(longestMove(b, probes, func() { grow(b, cluster, conn, 6) }).Seconds(), "longest-move-s")
}

// grow returns once the streams are spread over so many nodes.
func grow(t testing.TB, cluster *rig.Cluster, conn *bus.Conn, nodes int) {
	began := time.Now()
	require.NoError(t, cluster.AddNodes(t.Context(), nodes-len(cluster.Of(rig.NATS))))
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		layout, err := conn.Layout(t.Context())
		require.NoError(c, err)
		requireEven(c, layout, nodes)
	}, spreadPatience, time.Second)
	t.Log("even after", time.Since(began))
}

func requireEven(t require.TestingT, layout bus.Layout, nodes int) {
	copies, leads, sharedLeads := map[string]int{}, map[string]int{}, map[string]int{}
	for _, streams := range layout.Partitions {
		events, commands := streams[0], streams[1]
		require.Equal(t, events.Servers, commands.Servers)
		require.Equal(t, events.Leader, commands.Leader)
		leads[events.Leader]++
		for _, server := range events.Servers {
			copies[server]++
		}
	}
	for _, stream := range layout.Shared {
		sharedLeads[stream.Leader]++
	}
	require.Len(t, sharedLeads, min(nodes, len(layout.Shared)))
	for _, byNode := range []map[string]int{copies, leads} {
		counts := slices.Collect(maps.Values(byNode))
		require.Len(t, counts, nodes)
		require.LessOrEqual(t, slices.Max(counts)-slices.Min(counts), 1, "%v", byNode)
	}
	for _, stream := range layout.All() {
		require.Len(t, stream.Servers, 3, stream.Stream)
		require.False(t, stream.Pinned, stream.Stream)
	}
}
