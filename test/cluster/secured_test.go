//go:build system && unix

package cluster_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/internal/testkit/promises"
	"hellapagos/test/rig"
)

// The parts share a cluster, as one takes a while to start. The last spoils it.
func TestSecuredCluster(t *testing.T) {
	t.Parallel()
	cluster, conn := startCluster(t, rig.Options{TLS: true})
	t.Run("credentials and TLS", func(t *testing.T) { checkCredentialsAndTLS(t, cluster) })
	t.Run("the gateway can neither read nor write the log", func(t *testing.T) { checkGatewayIsKeptFromTheLog(t, cluster, conn) })
	t.Run("an election in NATS moves no partition", func(t *testing.T) { checkElectionMovesNoPartition(t, cluster, conn) })
	t.Run("each checker catches its planted fault", func(t *testing.T) { checkPlantedFaults(t, cluster, conn) })
}

// checkElectionMovesNoPartition kills the node that leads the store, and with it a third of the other streams.
func checkElectionMovesNoPartition(t *testing.T, cluster *rig.Cluster, conn *bus.Conn) {
	takeovers := func() (count int) {
		for _, owner := range slices.Concat(cluster.Of(rig.Coordinator), cluster.Of(rig.Projector)) {
			log, err := os.ReadFile(owner.Log)
			require.NoError(t, err)
			count += strings.Count(string(log), "took partitions")
		}
		return count
	}
	before := takeovers()
	require.Positive(t, before)
	store, err := conn.Store().Location(t.Context())
	require.NoError(t, err)
	nodes := cluster.Of(rig.NATS)
	nodes[slices.IndexFunc(nodes, func(node *rig.Process) bool { return node.Name == store.Leader })].Kill()
	apptest.Until(t, "each stream has a leader again", func() bool {
		layout, err := conn.Layout(t.Context())
		return err == nil && !slices.ContainsFunc(layout.All(), func(at bus.Location) bool { return at.Leader == "" || at.Leader == store.Leader })
	})
	require.NoError(t, cluster.Revive(t.Context()))
	assert.Equal(t, before, takeovers())
}

// checkPlantedFaults shows that what the chaos run gathers from real processes is enough to convict.
func checkPlantedFaults(t *testing.T, cluster *rig.Cluster, conn *bus.Conn) {
	hall := openHall(t, cluster.URLs(), conn, pace{tables: 3, timer: 4 * time.Second, think: 2 * time.Second})
	hall.closing.Store(true)
	for _, gateway := range cluster.Of(rig.Gateway) {
		gateway.Freeze()
	}
	// With these forged beats, the clocks run on through the outage.
	apptest.Until(t, "a move is missed", func() bool {
		conn.BeatGateway()
		return hall.lastRecordHas(t, `"missed"`)
	})
	for _, gateway := range cluster.Of(rig.Gateway) {
		gateway.Thaw()
	}
	hall.close(endPatience)
	honest := hall.audit(t)
	assert.NotEmpty(t, honest.Findings[promises.Missed])
	require.Len(t, honest.Findings, 1, "%s", honest)

	var games []string
	for id, game := range hall.games {
		if game.Diligent != nil {
			games = append(games, id)
		}
	}
	// One game's log loses all but its first record, and another's gets a record a second time.
	shortened, doubled := games[0], games[1]
	events := func(game string) bus.Stream { return conn.Partition(conn.PartitionOf(game)).Events }
	for _, stored := range hall.games[shortened].Log[1:] {
		require.NoError(t, events(shortened).Shred(t.Context(), stored.Seq))
	}
	_, err := events(doubled).Append(t.Context(), fmt.Sprintf("evt.%d.game.%s", conn.PartitionOf(doubled), doubled), hall.games[doubled].Log[1].Data)
	require.NoError(t, err)

	report := hall.audit(t)
	for breach, game := range map[promises.Breach]string{
		promises.Lost: shortened, promises.Phantom: shortened, promises.Unfinished: shortened, promises.Twice: doubled, promises.Forked: doubled,
	} {
		assert.Contains(t, strings.Join(report.Findings[breach], "\n"), game, breach)
	}
}

func (h *hall) lastRecordHas(t *testing.T, text string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	for id, game := range h.games {
		log, err := h.conn.Log(t.Context(), decider.Key{Kind: decider.Game, ID: id})
		if err == nil && game.Diligent != nil && strings.Contains(string(log[len(log)-1].Data), text) {
			return true
		}
	}
	return false
}

// The local cluster includes production's accounts as they are. This holds the other settings to it.
func TestTheLocalClusterIsSetUpAsProductionIs(t *testing.T) {
	t.Parallel()
	local, err := rig.ReadSource(t.Context(), "test/rig/nats.go")
	require.NoError(t, err)
	production, err := rig.ReadSource(t.Context(), "deploy/helm/hellapagos/templates/_nats.tpl")
	require.NoError(t, err)
	for _, setting := range []string{"sync_interval: always", `ping_interval: "2s"`, "ping_max: 3", "server_tags: [", "no_advertise: true", "authorization { user: route"} {
		assert.Contains(t, string(local), setting)
		assert.Contains(t, string(production), setting)
	}
}
