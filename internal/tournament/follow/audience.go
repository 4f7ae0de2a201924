package follow

import (
	"container/list"
	"context"
	"math"
	"sync"
	"time"

	"hellapagos/internal/pipeline/bus"
)

const (
	// Never is the pace of a change that readers need not hear of.
	Never time.Duration = math.MaxInt64
	// readersAtOnce keeps an answer about each of them inside one message.
	readersAtOnce = 250
	// gatherPause lets readers who come at the same time be told together.
	gatherPause = 20 * time.Millisecond
)

// Reader is one of an audience.
type Reader interface {
	// Eager is asked after each telling. It says that the reader is to hear of every picture at once, whatever the pace.
	Eager() bool
}

// audience is the readers of one key at one gateway. Pictures never queue for them: each is told the latest in their turn.
type audience[P any, R Reader] struct {
	pace func(told, latest *P, readers int) time.Duration
	wake chan struct{}

	mu     sync.Mutex
	latest *P
	// members holds a *member for each reader, in the order in which they came, so that their turns come evenly.
	members list.List
	eager   map[*member[R]]struct{}
	// first are told before the sweep goes on: newcomers, and the eager.
	first []*member[R]
	sweep sweep[P, R]
}

type member[R Reader] struct {
	reader R
	// place is nil once the reader has left.
	place *list.Element
}

// sweep tells all readers of one change, in batches that are spread evenly until its end.
type sweep[P any, R Reader] struct {
	picture   *P
	untold    []*member[R]
	perReader time.Duration
	endsAt    time.Time
}

// nextAt is when the next batch is due or, after the last, when another sweep may begin.
func (s *sweep[P, R]) nextAt() time.Time {
	return s.endsAt.Add(-s.perReader * time.Duration(len(s.untold)))
}

func newAudience[P any, R Reader](pace func(told, latest *P, readers int) time.Duration) *audience[P, R] {
	return &audience[P, R]{pace: pace, wake: make(chan struct{}, 1), eager: map[*member[R]]struct{}{}}
}

func (a *audience[P, R]) show(picture *P) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.latest = picture
	if a.members.Len() == 0 {
		a.sweep.picture = picture
	}
	for m := range a.eager {
		a.first = append(a.first, m)
	}
	clear(a.eager)
	bus.Wake(a.wake)
}

// add comes after the first show.
func (a *audience[P, R]) add(reader R) *member[R] {
	a.mu.Lock()
	defer a.mu.Unlock()
	m := &member[R]{reader: reader}
	m.place = a.members.PushBack(m)
	a.first = append(a.first, m)
	bus.Wake(a.wake)
	return m
}

func (a *audience[P, R]) remove(m *member[R]) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.members.Remove(m.place)
	m.place = nil
	delete(a.eager, m)
}

// keepTelling holds no lock while it tells, as a reader leaves with its connection's lock held.
func (a *audience[P, R]) keepTelling(ctx context.Context, tell func(latest *P, readers []R)) {
	for ctx.Err() == nil {
		latest, batch, wait := a.nextBatch(time.Now())
		if len(batch) == 0 {
			select {
			case <-ctx.Done():
			case <-a.wake:
			case <-time.After(wait):
			}
			continue
		}
		readers := make([]R, len(batch))
		for i, m := range batch {
			readers[i] = m.reader
		}
		tell(latest, readers)
		a.noteEager(latest, batch)
		if wait > 0 {
			bus.Pause(ctx, min(wait, gatherPause))
		}
	}
}

// nextBatch gives those whose turn it is, and how long it is until anyone else's.
func (a *audience[P, R]) nextBatch(now time.Time) (latest *P, batch []*member[R], wait time.Duration) {
	a.mu.Lock()
	defer a.mu.Unlock()
	s := &a.sweep
	batch, a.first = fill(batch, a.first)
	if !now.Before(s.nextAt()) {
		batch, s.untold = fill(batch, s.untold)
	}
	if a.latest != s.picture && a.members.Len() > 0 {
		a.considerSweep(now)
	}
	switch {
	case len(a.first) > 0:
		return a.latest, batch, 0
	case len(s.untold) > 0 || now.Before(s.endsAt):
		return a.latest, batch, s.nextAt().Sub(now)
	}
	return a.latest, batch, Never
}

// considerSweep begins a sweep once the last is over, or at once for news so urgent that it would be told before that.
func (a *audience[P, R]) considerSweep(now time.Time) {
	s, count := &a.sweep, a.members.Len()
	pace := a.pace(s.picture, a.latest, count)
	over := len(s.untold) == 0 && !now.Before(s.endsAt)
	if pace == Never || !over && pace >= s.endsAt.Sub(now) {
		return
	}
	*s = sweep[P, R]{picture: a.latest, untold: make([]*member[R], 0, count), perReader: pace / time.Duration(count)}
	s.endsAt = now.Add(s.perReader * time.Duration(count))
	for place := a.members.Front(); place != nil; place = place.Next() {
		m, _ := place.Value.(*member[R])
		s.untold = append(s.untold, m)
	}
}

// fill moves members from a queue to a batch until that is full, and drops those who have left.
func fill[R Reader](batch, queue []*member[R]) (filled, rest []*member[R]) {
	for ; len(queue) > 0 && len(batch) < readersAtOnce; queue = queue[1:] {
		if queue[0].place != nil {
			batch = append(batch, queue[0])
		}
	}
	if len(queue) == 0 {
		return batch, nil
	}
	return batch, queue
}

func (a *audience[P, R]) noteEager(told *P, batch []*member[R]) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, m := range batch {
		switch {
		case m.place == nil || !m.reader.Eager():
			delete(a.eager, m)
		case told != a.latest:
			a.first = append(a.first, m)
		default:
			a.eager[m] = struct{}{}
		}
	}
}
