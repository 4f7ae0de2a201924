package connections

import (
	"context"
	"errors"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"hellapagos/internal/pipeline/nonblocking"
	"hellapagos/internal/protocol"
)

const (
	// pingInterval is well under the idle time-outs of common proxies.
	pingInterval = 15 * time.Second
	// earlyPing is how much sooner a ping goes, if it can share a write with news.
	earlyPing = 5 * time.Second
	// closeTimeout is how long a peer that does not answer, such as a sleeping phone, holds up a restart.
	closeTimeout = 250 * time.Millisecond
	// sharingDelay is how long an ack and the view that shows its command wait for each other, to share a write.
	sharingDelay = 20 * time.Millisecond
)

// speaker is what differs between a socket and an event stream. Its writes never wait.
type speaker interface {
	// appendHead and appendTail wrap an event's data, and send writes the result.
	appendHead(buffer []byte, topic, event, id string) []byte
	appendTail(buffer []byte) []byte
	send(message []byte) error
	sendPing() error
	// listen reads until the connection fails.
	listen() error
	// hangUp says why the stream ends, if the reader should know, and closes the connection.
	hangUp(cause error)
}

// connection is a stream whose socket has been taken from the HTTP server, which lets go of its
// goroutines and buffers. An idle connection holds one goroutine, which listens, and no buffer for writing.
type connection struct {
	set    *Set
	reader Reader
	ctx    context.Context
	end    context.CancelCauseFunc
	out    *nonblocking.Conn
	// hidden says that nobody looks at its page. A page that is shown again makes a new connection.
	hidden atomic.Bool

	// mu guards the rest, and lets one writer at a time use the speaker, which is nil before start.
	mu            sync.Mutex
	speaker       speaker
	pings         *time.Timer
	pingedAt      time.Time
	subscriptions []*subscription
	// commanding says that a command awaits its answer. lateFlush sends what has waited in vain for company.
	commanding bool
	lateFlush  *time.Timer
}

// subscription is one feed of a connection. A connection that has only ever one gives it no topic.
type subscription struct {
	topic string
	moved bool
	// opened is closed once the feed is there, or has been refused.
	opened  chan struct{}
	feed    Feed
	refusal error
	hasNews atomic.Bool
}

// openOn opens a connection for one feed.
func (all *Set) openOn(ctx context.Context, reader Reader, open Open) (*connection, error) {
	c, err := all.open(reader)
	if err != nil {
		return nil, err
	}
	only := &subscription{opened: make(chan struct{})}
	c.mu.Lock()
	c.subscriptions = append(c.subscriptions, only)
	c.mu.Unlock()
	if err := c.openFeed(ctx, only, open); err != nil {
		c.end(err)
		return nil, err
	}
	return c, nil
}

func (c *connection) openFeed(ctx context.Context, s *subscription, open Open) error {
	notify := func() {
		s.hasNews.Store(true)
		c.push()
	}
	defer close(s.opened)
	feed, err := open(ctx, notify)
	if err != nil {
		s.refusal = err
		return err
	}
	c.mu.Lock()
	if slices.Contains(c.subscriptions, s) && c.ctx.Err() == nil {
		s.feed = feed
	} else {
		feed.Close()
	}
	c.mu.Unlock()
	notify()
	return nil
}

func (c *connection) attach(conn net.Conn) {
	c.out = nonblocking.New(conn, func(err error) {
		if err != nil {
			c.end(err)
		}
		c.push()
	})
}

// start sends the current news before it listens.
func (c *connection) start(transport string, s speaker) {
	c.mu.Lock()
	ended := c.ctx.Err() != nil
	if !ended {
		c.speaker, c.pings, c.pingedAt = s, time.AfterFunc(pingInterval, c.ping), time.Now()
	}
	c.mu.Unlock()
	if ended {
		s.hangUp(context.Cause(c.ctx))
		return
	}
	c.push()
	go func() {
		open := c.set.config.Open.WithLabelValues(transport)
		open.Inc()
		defer open.Dec()
		c.end(s.listen())
	}()
}

func (c *connection) release() {
	// Whoever writes now finishes first, and nobody starts after.
	c.mu.Lock()
	s, subscriptions := c.speaker, c.subscriptions
	c.subscriptions = nil
	c.mu.Unlock()
	if s != nil {
		c.pings.Stop()
		s.hangUp(context.Cause(c.ctx))
	}
	for _, one := range subscriptions {
		if one.feed != nil {
			one.feed.Close()
		}
	}
	c.set.close(c)
}

// push never waits. A reader whose connection is clogged is skipped, and gets the latest news once there is room.
func (c *connection) push() {
	c.write(func() (bool, error) {
		if c.out.Clogged() != nil {
			return true, nil
		}
		for _, s := range c.subscriptions {
			if s.feed == nil || !s.hasNews.Swap(false) {
				continue
			}
			err := s.feed.Deliver(Events{s.moved, c.speaker, s.topic})
			if _, refused := errors.AsType[*protocol.Refusal](err); refused && s.topic != "" {
				err = c.refuse(s, err)
			}
			if err != nil {
				return true, err
			}
		}
		return !c.commanding, nil
	})
}

// write sends all that speak writes in one system call, or leaves it for the next to take along.
func (c *connection) write(speak func() (flush bool, err error)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.speaker == nil || c.ctx.Err() != nil {
		return
	}
	c.out.Cork()
	flush, err := speak()
	if flush && err == nil && time.Since(c.pingedAt) > pingInterval-earlyPing {
		c.pingedAt, err = time.Now(), c.speaker.sendPing()
	}
	c.out.Uncork(flush)
	// To reset a timer, the runtime would look through every connection's.
	switch {
	case flush && c.lateFlush != nil:
		c.lateFlush.Stop()
		c.lateFlush = nil
	case !flush && c.lateFlush == nil:
		c.lateFlush = time.AfterFunc(c.set.config.OnTick(sharingDelay), func() { c.write(func() (bool, error) { return true, nil }) })
	}
	if err != nil {
		c.end(err)
	}
}

// ping checks the caller's token, and makes a write if none has taken a ping along.
func (c *connection) ping() {
	if c.isRevoked() {
		c.end(errRevoked)
	}
	c.write(func() (bool, error) {
		quiet := time.Since(c.pingedAt)
		if quiet > pingInterval-earlyPing {
			quiet = 0
		}
		c.pings.Reset(c.set.config.OnTick(pingInterval - quiet))
		return true, nil
	})
}

// isRevoked catches a revocation whose broadcast was lost. An outage ends no stream.
func (c *connection) isRevoked() bool {
	err := c.reader.Recheck(c.ctx)
	return err != nil && protocol.CodeOf(err) != protocol.Unavailable
}
