//go:build system && unix

package cluster_test

import (
	"encoding/json"
	"flag"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/test/rig"
)

var (
	faultCount = flag.Int("faults", 0, "how many random faults TestChaos causes; with 0 it runs the short form")
	tableCount = flag.Int("tables", 200, "how many tables are in play during the random faults")
	faultSeed  = flag.Uint64("seed", 0, "the seed of the random faults, or 0 for a new one")
)

// endPatience is how long the games have to end once everything has healed.
const endPatience = 5 * time.Minute

// shortWaves kill, freeze and cut off each role, NATS and the bucket. The gateways' outage outlasts a phase.
func shortWaves(timer time.Duration) []wave {
	first, second, both := []int{0}, []int{1}, []int{0, 1}
	return []wave{
		{{kill, rig.Coordinator, first, 2 * time.Second}, {freeze, rig.Projector, first, 12 * time.Second}, {cut, rig.Bucket, first, 4 * time.Second}},
		{{kill, rig.NATS, first, 5 * time.Second}, {deafen, rig.Coordinator, second, 3 * time.Second}, {freeze, rig.Gateway, second, 3 * time.Second}},
		{
			{kill, rig.Gateway, both, timer + time.Second}, {freeze, rig.Coordinator, second, 12 * time.Second}, {kill, rig.Projector, second, time.Second},
			{delay, rig.Bucket, first, 8 * time.Second},
		},
		{
			{freeze, rig.NATS, second, 5 * time.Second}, {cut, rig.Projector, first, 2 * time.Second}, {cut, rig.Coordinator, first, 2 * time.Second},
			{deafen, rig.Bucket, first, 5 * time.Second},
		},
	}
}

func TestChaos(t *testing.T) {
	t.Parallel()
	playing := pace{tables: 16, timer: 15 * time.Second, think: 2 * time.Second}
	waves := shortWaves(playing.timer)
	if *faultCount > 0 {
		playing = pace{tables: *tableCount, timer: 20 * time.Second, think: 6 * time.Second}
		seed := *faultSeed
		if seed == 0 {
			seed = rand.Uint64()
		}
		t.Log("the faults' seed is", seed)
		waves = randomWaves(rand.New(rand.NewPCG(seed, 0)), *faultCount, playing.timer)
	}
	cluster, conn := startCluster(t, withBucket(t, "chaos", rig.Options{Proxied: true}))
	hall := openHall(t, cluster.URLs(), conn, playing)

	checkCutOffGateway(t, cluster, hall)
	hall.awaitPlay(t)
	checkStrandedNode(t, cluster)
	hall.awaitPlay(t)
	require.NoError(t, s3.Await(t.Context()))
	hall.abandonLobbies(t.Context())
	faults := 2
	for _, wave := range waves {
		wave.run(t, cluster)
		faults += len(wave)
		// Without play between the waves, most of them would strike tables that stand still.
		hall.awaitPlay(t)
	}
	require.NoError(t, cluster.Revive(t.Context()))
	hall.close(endPatience)

	for _, game := range hall.gameIDs() {
		awaitArchived(t, conn, decider.GameKey(game))
	}
	report := hall.audit(t)
	t.Logf("%d faults, %d tables, %s", faults, playing.tables, report)
	assert.True(t, report.Clean())
	assert.Empty(t, hall.surprises)
	assert.Positive(t, report.Extensions, "no outage was made up for")
	assert.Contains(t, operate(t, cluster, "check"), "Nothing is damaged or missing")
}

// checkCutOffGateway cuts one gateway off from NATS. Its readers must not be left with a silent stream.
func checkCutOffGateway(t *testing.T, cluster *rig.Cluster, hall *hall) {
	site := &apptest.Site{T: t, URL: cluster.URLs()[0]}
	stream := site.Spectator().Stream("/v1/games/" + hall.anyGame() + "/stream")
	stream.Next("view", nil)
	heal := cluster.Of(rig.Gateway)[0].Cut()
	stream.Next("reconnect", nil)
	require.NoError(t, heal())
}

// checkStrandedNode cuts a NATS node off from its peers. Its clients must find their way to the others.
func checkStrandedNode(t *testing.T, cluster *rig.Cluster) {
	clients := func(node *rig.Process) int {
		var listed struct{ Total int }
		apptest.Until(t, "a node lists its clients", func() bool {
			page, err := node.Get(t.Context(), "/connz")
			return err == nil && json.Unmarshal([]byte(page), &listed) == nil
		})
		return listed.Total
	}
	busiest := slices.MaxFunc(cluster.Of(rig.NATS), func(a, b *rig.Process) int { return clients(a) - clients(b) })
	require.Positive(t, clients(busiest))
	heal := busiest.Strand()
	apptest.Until(t, "the stranded node has no clients", func() bool {
		time.Sleep(retryPause)
		return clients(busiest) == 0
	})
	require.NoError(t, heal())
}
