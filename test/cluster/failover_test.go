//go:build system && unix

package cluster_test

import (
	"context"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/internal/testkit/promises"
	"hellapagos/test/rig"
)

const (
	gracefulTarget = time.Second
	crashTarget    = 3 * time.Second
	electionTarget = 15 * time.Second
	// probePause is how long a probe rests between moves.
	probePause = 50 * time.Millisecond
)

// probe is a player who changes their mind again and again, at a table that waits for the others.
type probe struct {
	*player
	game  string
	moves int
}

// seatProbes seats one in each partition.
func seatProbes(site *apptest.Site, conn *bus.Conn, urls ...string) (probes []*probe) {
	h := &hall{urls: urls, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 32}}, games: map[string]*promises.Game{}}
	host, guest := site.SignUp("Probe"), site.SignUp("Sleeper")
	for covered := map[int]bool{}; len(covered) < conn.Partitions(); {
		game := host.Create(apptest.Object{"bots": []string{"easy"}, "timers": apptest.Object{"choose": 86_400}})
		if partition := conn.PartitionOf(game); !covered[partition] {
			covered[partition] = true
			guest.Send(game, apptest.Object{"type": "join"}).OK()
			host.Send(game, apptest.Object{"type": "start"}).OK()
			p := &probe{player: &player{ID: host.ID, Token: host.Token, hall: h}, game: game}
			p.gateway.Store(int64(partition))
			probes = append(probes, p)
		}
	}
	return probes
}

// move returns once the move is stored and a view shows it.
func (p *probe) move(ctx context.Context) bool {
	p.moves++
	var stored struct{ Version int }
	command := protocol.Command{ID: strconv.Itoa(p.moves), Type: protocol.Choose, Step: new(1), Actions: []protocol.Action{protocol.ActionBuild}}
	if !p.post(ctx, "/v1/games/"+p.game+"/commands", command, &stored) {
		return false
	}
	for ctx.Err() == nil {
		status, view := p.attempt(ctx, http.MethodGet, fmt.Sprintf("/v1/games/%s?min_version=%d", p.game, stored.Version), nil)
		if status == http.StatusOK && p.see(p.game, view).Version >= stored.Version {
			return true
		}
		bus.Pause(ctx, probePause)
	}
	return false
}

// longestMove has the probes move while something happens, and once more after it.
func longestMove(b *testing.B, probes []*probe, during func()) (longest time.Duration) {
	ctx, cancel := context.WithTimeout(b.Context(), 5*time.Minute)
	defer cancel()
	happening, happened := context.WithCancel(ctx)
	var mu sync.Mutex
	var moving sync.WaitGroup
	for _, p := range probes {
		moving.Go(func() {
			for last := false; !last; bus.Pause(happening, probePause) {
				last = happening.Err() != nil
				began := time.Now()
				last = !assert.True(b, p.move(ctx), "%v", p.hall.surprises) || last
				mu.Lock()
				longest = max(longest, time.Since(began))
				mu.Unlock()
			}
		})
	}
	during()
	happened()
	moving.Wait()
	return longest
}

// BenchmarkFailover gives the longest that any move took, from its first sending until a view
// showed it, while each process of a role in turn was stopped, and while it came back.
func BenchmarkFailover(b *testing.B) {
	cluster, conn := startCluster(b, rig.Options{})
	probes := seatProbes(&apptest.Site{T: b, URL: cluster.URLs()[0]}, conn, cluster.URLs()...)
	b.Run("undisturbed", func(b *testing.B) {
		b.ReportMetric(longestMove(b, probes, func() { time.Sleep(3 * time.Second) }).Seconds(), "longest-move-s")
	})
	for _, role := range []rig.Role{rig.Coordinator, rig.Projector, rig.Gateway, rig.NATS} {
		for _, stop := range []struct {
			name   string
			do     func(*rig.Process)
			target time.Duration
		}{{"SIGTERM", (*rig.Process).Terminate, gracefulTarget}, {"SIGKILL", (*rig.Process).Kill, crashTarget}} {
			b.Run(fmt.Sprint(role, "/", stop.name), func(b *testing.B) {
				var leaving, returning time.Duration
				for _, victim := range cluster.Of(role) {
					leaving = max(leaving, longestMove(b, probes, func() {
						time.Sleep(time.Second)
						stop.do(victim)
						time.Sleep(time.Second)
					}))
					returning = max(returning, longestMove(b, probes, func() { require.NoError(b, cluster.Revive(b.Context())) }))
				}
				b.ReportMetric(leaving.Seconds(), "longest-move-s")
				b.ReportMetric(returning.Seconds(), "on-return-s")
				if role == rig.NATS {
					// However a node stops, its streams elect new leaders.
					stop.target = electionTarget
				}
				expectWithin(b, leaving, stop.target)
			})
		}
	}
}

// expectWithin does not fail the benchmark, as that would hide its figures.
func expectWithin(b *testing.B, took, target time.Duration) {
	if took > target {
		b.Logf("OVER THE TARGET of %s: %s", target, took)
	}
}
