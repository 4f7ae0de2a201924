//go:build system && unix

package cluster_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/testkit/apptest"
	"hellapagos/test/rig"
)

// harm is one way to break a process.
type harm struct {
	name  string
	begin func(*rig.Process) (heal func() error, err error)
}

var (
	kill = harm{"kill -9", func(p *rig.Process) (func() error, error) {
		p.Kill()
		return p.Start, nil
	}}
	terminate = harm{"SIGTERM", func(p *rig.Process) (func() error, error) {
		p.Terminate()
		return p.Start, nil
	}}
	freeze = harm{"SIGSTOP", func(p *rig.Process) (func() error, error) {
		p.Freeze()
		return func() error { p.Thaw(); return nil }, nil
	}}
	cut    = harm{"cut", func(p *rig.Process) (func() error, error) { return p.Cut(), nil }}
	strand = harm{"cut routes", func(p *rig.Process) (func() error, error) { return p.Strand(), nil }}
	deafen = harm{"drop replies", (*rig.Process).Deafen}
	delay  = harm{"delay", func(p *rig.Process) (func() error, error) { return p.Delay(1500 * time.Millisecond) }}

	roleHarms   = []harm{kill, freeze, cut, deafen, delay, terminate}
	natsHarms   = append([]harm{strand}, roleHarms...)
	bucketHarms = []harm{cut, deafen, delay}
)

// fault is a harm done to some of a role's processes at once, for a while.
type fault struct {
	harm
	role    rig.Role
	victims []int
	lasts   time.Duration
}

// wave is faults that overlap. No two are of the same role.
type wave []fault

func (w wave) run(t *testing.T, cluster *rig.Cluster) {
	var running sync.WaitGroup
	for _, f := range w {
		running.Go(func() { assert.NoError(t, f.run(t, cluster)) })
	}
	running.Wait()
	require.Eventually(t, func() bool { return restartRoles(t, cluster) }, apptest.Patience, 200*time.Millisecond)
}

// restartRoles does a supervisor's job for a role that was started while NATS was out of reach, and
// says whether all have got through. Any other end is a failure.
func restartRoles(t *testing.T, cluster *rig.Cluster) (settled bool) {
	settled = true
	for _, p := range cluster.Processes {
		if !p.Running() {
			log, _ := os.ReadFile(p.Log)
			lines := strings.Split(strings.TrimSpace(string(log)), "\n")
			assert.Contains(t, lines[len(lines)-1], "cannot reach NATS", "%s has ended by itself", p.Name)
			assert.NoError(t, p.Start())
		}
		if p.Role != rig.NATS {
			_, err := p.Get(t.Context(), "/readyz")
			settled = settled && err == nil
		}
	}
	return settled
}

func (f fault) run(t *testing.T, cluster *rig.Cluster) (err error) {
	var names []string
	var heals []func() error
	began := time.Now()
	for _, victim := range f.victims {
		p := cluster.Of(f.role)[victim]
		heal, failure := f.begin(p)
		names, heals, err = append(names, p.Name), append(heals, heal), errors.Join(err, failure)
	}
	t.Logf("%s %s: %s, for %s", began.UTC().Format(time.TimeOnly), f.name, strings.Join(names, " and "), f.lasts)
	time.Sleep(f.lasts)
	for _, heal := range heals {
		err = errors.Join(err, heal())
	}
	return err
}

// randomWaves deals out every harm to every role before it repeats one. Most faults strike one
// process. One in five strikes all of a role, or a majority of NATS, and outlasts a phase's timer.
// Every other wave harms the bucket as well.
func randomWaves(random *rand.Rand, faults int, timer time.Duration) (waves []wave) {
	decks := map[rig.Role][]int{}
	for faults > 0 {
		var w wave
		for _, index := range random.Perm(len(rig.Roles))[:min(1+random.IntN(3), faults)] {
			role, size, harms := rig.Roles[index], 2, roleHarms
			if role == rig.NATS {
				size, harms = 3, natsHarms
			}
			if len(decks[role]) == 0 {
				decks[role] = random.Perm(len(harms))
			}
			f := fault{harms[decks[role][0]], role, random.Perm(size), time.Duration(1+random.IntN(14)) * time.Second}
			decks[role] = decks[role][1:]
			if random.IntN(5) == 0 {
				f.victims, f.lasts = f.victims[:2+random.IntN(size-1)], timer+2*time.Second
			} else {
				f.victims = f.victims[:1]
			}
			w = append(w, f)
		}
		faults -= len(w)
		if random.IntN(2) == 0 {
			w = append(w, fault{bucketHarms[random.IntN(len(bucketHarms))], rig.Bucket, []int{0}, time.Duration(1+random.IntN(14)) * time.Second})
		}
		waves = append(waves, w)
	}
	return waves
}
