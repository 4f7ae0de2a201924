//go:build linux

package main

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/coder/websocket"

	"hellapagos/internal/pipeline/bus"
)

// crowd is the players of some tables, and what they have seen.
type crowd struct {
	ctx    context.Context
	fail   context.CancelCauseFunc
	tables []*table

	mu sync.Mutex
	// ready holds the seats with a move to make. An eager crowd makes it at once.
	ready []*seat
	eager bool
	// playing counts the seats that have yet to see the end, and unseen the moves that some seat has yet to see.
	playing, unseen int
	frames          int
	timings
}

// timings has one sample of each kind for each move that every seat has seen.
type timings struct {
	// toAll runs from when a move was due until the last seat saw it.
	toAll latencies
	// toMover runs from when it was sent until its own seat saw it, as the peers measure.
	toMover latencies
}

type table struct {
	crowd *crowd
	game  string
	seats [seatsPerTable]*seat
	// stored holds the moves that have been acknowledged, and that some seat has yet to see.
	stored []move
}

// gather starts games, and returns once each of their seats is ready to move.
func (s *site) gather(ctx context.Context, tables int) (*crowd, error) {
	c := &crowd{tables: make([]*table, tables), playing: tables * seatsPerTable}
	c.ctx, c.fail = context.WithCancelCause(ctx)
	err := s.signUp(ctx, tables*seatsPerTable)
	if err == nil {
		err = inParallel(tables, func(i int) (err error) {
			c.tables[i], err = s.open(c, s.tokens[i*seatsPerTable:][:seatsPerTable])
			return err
		})
	}
	if err == nil {
		err = c.await(func() bool { return len(c.ready) == tables*seatsPerTable })
	}
	if err != nil {
		c.leave()
		return nil, err
	}
	c.frames = 0
	return c, nil
}

func (s *site) open(c *crowd, tokens []string) (t *table, err error) {
	t = &table{crowd: c}
	if t.game, err = s.startGame(c.ctx, tokens); err != nil {
		return nil, err
	}
	for i, token := range tokens {
		options := &websocket.DialOptions{Subprotocols: []string{"hellapagos.v1", "bearer." + token}}
		conn, _, err := websocket.Dial(c.ctx, s.url+"/v1/games/"+t.game+"/socket", options) //nolint:bodyclose // Dial closes it
		if err != nil {
			return nil, err
		}
		context.AfterFunc(c.ctx, func() { _ = conn.CloseNow() })
		t.seats[i] = &seat{table: t, conn: conn, step: -1}
	}
	for _, seat := range t.seats {
		go func() {
			if err := seat.listen(); err != nil {
				c.fail(err)
				return
			}
			c.mu.Lock()
			defer c.mu.Unlock()
			c.playing--
		}()
	}
	return t, nil
}

func (c *crowd) leave() { c.fail(nil) }

// await waits until done, which runs under the lock, says so.
func (c *crowd) await(done func() bool) error {
	for {
		c.mu.Lock()
		finished := done()
		c.mu.Unlock()
		if finished {
			return nil
		}
		if !bus.Pause(c.ctx, time.Millisecond) {
			return context.Cause(c.ctx)
		}
	}
}

// rush plays the games to their ends. Every seat moves as soon as it sees a new step.
func (c *crowd) rush() error {
	c.mu.Lock()
	ready := c.ready
	c.ready, c.eager = nil, true
	c.mu.Unlock()
	for _, s := range ready {
		if err := c.send(s, time.Now()); err != nil {
			return err
		}
	}
	return c.await(func() bool { return c.playing == 0 })
}

var errGamesOver = errors.New("the games ended before the moves were made")

// pace makes moves at a set rate, from random seats, and waits until all have been seen. A move
// that has to wait for a seat stays due when it was, so a slow server cannot slow the clock.
func (c *crowd) pace(moves int, perSecond float64) error {
	began := time.Now()
	for i := range moves {
		due := dueAt(began, i, perSecond)
		sleepUntil(due)
		var mover *seat
		if err := c.await(func() bool { mover = c.pick(); return mover != nil || c.playing == 0 }); err != nil {
			return err
		}
		if mover == nil {
			return errGamesOver
		}
		if err := c.send(mover, due); err != nil {
			return err
		}
	}
	return c.await(func() bool { return c.unseen == 0 })
}

func dueAt(began time.Time, move int, perSecond float64) time.Time {
	return began.Add(time.Duration(float64(move) / perSecond * float64(time.Second)))
}

// sleepUntil asks the kernel, as Go's timers may be a millisecond late.
func sleepUntil(due time.Time) {
	for wait := time.Until(due); wait > 0; wait = time.Until(due) {
		_ = syscall.Nanosleep(new(syscall.NsecToTimespec(wait.Nanoseconds())), nil)
	}
}

func (c *crowd) pick() *seat {
	if len(c.ready) == 0 {
		return nil
	}
	i, last := rand.N(len(c.ready)), len(c.ready)-1
	picked := c.ready[i]
	c.ready[i], c.ready = c.ready[last], c.ready[:last]
	return picked
}

func (c *crowd) offer(s *seat, command []byte) error {
	c.mu.Lock()
	eager := c.eager
	s.next = command
	if !eager {
		c.ready = append(c.ready, s)
	}
	c.mu.Unlock()
	if eager {
		return c.send(s, time.Now())
	}
	return nil
}

func (c *crowd) send(s *seat, due time.Time) error {
	c.mu.Lock()
	command := s.next
	s.unanswered = append(s.unanswered, move{by: s, due: due, sent: time.Now()})
	c.unseen++
	c.mu.Unlock()
	return s.conn.Write(context.Background(), websocket.MessageText, command)
}

func (c *crowd) awaitsAck(s *seat) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(s.unanswered) > 0
}

func (c *crowd) saw(s *seat, version int, at time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.frames++
	for len(s.seenAt) <= version {
		s.seenAt = append(s.seenAt, at)
	}
	c.settle(s.table)
}

func (c *crowd) acknowledged(s *seat, version int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.frames++
	stored := s.unanswered[0]
	stored.version, s.unanswered = version, s.unanswered[1:]
	s.table.stored = append(s.table.stored, stored)
	c.settle(s.table)
}

// settle times the moves that every seat of the table has now seen.
func (c *crowd) settle(t *table) {
	t.stored = slices.DeleteFunc(t.stored, func(m move) bool {
		var slowest time.Duration
		for _, s := range t.seats {
			if len(s.seenAt) <= m.version {
				return false
			}
			slowest = max(slowest, s.seenAt[m.version].Sub(m.due))
		}
		c.toAll = append(c.toAll, slowest)
		c.toMover = append(c.toMover, m.by.seenAt[m.version].Sub(m.sent))
		c.unseen--
		return true
	})
}

// measure gives what play cost the server, and the timings of its moves.
func (c *crowd) measure(server *service, load string, play func() error) (cost, timings, error) {
	defer server.profile(c.ctx, load)()
	began, cpu := time.Now(), server.cpu()
	err := play()
	c.mu.Lock()
	defer c.mu.Unlock()
	spent, timed := cost{len(c.toAll), c.frames, time.Since(began), server.cpu() - cpu}, c.timings
	c.frames, c.timings = 0, timings{}
	return spent, timed, err
}
