package app

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTheHeapGrowsByHalfAndByAtLeast48MB(t *testing.T) {
	for keptMB, growthMB := range map[uint64]float64{5: 48, 30: 48, 96: 48, 1000: 500} {
		assert.InDelta(t, growthMB, float64(keptMB)*float64(gcPercent(keptMB<<20))/100, 1, "%d MB", keptMB)
	}
	assert.Equal(t, maxGCPercent, gcPercent(0))
}
