package frames

import (
	"bytes"
	"maps"
	"slices"
	"time"
)

const (
	// sweepPause is the least time between two sweeps, and overloadPause that during an overload.
	sweepPause    = 250 * time.Millisecond
	overloadPause = 2 * time.Second
	// crowdedMovesWait is how long a crowded gateway lets a table's moves gather before it tells those who did not make them.
	crowdedMovesWait = 2 * time.Second
)

// sweep is a table's round of all its viewers, for those who are not told of a change at once.
// They may be thousands, so it runs by itself, and never holds up a player.
type sweep struct {
	timer *time.Timer
	// dueAt is zero unless there is news for it.
	dueAt, beganAt time.Time
	running        bool
}

// announce tells the players at once, and the spectators with the next sweep.
func (t *table) announce() { t.tell(0, func(*Viewer) bool { return true }) }

// announceMoves tells only the movers at once, and the players who asked for whole views.
func (t *table) announceMoves(before, after *Frame) {
	var wait time.Duration
	if t.gateway.Crowded() {
		wait = crowdedMovesWait
	}
	t.tell(wait, func(v *Viewer) bool {
		return !v.paced.Load() || !bytes.Equal(before.moveOf(v.player), after.moveOf(v.player))
	})
}

// tell notifies the seated viewers that are picked, and leaves the rest to a sweep after the wait.
func (t *table) tell(wait time.Duration, picks func(*Viewer) bool) {
	picked := make([]*Viewer, 0, 16)
	t.mu.Lock()
	for v := range t.viewers {
		if t.frame != nil && t.frame.SeatOf(v.player) != nil && picks(v) {
			picked = append(picked, v)
		}
	}
	s := &t.sweep
	switch dueAt := time.Now().Add(wait); {
	case len(picked) == len(t.viewers):
		s.dueAt = time.Time{}
		t.scheduleSweep()
	case s.dueAt.IsZero() || dueAt.Before(s.dueAt):
		s.dueAt = dueAt
		t.scheduleSweep()
	}
	t.mu.Unlock()
	for _, v := range picked {
		v.notify()
	}
}

// scheduleSweep needs the table's lock.
func (t *table) scheduleSweep() {
	s := &t.sweep
	if s.timer != nil {
		s.timer.Stop()
	}
	if s.dueAt.IsZero() || s.running {
		return
	}
	pause := sweepPause
	if t.gateway.Overloaded() {
		pause = overloadPause
	}
	s.timer = time.AfterFunc(t.gateway.OnTick(max(time.Until(s.dueAt), pause-time.Since(s.beganAt))), t.runSweep)
}

func (t *table) runSweep() {
	s := &t.sweep
	t.mu.Lock()
	if s.running {
		t.mu.Unlock()
		return
	}
	s.dueAt, s.beganAt, s.running = time.Time{}, time.Now(), true
	viewers := slices.AppendSeq(make([]*Viewer, 0, len(t.viewers)), maps.Keys(t.viewers))
	t.mu.Unlock()
	for _, v := range viewers {
		v.notify()
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	s.running = false
	t.scheduleSweep()
}
