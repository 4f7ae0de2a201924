package timeline

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestSlowestAgreesWithSortingTheLastHour(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	now := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	var slowest Slowest
	var all []Phase
	// Three whole hours, in which phases grow shorter: the old ones must make way.
	for range 3 * 3600 {
		all = append(all, Phase{OpenedAt: now.Add(-time.Duration(random.Int64N(int64(20_000-len(all)) * 1e9))), ClosedAt: now})
		slowest.add(all[len(all)-1])
		now = now.Add(time.Second)
	}
	want := slices.SortedFunc(slices.Values(all[2*3600:]), longerFirst)
	assert.Equal(t, want[:slowestKept], slowest.List(now))
	assert.Empty(t, slowest.List(now.Add(2*time.Hour)))
}
