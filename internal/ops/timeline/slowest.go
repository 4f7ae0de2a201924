package timeline

import (
	"cmp"
	"slices"
	"sync"
	"time"
)

const (
	// SlowestWindow is how far back Slowest looks.
	SlowestWindow = time.Hour
	slowestKept   = 15
	slowestSlots  = int64(SlowestWindow / time.Minute)
)

// Slowest keeps the longest phases of each recent minute.
type Slowest struct {
	mu      sync.Mutex
	minutes [slowestSlots][]Phase
}

func minuteOf(p Phase) int64 { return p.ClosedAt.Unix() / 60 }

func longerFirst(a, b Phase) int { return cmp.Compare(b.Duration(), a.Duration()) }

func (s *Slowest) add(phase Phase) {
	s.mu.Lock()
	defer s.mu.Unlock()
	slot := &s.minutes[minuteOf(phase)%slowestSlots]
	if len(*slot) > 0 && minuteOf((*slot)[0]) != minuteOf(phase) {
		*slot = (*slot)[:0]
	}
	if place, _ := slices.BinarySearchFunc(*slot, phase, longerFirst); place < slowestKept {
		*slot = slices.Insert((*slot)[:min(len(*slot), slowestKept-1)], place, phase)
	}
}

// List gives the longest phases that closed in the window before now, longest first.
func (s *Slowest) List(now time.Time) []Phase {
	s.mu.Lock()
	all := slices.Concat(s.minutes[:]...)
	s.mu.Unlock()
	all = slices.DeleteFunc(all, func(p Phase) bool { return now.Sub(p.ClosedAt) > SlowestWindow })
	slices.SortFunc(all, longerFirst)
	return all[:min(len(all), slowestKept)]
}
