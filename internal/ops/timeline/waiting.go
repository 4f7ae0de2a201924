package timeline

import (
	"cmp"
	"slices"
	"time"

	"hellapagos/internal/domain"
)

const (
	// waitingKept is how many running phases are listed, and how many paused ones.
	waitingKept = 15
	// overdueAfter is far longer than closing a phase takes.
	overdueAfter = 5 * time.Second
)

// Waiting is a phase that is open. Its ClosedAt is the time of asking, and WaitedFor the seats that have yet to move.
type Waiting struct {
	Phase
	Deadline time.Time
	Paused   bool
}

// Overdue says that the service should have closed the phase by now.
func (w Waiting) Overdue() bool {
	return !w.Paused && !w.Deadline.IsZero() && w.ClosedAt.Sub(w.Deadline) > overdueAfter
}

// wait is what an open phase waits for. It is noted at each record, so it allocates nothing.
type wait struct {
	seats    uint16 // a bit for each
	deadline time.Time
	paused   bool
}

func waitOf(state *domain.State) wait {
	w := wait{deadline: state.Deadline, paused: !state.PausedAt.IsZero()}
	for seat := range state.Seats {
		if state.Awaits(seat) {
			w.seats |= 1 << seat
		}
	}
	return w
}

func (c *cursor) waiting(now time.Time) Waiting {
	open := Waiting{Phase: c.phase, Deadline: c.wait.deadline, Paused: c.wait.paused}
	open.ClosedAt = now
	for seat := 0; c.wait.seats>>seat != 0; seat++ {
		if c.wait.seats>>seat&1 == 1 {
			open.WaitedFor = append(open.WaitedFor, seat)
		}
	}
	return open
}

// WaitingIn gives a game's open phase, or false if it is not being played.
func WaitingIn(state *domain.State, now time.Time) (Waiting, bool) {
	c := cursorAt(state)
	c.wait = waitOf(state)
	return c.waiting(now), state.Playing()
}

// SortWaiting puts overdue phases first and paused ones last, and otherwise the oldest first.
func SortWaiting(phases []Waiting) {
	urgency := func(w Waiting) int {
		switch {
		case w.Overdue():
			return 0
		case w.Paused:
			return 2
		}
		return 1
	}
	slices.SortFunc(phases, func(a, b Waiting) int {
		return cmp.Or(urgency(a)-urgency(b), a.OpenedAt.Compare(b.OpenedAt), cmp.Compare(a.Game, b.Game))
	})
}

// Waiting lists the oldest open phases of this coordinator's games, and counts them all. Lobbies are left out.
func (r *Recorder) Waiting(now time.Time) (oldest []Waiting, total int) {
	var all []Waiting
	r.followers.Range(func(key, _ any) bool {
		all = append(all, key.(*follower).waiting(now)...)
		return true
	})
	SortWaiting(all)
	firstPaused := slices.IndexFunc(all, func(w Waiting) bool { return w.Paused })
	if firstPaused < 0 {
		firstPaused = len(all)
	}
	running, paused := all[:firstPaused], all[firstPaused:]
	return slices.Concat(running[:min(len(running), waitingKept)], paused[:min(len(paused), waitingKept)]), len(all)
}

func (f *follower) waiting(now time.Time) (phases []Waiting) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, c := range f.cursors {
		if c.phase.Round > 0 {
			phases = append(phases, c.waiting(now))
		}
	}
	return phases
}
