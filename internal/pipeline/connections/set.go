// Package connections holds a gateway's WebSockets and event streams, and sends each the news of the feeds that it follows.
package connections

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"hellapagos/internal/pipeline/nonblocking"
	"hellapagos/internal/protocol"
)

var (
	errDraining = errors.New("the gateway is draining")
	errRevoked  = errors.New("the token may have been revoked")
	// ErrTooSlow ends the stream of a reader that has too much unread.
	ErrTooSlow = nonblocking.ErrTooSlow
)

const (
	streamsPerPlayer  = 32
	streamsPerAddress = 10_000
)

// Reader is who holds a connection, and what they may do with it.
type Reader interface {
	// Holder is the player's ID, or else their address.
	Holder() (key string, signedIn bool)
	// AllowFrame counts a frame as a request, and AllowCommand does so for one that holds a command.
	AllowFrame() error
	AllowCommand() error
	// Recheck refuses a player who would no longer be admitted.
	Recheck(context.Context) error
	OpenTopic(ctx context.Context, topic string, notify func()) (Feed, error)
}

// Config is what a Set is handed.
type Config struct {
	Max int
	// LimitEach also limits how many connections one holder has.
	LimitEach bool
	// Open counts them by transport.
	Open *prometheus.GaugeVec
	// OnTick may lengthen a wait, so that many end together.
	OnTick func(time.Duration) time.Duration
	// AwaitTick may hold a command, so that many are read together.
	AwaitTick func()
}

// Set counts the open connections by their holders, and can end them.
type Set struct {
	config Config

	mu       sync.Mutex
	byHolder map[string]map[*connection]struct{}
	count    int
	draining bool
	empty    chan struct{}
}

// NewSet starts empty.
func NewSet(config Config) *Set {
	return &Set{config: config, byHolder: map[string]map[*connection]struct{}{}, empty: make(chan struct{})}
}

// open takes room for a connection, and gives it back, with its feeds, once the connection has ended.
func (all *Set) open(reader Reader) (*connection, error) {
	c := &connection{set: all, reader: reader}
	holder, signedIn := reader.Holder()
	// The last tenth of the room is kept for those with a token, who may have a seat.
	limit, room := streamsPerAddress, all.config.Max-all.config.Max/10
	if signedIn {
		limit, room = streamsPerPlayer, all.config.Max
	}
	all.mu.Lock()
	defer all.mu.Unlock()
	held := all.byHolder[holder]
	switch {
	case all.draining || all.count >= room:
		return nil, protocol.Refuse(protocol.Unavailable, "this gateway takes no more streams; try again")
	case all.config.LimitEach && len(held) >= limit:
		return nil, protocol.Refuse(protocol.RateLimited, "you have %d streams open; close one first", limit)
	case held == nil:
		held = map[*connection]struct{}{}
		all.byHolder[holder] = held
	}
	c.ctx, c.end = context.WithCancelCause(context.Background())
	context.AfterFunc(c.ctx, c.release)
	held[c] = struct{}{}
	all.count++
	return c, nil
}

func (all *Set) close(c *connection) {
	holder, _ := c.reader.Holder()
	all.mu.Lock()
	defer all.mu.Unlock()
	delete(all.byHolder[holder], c)
	if len(all.byHolder[holder]) == 0 {
		delete(all.byHolder, holder)
	}
	all.count--
	if all.count == 0 && all.draining {
		close(all.empty)
	}
}

// EndPlayer ends the connections of a player whose token may no longer be good.
func (all *Set) EndPlayer(player string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for c := range all.byHolder[player] {
		c.end(errRevoked)
	}
}

// Holds says whether a player has a connection that is not hidden, and whose reader passes a check.
func (all *Set) Holds(player string, passes func(Reader) bool) bool {
	all.mu.Lock()
	defer all.mu.Unlock()
	for c := range all.byHolder[player] {
		if !c.hidden.Load() && passes(c.reader) {
			return true
		}
	}
	return false
}

// Drain sends all away, and takes no more.
func (all *Set) Drain() {
	all.mu.Lock()
	all.draining = true
	if all.count == 0 {
		close(all.empty)
	}
	all.mu.Unlock()
	all.SendAway()
}

// SendAway tells each stream to reconnect.
func (all *Set) SendAway() {
	all.mu.Lock()
	defer all.mu.Unlock()
	for _, held := range all.byHolder {
		for c := range held {
			c.end(errDraining)
		}
	}
}

// Total is how many are open.
func (all *Set) Total() int {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.count
}

// Draining says whether Drain has been called.
func (all *Set) Draining() bool {
	all.mu.Lock()
	defer all.mu.Unlock()
	return all.draining
}

// Wait returns once a drained set is empty, or ctx ends.
func (all *Set) Wait(ctx context.Context) {
	select {
	case <-all.empty:
	case <-ctx.Done():
	}
}
