package timeline

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestOverduePhasesComeFirstAndPausedOnesLast(t *testing.T) {
	now := time.Now()
	open := func(game string, age, left time.Duration, paused bool) Waiting {
		return Waiting{Phase{Game: game, OpenedAt: now.Add(-age), ClosedAt: now}, now.Add(left), paused}
	}
	overdue, old := open("overdue", time.Minute, -10*time.Second, false), open("old", time.Hour, time.Minute, false)
	closing, paused := open("closing", time.Minute, -time.Second, false), open("paused", 9*time.Hour, -time.Hour, true)
	phases := []Waiting{paused, closing, old, overdue}
	SortWaiting(phases)
	assert.Equal(t, []Waiting{overdue, old, closing, paused}, phases)
}
