package botrunner

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"
)

// Experts limits how many expert bots think at once in a process, so that people's moves always find a core.
type Experts struct{ slots *semaphore.Weighted }

// NewExperts lets so many think at once.
func NewExperts(atOnce int) *Experts { return &Experts{semaphore.NewWeighted(int64(atOnce))} }

// try calls think when a slot is free, unless none is within patience.
func (e *Experts) try(patience time.Duration, think func()) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if e.slots.Acquire(ctx, 1) == nil {
		defer e.slots.Release(1)
		think()
	}
}
