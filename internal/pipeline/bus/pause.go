package bus

import (
	"context"
	"time"
)

// Pause waits for the duration, and says false if ctx ended first.
func Pause(ctx context.Context, duration time.Duration) bool {
	timer := time.NewTimer(duration)
	defer timer.Stop()
	select {
	case <-ctx.Done():
		return false
	case <-timer.C:
		return true
	}
}

// Tick is a Pause for work that repeats. It ends at the clock's next multiple of the interval, so that
// all such work shares a few wake-ups, which cost an idle server more than the work does.
func Tick(ctx context.Context, interval time.Duration) bool { return Pause(ctx, UntilTick(interval)) }

// UntilTick is how long a Tick would last.
func UntilTick(interval time.Duration) time.Duration {
	return interval - time.Duration(time.Now().UnixNano())%interval
}

// Wake signals a channel with room for one, and never waits.
func Wake(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}
