//go:build system && unix

package cluster_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/test/rig"
)

var (
	fillBots  = flag.Int("bots", 200, "how many bots the tournament has that fills the cluster's storage")
	nodeBytes = flag.Int64("limit", 3_000_000, "the bytes that one copy of the streams may fill")
)

// operation is a command of hellapagos against the cluster.
func operation(t *testing.T, cluster *rig.Cluster, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), filepath.Join(cluster.Bin, "hellapagos"), args...)
	isReplicas := func(variable string) bool { return strings.HasPrefix(variable, "HELLAPAGOS_REPLICAS=") }
	isNotAWS := func(variable string) bool { return !strings.HasPrefix(variable, "AWS_") }
	command.Env = append(slices.DeleteFunc(rig.Environment(cluster.BusOptions()), isReplicas), slices.DeleteFunc(os.Environ(), isNotAWS)...)
	return command
}

// operate runs an operation, and gives what it said.
func operate(t *testing.T, cluster *rig.Cluster, args ...string) string {
	t.Helper()
	said, err := operation(t, cluster, args...).CombinedOutput()
	require.NoError(t, err, "%s", said)
	return strings.TrimSpace(string(said))
}

func TestAClusterHealsDamageAndOutlivesFullStorage(t *testing.T) {
	t.Parallel()
	cluster, conn := startCluster(t, rig.Options{StorageBytes: *nodeBytes})
	site := &apptest.Site{T: t, URL: cluster.URLs()[0]}
	checkDamagedReplicaHeals(t, cluster, conn, site)

	whileFull := func() {
		usage, err := conn.AccountUsage(t.Context())
		require.NoError(t, err)
		t.Logf("full at %+v", usage)
		// A node must be able to start while storage is full.
		cluster.Of(rig.NATS)[0].Terminate()
		require.NoError(t, cluster.Revive(t.Context()))
	}
	game, players := site.FillAndPrune(*fillBots, whileFull, func() {
		t.Log(operate(t, cluster, "prune", "--before", time.Now().Format(time.RFC3339Nano)))
	})
	// The rig's command streams are so small that the tournament's last round may have filled one.
	apptest.Until(t, "the judged commands are purged", func() bool {
		extent, err := conn.Partition(conn.PartitionOf(game)).Commands.Extent(t.Context())
		return err == nil && extent.Messages < 50
	})
	site.Finish(game, players...)
	assert.Contains(t, operate(t, cluster, "check"), "Nothing is damaged")
}

func TestARestoreWaitsForALateNodeAndKeepsThreeCopiesUnasked(t *testing.T) {
	t.Parallel()
	cluster, conn := startCluster(t, rig.Options{})
	site := &apptest.Site{T: t, URL: cluster.URLs()[0]}
	game, players := site.Game(3, apptest.Object{"options": apptest.Object{"max_rounds": 1}})
	file := filepath.Join(t.TempDir(), "backup.zip")
	operate(t, cluster, "backup", file)
	for _, role := range slices.Concat(cluster.Of(rig.Gateway), cluster.Of(rig.Coordinator), cluster.Of(rig.Projector)) {
		role.Terminate()
	}
	require.NoError(t, conn.DeleteStreams(t.Context()))
	for _, node := range cluster.Of(rig.NATS) {
		node.Terminate()
	}
	late := cluster.Of(rig.NATS)[2]
	for _, node := range cluster.Of(rig.NATS)[:2] {
		require.NoError(t, node.Start())
	}
	apptest.Until(t, "the other nodes have a leader", func() bool {
		_, err := conn.AccountUsage(t.Context())
		return err == nil
	})
	conn.Close()

	restore, said := operation(t, cluster, "restore", file), &apptest.Logs{}
	restore.Stderr = said
	require.NoError(t, restore.Start())
	apptest.Until(t, "the restore waits", func() bool { return strings.Contains(said.String(), "waiting for NATS nodes") })
	require.NoError(t, late.Start())
	require.NoError(t, restore.Wait(), said)
	require.NoError(t, cluster.Revive(t.Context()))
	site.Finish(game, players...)
	for _, node := range cluster.Of(rig.NATS) {
		assert.DirExists(t, filepath.Join(node.Store, "jetstream", "CORE", "streams", "STORE"))
	}
}

// checkDamagedReplicaHeals flips a bit on one node, and looks for each record in that node's own files.
func checkDamagedReplicaHeals(t *testing.T, cluster *rig.Cluster, conn *bus.Conn, site *apptest.Site) {
	game, players := site.Game(3, apptest.Object{"options": apptest.Object{"max_rounds": 1}})
	site.Finish(game, players...)
	log, err := conn.Log(t.Context(), decider.Key{Kind: decider.Game, ID: game})
	require.NoError(t, err)
	node, stream := cluster.Of(rig.NATS)[1], fmt.Sprintf("EVT_%02d", conn.PartitionOf(game))
	var block string
	var content []byte
	holdsTheLog := func() bool {
		blocks, _ := filepath.Glob(filepath.Join(node.Store, "jetstream", "CORE", "streams", stream, "msgs", "*.blk"))
		if len(blocks) == 0 {
			return false
		}
		block = blocks[len(blocks)-1]
		content, _ = os.ReadFile(block)
		for _, stored := range log {
			if !bytes.Contains(content, stored.Data) {
				return false
			}
		}
		return true
	}
	apptest.Until(t, "the node has the log", holdsTheLog)
	// After a clean stop Raft's own log is compacted, so the records must come from the other nodes.
	node.Terminate()
	assert.Equal(t, "Damaged streams: 0.", operate(t, cluster, "heal-node", node.Store))
	content[len(content)/2] ^= 1
	require.NoError(t, os.WriteFile(block, content, 0o600))

	assert.Contains(t, operate(t, cluster, "heal-node", node.Store), "stream "+stream)
	require.NoError(t, cluster.Revive(t.Context()))
	apptest.Until(t, "the node has the log again", holdsTheLog)
}
