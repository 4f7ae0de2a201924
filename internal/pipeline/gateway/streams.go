package gateway

import (
	"context"
	"errors"
	"sync"

	"hellapagos/internal/pipeline/nonblocking"
	"hellapagos/internal/protocol"
)

var (
	errDraining = errors.New("the gateway is draining")
	errRevoked  = errors.New("the token may have been revoked")
	// ErrTooSlow ends the stream of a reader that has too much unread.
	ErrTooSlow = nonblocking.ErrTooSlow
)

// stream is one open socket or event stream.
type stream struct {
	ctx    context.Context
	end    context.CancelCauseFunc
	caller Caller
}

func (s *stream) holder() string {
	if s.caller.ID != "" {
		return s.caller.ID
	}
	return s.caller.Address
}

// streams counts the open streams, by player or else by address, and can end them.
type streams struct {
	config Config

	mu       sync.Mutex
	byHolder map[string]map[*stream]struct{}
	count    int
	draining bool
	empty    chan struct{}
}

func newStreams(config Config) *streams {
	return &streams{config: config, byHolder: map[string]map[*stream]struct{}{}, empty: make(chan struct{})}
}

func (all *streams) open(caller Caller) (*stream, error) {
	s := &stream{caller: caller}
	// The last tenth of the room is kept for those with a token, who may have a seat.
	limit, room := streamsPerAddress, all.config.MaxConnections-all.config.MaxConnections/10
	if caller.ID != "" {
		limit, room = streamsPerPlayer, all.config.MaxConnections
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	held := all.byHolder[s.holder()]
	switch {
	case all.draining || all.count >= room:
		return nil, protocol.Refuse(protocol.Unavailable, "this gateway takes no more streams; try again")
	case all.config.RateLimit && len(held) >= limit:
		return nil, protocol.Refuse(protocol.RateLimited, "you have %d streams open; close one first", limit)
	case held == nil:
		held = map[*stream]struct{}{}
		all.byHolder[s.holder()] = held
	}
	s.ctx, s.end = context.WithCancelCause(context.Background())
	held[s] = struct{}{}
	all.count++
	return s, nil
}

func (all *streams) close(s *stream) {
	all.mu.Lock()
	defer all.mu.Unlock()
	delete(all.byHolder[s.holder()], s)
	if len(all.byHolder[s.holder()]) == 0 {
		delete(all.byHolder, s.holder())
	}
	all.count--
	if all.count == 0 && all.draining {
		close(all.empty)
	}
}

func (all *streams) endPlayer(player string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for s := range all.byHolder[player] {
		s.end(errRevoked)
	}
}

func (all *streams) drain() {
	all.mu.Lock()
	all.draining = true
	if all.count == 0 {
		close(all.empty)
	}
	all.mu.Unlock()
	all.sendAway()
}

// sendAway tells each stream to reconnect.
func (all *streams) sendAway() {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, held := range all.byHolder {
		for s := range held {
			s.end(errDraining)
		}
	}
}

func (all *streams) total() int {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.count
}

func (all *streams) isDraining() bool {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.draining
}

func (all *streams) wait(ctx context.Context) {
	select {
	case <-all.empty:
	case <-ctx.Done():
	}
}
