package mytables

import (
	"context"
	"slices"
	"sync"
	"time"

	"hellapagos/internal/pipeline/bus"
)

const (
	// gatherPause lets players who connect at the same time share one look-up.
	gatherPause   = 10 * time.Millisecond
	playersAtOnce = 2000
)

// lookUp is the players whose present tables are about to be asked for.
type lookUp struct {
	players []string
	done    chan struct{}
}

// following is how far a gateway has heard each partition's assignments.
type following struct {
	mu sync.Mutex
	// heard lacks a partition whose tables some listener may have missed.
	heard map[int]position
	next  *lookUp
}

// assignmentsOf gives the oldest first.
func (r *Routes) assignmentsOf(ctx context.Context, players ...string) ([]*assignment, error) {
	parts, err := assignmentsQuery.AskOwners(ctx, r.gw.Bus, players)
	found := slices.Concat(parts...)
	slices.SortFunc(found, func(a, b *assignment) int { return a.Since.Compare(b.Since) })
	return found, err
}

// introduce tells a player's listeners of their present tables.
func (r *Routes) introduce(ctx context.Context, player string) {
	f := &r.following
	f.mu.Lock()
	if f.next == nil || len(f.next.players) == playersAtOnce {
		next := &lookUp{done: make(chan struct{})}
		f.next = next
		time.AfterFunc(gatherPause, func() { r.lookUp(context.WithoutCancel(ctx), next) })
	}
	shared := f.next
	shared.players = append(shared.players, player)
	f.mu.Unlock()
	<-shared.done
}

func (r *Routes) lookUp(ctx context.Context, shared *lookUp) {
	defer close(shared.done)
	f := &r.following
	f.mu.Lock()
	if f.next == shared {
		f.next = nil
	}
	f.mu.Unlock()
	found, err := r.assignmentsOf(ctx, shared.players...)
	r.listeners.tell(found...)
	if err != nil {
		f.mu.Lock()
		defer f.mu.Unlock()
		clear(f.heard)
	}
}

// Run feeds the streams until ctx ends.
func (r *Routes) Run(ctx context.Context) error {
	stop, err := assignedTopic.Subscribe(r.gw.Bus, bus.EveryKey, func(news assigned) {
		if news.Assignment != nil {
			r.gw.NoteCalled(r.listeners.tell(news.Assignment))
		}
		if r.following.missedSome(news) {
			go r.catchUp(ctx, news.Partition)
		}
	})
	if err == nil {
		<-ctx.Done()
		stop()
	}
	return err
}

func (f *following) missedSome(news assigned) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	expected := f.heard[news.Partition]
	if news.Assignment != nil {
		expected.Count++
	}
	f.heard[news.Partition] = news.position
	return news.position != expected
}

// catchUp asks a partition about all who listen here. If that fails, the partition's next news starts it again.
func (r *Routes) catchUp(ctx context.Context, partition int) {
	for players := range slices.Chunk(r.listeners.players(), playersAtOnce) {
		found, err := assignmentsQuery.AskOwner(ctx, r.gw.Bus, partition, players)
		if err != nil {
			r.following.mu.Lock()
			delete(r.following.heard, partition)
			r.following.mu.Unlock()
			return
		}
		r.listeners.tell(found...)
	}
}
