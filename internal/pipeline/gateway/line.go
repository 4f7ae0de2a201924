package gateway

import (
	"context"
	"errors"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"hellapagos/internal/protocol"
)

const (
	// pingInterval is well under the idle time-outs of common proxies.
	pingInterval = 15 * time.Second
	// closeTimeout is how long a peer that does not answer, such as a sleeping phone, holds up a restart.
	closeTimeout = 250 * time.Millisecond
)

// speaker is what differs between a socket and an event stream. Its writes go to the line's outlet.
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

// line is a stream whose connection has been taken from the HTTP server, which lets go of its
// goroutines and buffers. An idle line holds one goroutine, which listens, and no buffer for writing.
type line struct {
	*stream
	gateway *Gateway
	out     *outlet

	// mu guards the rest, and lets one writer at a time use the speaker, which is nil before start.
	mu            sync.Mutex
	speaker       speaker
	pings         *time.Timer
	subscriptions []*subscription
}

// subscription is one feed of a line. A line that has only ever one gives it no topic.
type subscription struct {
	topic string
	// feed is nil while it is being opened.
	feed    Feed
	hasNews atomic.Bool
}

// openLine takes room for a line, and gives it back, with its feeds, once the line has ended.
func (g *Gateway) openLine(caller Caller) (*line, error) {
	s, err := g.streams.open(caller)
	if err != nil {
		return nil, err
	}
	l := &line{stream: s, gateway: g}
	context.AfterFunc(l.ctx, l.release)
	return l, nil
}

// openLineOn opens a line for one feed.
func (g *Gateway) openLineOn(ctx context.Context, open OpenFeed, key string) (*line, error) {
	l, err := g.openLine(CallerOf(ctx))
	if err != nil {
		return nil, err
	}
	only := &subscription{}
	l.mu.Lock()
	l.subscriptions = append(l.subscriptions, only)
	l.mu.Unlock()
	if err := l.openFeed(ctx, only, open, key); err != nil {
		l.end(err)
		return nil, err
	}
	return l, nil
}

func (l *line) openFeed(ctx context.Context, s *subscription, open OpenFeed, key string) error {
	notify := func() {
		s.hasNews.Store(true)
		l.push()
	}
	feed, err := open(ctx, l.caller, key, notify)
	if err != nil {
		return err
	}
	l.mu.Lock()
	if slices.Contains(l.subscriptions, s) && l.ctx.Err() == nil {
		s.feed = feed
	} else {
		feed.Close()
	}
	l.mu.Unlock()
	notify()
	return nil
}

func (l *line) attach(conn net.Conn) {
	l.out = newOutlet(conn, func(err error) {
		if err != nil {
			l.end(err)
		}
		l.push()
	})
}

// start sends the current news before it listens.
func (l *line) start(transport string, s speaker) {
	l.mu.Lock()
	ended := l.ctx.Err() != nil
	if !ended {
		l.speaker, l.pings = s, time.AfterFunc(pingInterval, l.ping)
	}
	l.mu.Unlock()
	if ended {
		s.hangUp(context.Cause(l.ctx))
		return
	}
	l.push()
	go func() {
		open := l.gateway.Telemetry.Connections.WithLabelValues(transport)
		open.Inc()
		defer open.Dec()
		l.end(s.listen())
	}()
}

func (l *line) release() {
	// Whoever writes now finishes first, and nobody starts after.
	l.mu.Lock()
	s, subscriptions := l.speaker, l.subscriptions
	l.subscriptions = nil
	l.mu.Unlock()
	if s != nil {
		l.pings.Stop()
		s.hangUp(context.Cause(l.ctx))
	}
	for _, one := range subscriptions {
		if one.feed != nil {
			one.feed.Close()
		}
	}
	l.gateway.streams.close(l.stream)
}

// push never waits. A reader whose connection is clogged is skipped, and gets the latest news once there is room.
func (l *line) push() {
	l.write(func() (bool, error) {
		if l.out.clogged() != nil {
			return true, nil
		}
		for _, s := range l.subscriptions {
			if s.feed == nil || !s.hasNews.Swap(false) {
				continue
			}
			err := s.feed.Deliver(Events{l.speaker, s.topic})
			if _, refused := errors.AsType[*protocol.Refusal](err); refused && s.topic != "" {
				err = l.refuse(s, err)
			}
			if err != nil {
				return true, err
			}
		}
		return true, nil
	})
}

// write sends all that speak writes in one system call, or leaves it for the next to take along.
func (l *line) write(speak func() (flush bool, err error)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.speaker == nil || l.ctx.Err() != nil {
		return
	}
	l.out.cork()
	flush, err := speak()
	l.out.uncork(flush)
	if err != nil {
		l.end(err)
	}
}

func (l *line) ping() {
	if l.isRevoked() {
		l.end(errRevoked)
	}
	l.write(func() (bool, error) {
		l.pings.Reset(pingInterval)
		return true, l.speaker.sendPing()
	})
}

// isRevoked catches a revocation whose broadcast was lost. An outage ends no stream.
func (l *line) isRevoked() bool {
	if l.caller.ID == "" {
		return false
	}
	err := l.gateway.Recheck(l.ctx, l.caller)
	return err != nil && protocol.CodeOf(err) != protocol.Unavailable
}
