package broadcast

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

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
)

var errRevoked = errors.New("the link has been revoked")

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
	viewers map[chan struct{}]struct{}
}

// join gives a source's poller, which signals wake when its picture changes, until leave is called.
func (all *pollers) join(src source, wake chan struct{}) (b *poller, leave func()) {
	all.mu.Lock()
	defer all.mu.Unlock()
	b = all.bySource[src]
	if b == nil {
		ctx, stop := context.WithCancel(context.Background())
		b = &poller{stop: stop, ready: make(chan struct{}), viewers: map[chan struct{}]struct{}{}}
		all.bySource[src] = b
		go all.run(ctx, src, b)
	}
	b.viewers[wake] = struct{}{}
	return b, func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		delete(b.viewers, wake)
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
	for {
		select {
		case <-ctx.Done():
			return
		case <-beat.C:
		}
		// A finished game's picture changes only when a name is erased.
		if src.Tournament == "" && b.latest.Load().epoch == all.gw.NameEpoch() {
			continue
		}
		// Through an outage, viewers keep the picture that they have.
		if next, err := all.ask(ctx, src, pollTimeout); err == nil && !next.equal(b.latest.Load()) {
			b.latest.Store(next)
			all.mu.Lock()
			for wake := range b.viewers {
				gateway.Wake(wake)
			}
			all.mu.Unlock()
		}
	}
}

// await waits for a picture that a new viewer may have: one with no name that was erased before the epoch.
func (b *poller) await(ctx context.Context, wake <-chan struct{}, epoch uint64) error {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-b.ready:
	}
	for b.refusal == nil && b.latest.Load().epoch < epoch {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-wake:
		}
	}
	return b.refusal
}

func (p *picture) equal(other *picture) bool {
	return bytes.Equal(p.Channel, other.Channel) && bytes.Equal(p.View, other.View) &&
		p.epoch == other.epoch && p.Issued == other.Issued && slices.Equal(p.Valid, other.Valid)
}

// revokes is false for a link that was made after the picture, and for 0, which is no link.
func (p *picture) revokes(link int) bool {
	return link > 0 && link <= p.Issued && !slices.Contains(p.Valid, link)
}

// viewer remembers what one stream has been sent.
type viewer struct {
	link          int
	game          string
	phases        int
	view, channel []byte
}

// send writes what is new in the order of cause and effect: moves, then their outcome, then standings.
func (v *viewer) send(events gateway.Events, p *picture) error {
	if p.revokes(v.link) {
		return errors.Join(errRevoked, events.Send("revoked", "", []byte("{}")))
	}
	if p.Game != v.game {
		v.game, v.phases = p.Game, 0
	}
	for ; v.phases < len(p.Moves); v.phases++ {
		if err := events.Send("moves", "", p.Moves[v.phases]); err != nil {
			return err
		}
	}
	if err := sendChanged(events, "view", &v.view, p.View); err != nil {
		return err
	}
	return sendChanged(events, "tournament", &v.channel, p.Channel)
}

func sendChanged(events gateway.Events, name string, sent *[]byte, data []byte) error {
	if len(data) == 0 || bytes.Equal(*sent, data) {
		return nil
	}
	*sent = data
	return events.Send(name, "", data)
}
