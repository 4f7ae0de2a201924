//go:build linux

package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"
	"time"
)

const (
	deafReaders   = 1_000
	updateLimitMs = 500
)

// audience is the readers of one table's event stream. The crowd's lock guards what they have seen.
type audience struct {
	crowd  *crowd
	seenAt [][]time.Time
}

// subscribe opens a table's stream, which ends when the crowd leaves.
func (s *site) subscribe(c *crowd, dialer *net.Dialer) (net.Conn, io.Reader, error) {
	conn, err := dialer.DialContext(c.ctx, "tcp", strings.TrimPrefix(s.url, "http://"))
	if err != nil {
		return nil, nil, err
	}
	context.AfterFunc(c.ctx, func() { _ = conn.Close() })
	if _, err = fmt.Fprintf(conn, "GET /v1/games/%s/stream HTTP/1.1\r\nHost: bench\r\n\r\n", c.tables[0].game); err != nil {
		return nil, nil, err
	}
	reply, err := http.ReadResponse(bufio.NewReader(conn), nil) //nolint:bodyclose // with the connection
	if err != nil {
		return nil, nil, err
	}
	if reply.StatusCode != http.StatusOK {
		return nil, nil, errors.New("a stream was refused: " + reply.Status)
	}
	return conn, reply.Body, nil
}

// eachView calls visit with the version of each view that has arrived whole.
func eachView(stream io.Reader, visit func(version int)) error {
	lines := bufio.NewScanner(stream)
	for lines.Scan() {
		if bytes.HasPrefix(lines.Bytes(), []byte(`data: {"game"`)) {
			visit(numberAfter(lines.Bytes(), `"version":`))
		}
	}
	return errors.Join(errors.New("a stream ended"), lines.Err())
}

// invite returns once each reader has had its first view.
func (s *site) invite(c *crowd, readers int) (*audience, error) {
	a := &audience{crowd: c, seenAt: make([][]time.Time, readers)}
	err := inParallel(readers, func(i int) error {
		_, stream, err := s.subscribe(c, &net.Dialer{})
		if err == nil {
			go func() { c.fail(eachView(stream, func(version int) { a.saw(i, version, time.Now()) })) }()
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return a, a.await(0)
}

func (a *audience) saw(reader, version int, at time.Time) {
	a.crowd.mu.Lock()
	defer a.crowd.mu.Unlock()
	for len(a.seenAt[reader]) <= version {
		a.seenAt[reader] = append(a.seenAt[reader], at)
	}
}

func (a *audience) await(version int) error {
	reader := 0
	return a.crowd.await(func() bool {
		for reader < len(a.seenAt) && len(a.seenAt[reader]) > version {
			reader++
		}
		return reader == len(a.seenAt)
	})
}

// watch has the table make moves, and gives for each move and reader the time from when the move
// was due until the reader had it, or a later one.
func (a *audience) watch(moves int, perSecond float64) (delays latencies, _ error) {
	c := a.crowd
	c.mu.Lock()
	first := len(c.tables[0].seats[0].seenAt)
	c.mu.Unlock()
	began := time.Now()
	if err := errors.Join(c.pace(moves, perSecond), a.await(first+moves-1)); err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, seenAt := range a.seenAt {
		for i := range moves {
			delays = append(delays, seenAt[first+i].Sub(dueAt(began, i, perSecond)))
		}
	}
	return delays, nil
}

// oneTable starts a server with one game.
func (b *bench) oneTable(ctx context.Context) (*service, *crowd, error) {
	s, err := b.serve(ctx, "always")
	if err != nil {
		return nil, nil, err
	}
	c, err := s.gather(ctx, 1)
	if err != nil {
		s.stop()
	}
	return s, c, err
}

func (b *bench) manySpectators(ctx context.Context) ([]row, error) {
	const moves, rate = 20, 1
	s, c, err := b.oneTable(ctx)
	if err != nil {
		return nil, err
	}
	defer s.stop()
	defer c.leave()
	emptyKB := s.residentKB()
	a, err := s.invite(c, b.connections)
	if err != nil {
		return nil, err
	}
	var delays latencies
	_, players, err := c.measure(s, "paced", func() (err error) { delays, err = a.watch(moves, rate); return err })
	if err != nil {
		return nil, err
	}
	return []row{{
		what: fmt.Sprintf("%d spectators of one table, a move a second", b.connections), ours: delays.String(),
		beside: "its players: " + players.toAll.String(), target: "p99 within 500 ms", holds: verdict(delays.quantileMs(0.99) <= updateLimitMs),
	}, memoryRow("a spectator", emptyKB, s.residentKB(), b.connections, 30)}, nil
}

// narrow gives a connection a small window and small segments. On loopback, the kernel would
// otherwise take megabytes for a reader that never reads, and the server would not notice.
func narrow(_, _ string, conn syscall.RawConn) (err error) {
	return errors.Join(conn.Control(func(fd uintptr) {
		err = errors.Join(
			syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_RCVBUF, 1024),
			syscall.SetsockoptInt(int(fd), syscall.IPPROTO_TCP, syscall.TCP_MAXSEG, 256))
	}), err)
}

// deafReaders times a thousand readers alone, and then beside a thousand whose sockets are full.
func (b *bench) deafReaders(ctx context.Context) ([]row, error) {
	const moves, fillingMoves, rate = 25, 40, 10
	s, c, err := b.oneTable(ctx)
	if err != nil {
		return nil, err
	}
	defer s.stop()
	defer c.leave()
	a, err := s.invite(c, deafReaders)
	if err != nil {
		return nil, err
	}
	alone, err := a.watch(moves, rate)
	if err != nil {
		return nil, err
	}
	conns, streams := make([]net.Conn, deafReaders), make([]io.Reader, deafReaders)
	err = inParallel(deafReaders, func(i int) (err error) {
		conns[i], streams[i], err = s.subscribe(c, &net.Dialer{Control: narrow})
		return err
	})
	if err == nil {
		_, err = a.watch(fillingMoves, rate)
	}
	if err != nil {
		return nil, err
	}
	beside, err := a.watch(moves, rate)
	if err != nil {
		return nil, err
	}
	// A reader that the server had to skip shows that its socket was full.
	views := 0
	_ = conns[0].SetReadDeadline(time.Now().Add(2 * time.Second))
	_ = eachView(streams[0], func(int) { views++ })
	if views > fillingMoves+2 {
		return nil, fmt.Errorf("the kernel held %d views for a reader, so its socket was not full in time", views)
	}
	return []row{{
		what: fmt.Sprintf("%d spectators beside %d that never read", deafReaders, deafReaders), ours: beside.String(),
		beside: "alone: " + alone.String(), target: "p50 at most +20%, p99 within 500 ms",
		holds: verdict(beside.quantileMs(0.5) <= 1.2*alone.quantileMs(0.5) && beside.quantileMs(0.99) <= updateLimitMs),
	}}, nil
}
