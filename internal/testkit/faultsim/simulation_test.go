package faultsim

import (
	"flag"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"hellapagos/internal/testkit/promises"
)

var (
	gameCount = flag.Int("games", 120, "how many games to simulate, at least")
	firstSeed = flag.Uint64("from", 1, "the first seed")
	onlySeed  = flag.Uint64("seed", 0, "run this seed alone, and print each fault and record")
)

// simulate gives what went wrong, or "".
func simulate(w *world) (failure string) {
	defer func() {
		if cause := recover(); cause != nil {
			stack := make([]byte, 4096)
			failure = fmt.Sprintf("panic: %v\n%s", cause, stack[:runtime.Stack(stack, false)])
		}
	}()
	if report := w.run(); !report.Clean() || len(w.complaints) > 0 {
		return report.String() + strings.Join(w.complaints, "\n")
	}
	return ""
}

func TestNoPromiseIsBrokenUnderFaults(t *testing.T) {
	t.Parallel()
	if *onlySeed != 0 {
		w := newWorld(*onlySeed)
		w.trace = t.Logf
		require.Empty(t, simulate(w))
		return
	}
	var running errgroup.Group
	running.SetLimit(runtime.GOMAXPROCS(0))
	var mu sync.Mutex
	happened, games, began := map[string]int{}, 0, time.Now()
	next := *firstSeed
	for ; games < *gameCount; next++ {
		games += tablesIn(next)
		seed := next
		running.Go(func() error {
			w := newWorld(seed)
			if failure := simulate(w); failure != "" {
				t.Errorf("seed %d fails; to see it again: go test ./internal/testkit/faultsim -run NoPromise -seed %[1]d\n%s", seed, failure)
			}
			mu.Lock()
			defer mu.Unlock()
			for what, count := range w.happened {
				happened[what] += count
			}
			return nil
		})
	}
	require.NoError(t, running.Wait())
	t.Logf("%d games from %d seeds in %s: %v", games, next-*firstSeed, time.Since(began).Round(time.Millisecond), happened)
	for _, fault := range faults {
		assert.Positive(t, happened[fault.name], "too few games to meet the fault: %s", fault.name)
	}
}

func TestASeedGivesTheSameRunEachTime(t *testing.T) {
	t.Parallel()
	first, second := newWorld(4), newWorld(4)
	first.run()
	second.run()
	require.NotEmpty(t, first.streams.records)
	assert.Equal(t, first.streams.records, second.streams.records)
	assert.Equal(t, first.happened, second.happened)
}

// Each plant breaks one part of the world: see the uses of world.plant.
func TestEachCheckerCatchesItsPlantedFault(t *testing.T) {
	t.Parallel()
	for _, breach := range promises.Breaches {
		t.Run(string(breach), func(t *testing.T) {
			t.Parallel()
			for seed := uint64(4); seed < 200; seed += 6 {
				w := newWorld(seed)
				w.plant = breach
				if len(w.run().Findings[breach]) > 0 {
					assert.Empty(t, simulate(newWorld(seed)), "the same seed without the plant")
					return
				}
			}
			assert.Fail(t, "the checker found nothing")
		})
	}
}
