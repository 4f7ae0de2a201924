package app

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestTheHeapGrowsByHalfAndByMoreWhenBusy(t *testing.T) {
	for _, c := range []struct{ keptMB, allocatedMBPerSecond, growthMB uint64 }{
		{5, 200, 128}, {30, 5, 50}, {96, 200, 128}, {1000, 200, 500}, {12, 1, 10}, {12, 0, 6},
	} {
		percent := gcPercent(c.keptMB<<20, c.allocatedMBPerSecond<<20, time.Second)
		assert.InDelta(t, c.growthMB, float64(c.keptMB)*float64(percent)/100, 1, "%+v", c)
	}
	assert.Equal(t, 3200, gcPercent(0, 1<<20, 0), "the runtime's smallest heap grows to 128 MB")
}
