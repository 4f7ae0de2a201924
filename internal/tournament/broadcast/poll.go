package broadcast

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"hellapagos/internal/pipeline/connections"
	"hellapagos/internal/pipeline/gateway"
)

const (
	// PollInterval is how often a gateway asks for a picture. The beat is steady, so that when
	// bytes arrive tells nothing of what is happening at the table now.
	PollInterval = 500 * time.Millisecond
	// askTimeout outlasts the first reading of a large tournament's log.
	askTimeout = 30 * time.Second
	// pollTimeout gives up on a projector that died with the question, so that its heir is asked.
	pollTimeout = 5 * time.Second
	// overloadSlowdown is how many beats share one picture while the gateway is overloaded.
	overloadSlowdown = 4
)

// pollers are the sources that have viewers at this gateway.
type pollers struct {
	gw *gateway.Gateway

	mu       sync.Mutex
	bySource map[source]*poller
}

// poller keeps the latest picture of one source. Pictures never queue for a viewer.
type poller struct {
	stop context.CancelFunc
	// ready closes at the first answer, which is a picture or a refusal.
	ready   chan struct{}
	refusal error
	latest  atomic.Pointer[picture]
	// viewers is guarded by the pollers.
	viewers map[*viewer]struct{}
}

// open gives a feed of a source, once the projector has answered. The link is 0 for a source that needs none.
func (all *pollers) open(ctx context.Context, src source, link int, notify func()) (connections.Feed, error) {
	v := &viewer{link: link, epoch: all.gw.NameEpoch(), notify: notify}
	all.join(src, v)
	var err error
	select {
	case <-ctx.Done():
		err = ctx.Err()
	case <-v.poller.ready:
		err = v.poller.refusal
	}
	if err != nil {
		v.Close()
		return nil, err
	}
	return v, nil
}

func (all *pollers) join(src source, v *viewer) {
	all.mu.Lock()
	defer all.mu.Unlock()
	b := all.bySource[src]
	if b == nil {
		ctx, stop := context.WithCancel(context.Background())
		b = &poller{stop: stop, ready: make(chan struct{}), viewers: map[*viewer]struct{}{}}
		all.bySource[src] = b
		go all.run(ctx, src, b)
	}
	b.viewers[v] = struct{}{}
	v.poller = b
	v.leave = func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		delete(b.viewers, v)
		if len(b.viewers) == 0 {
			all.end(src, b)
		}
	}
}

// end needs the lock.
func (all *pollers) end(src source, b *poller) {
	b.stop()
	if all.bySource[src] == b {
		delete(all.bySource, src)
	}
}

func (all *pollers) ask(ctx context.Context, src source, timeout time.Duration) (*picture, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	conn, epoch := all.gw.Bus, all.gw.NameEpoch()
	drawn, err := pictureQuery.AskOwner(ctx, conn, conn.PartitionOf(cmp.Or(src.Tournament, src.Game)), src)
	drawn.epoch = epoch
	return &drawn, err
}

func (all *pollers) run(ctx context.Context, src source, b *poller) {
	first, err := all.ask(ctx, src, askTimeout)
	b.refusal = err
	if err != nil {
		all.mu.Lock()
		all.end(src, b)
		all.mu.Unlock()
	}
	b.latest.Store(first)
	close(b.ready)
	beat := time.NewTicker(PollInterval)
	defer beat.Stop()
	for beats := 1; ; beats++ {
		select {
		case <-ctx.Done():
			return
		case <-beat.C:
		}
		// A caster's feed keeps its beat.
		if !src.Delayed && beats%overloadSlowdown != 0 && all.gw.Overloaded() {
			continue
		}
		// A finished game's picture changes only when a name is erased.
		if src.Tournament == "" && b.latest.Load().epoch == all.gw.NameEpoch() {
			continue
		}
		// Through an outage, viewers keep the picture that they have.
		if next, err := all.ask(ctx, src, pollTimeout); err == nil && !next.equal(b.latest.Load()) {
			b.latest.Store(next)
			all.notify(b)
		}
	}
}

// notify holds no lock while it writes, as a viewer leaves with its connection's lock held.
func (all *pollers) notify(b *poller) {
	all.mu.Lock()
	viewers := slices.Collect(maps.Keys(b.viewers))
	all.mu.Unlock()
	for _, v := range viewers {
		v.notify()
	}
}

func (p *picture) equal(other *picture) bool {
	return bytes.Equal(p.Channel, other.Channel) && bytes.Equal(p.View, other.View) && bytes.Equal(p.Talk, other.Talk) &&
		p.epoch == other.epoch && p.Issued == other.Issued && slices.Equal(p.Valid, other.Valid)
}

// revokes is false for a link that was made after the picture, and for 0, which is no link.
func (p *picture) revokes(link int) bool {
	return link > 0 && link <= p.Issued && !slices.Contains(p.Valid, link)
}
