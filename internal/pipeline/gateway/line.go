package gateway

import (
	"context"
	"net"
	"sync"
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
	// sendNews writes whatever the reader has yet to be sent.
	sendNews() error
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

	// mu lets one writer at a time use the speaker, which is nil before start.
	mu      sync.Mutex
	speaker speaker
	pings   *time.Timer
}

func (g *Gateway) openLine(caller Caller) (*line, error) {
	s, err := g.streams.open(caller)
	return &line{stream: s, gateway: g}, err
}

func (l *line) attach(conn net.Conn) {
	l.out = newOutlet(conn, func(err error) {
		if err != nil {
			l.end(err)
		}
		l.push()
	})
}

// start sends the current news before it listens. When the line has ended, it calls release.
func (l *line) start(transport string, s speaker, release func()) {
	open := l.gateway.Telemetry.Connections.WithLabelValues(transport)
	open.Inc()
	l.mu.Lock()
	l.speaker, l.pings = s, time.AfterFunc(pingInterval, l.ping)
	l.mu.Unlock()
	l.push()
	go func() { l.end(s.listen()) }()
	context.AfterFunc(l.ctx, func() {
		// Whoever writes now finishes first, and nobody starts after.
		l.mu.Lock()
		l.pings.Stop()
		l.mu.Unlock()
		s.hangUp(context.Cause(l.ctx))
		release()
		open.Dec()
		l.gateway.streams.close(l.stream)
	})
}

// push never waits. A reader whose connection is clogged is skipped, and gets the latest news once there is room.
func (l *line) push() {
	l.write(func() (bool, error) {
		if l.out.clogged() != nil {
			return true, nil
		}
		return true, l.speaker.sendNews()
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
	if l.out.uncork(flush); err != nil {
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
