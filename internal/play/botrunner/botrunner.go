// Package botrunner plays the bots' seats. Each sees only its own view, and moves by command.
package botrunner

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"time"

	"hellapagos/internal/domain"
	"hellapagos/internal/domain/bot"
	"hellapagos/internal/domain/view"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/coordinator"
	"hellapagos/internal/protocol"
)

const (
	// With a person at the table, a bot seems to think for a while.
	minThinking = 300 * time.Millisecond
	maxThinking = 1200 * time.Millisecond
	// A move that has not shown up in the log is sent again, less and less often.
	firstResend = 2 * time.Second
	lastResend  = 8 * time.Second
	// remarkBacklog is how many phrases may wait. More are dropped: they are only colour.
	remarkBacklog = 64
)

// SayFunc posts a bot's phrase to a table's chat.
type SayFunc func(ctx context.Context, game, bot string, command protocol.Command) error

// Runner plays the bots of one partition.
type Runner struct {
	conn    *bus.Conn
	say     SayFunc
	remarks chan remark

	mu      sync.Mutex
	turns   map[string]*turn
	stopped bool
}

// turn is the moves of one step that are not in the log yet, by seat.
type turn struct {
	step    int
	pending map[int]*time.Timer
}

type remark struct {
	game, bot string
	command   protocol.Command
}

// New makes a companion for one partition.
func New(conn *bus.Conn, say SayFunc) *Runner {
	return &Runner{conn: conn, say: say, remarks: make(chan remark, remarkBacklog), turns: map[string]*turn{}}
}

// Observe implements coordinator.Companion.
func (r *Runner) Observe(change coordinator.Change) {
	state, isGame := change.Fold.State.(*domain.State)
	if !isGame || !slices.ContainsFunc(state.Seats, isBot) {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	current := r.turns[state.ID]
	if current != nil {
		current.forget(func(seat int) bool { return current.step != state.Step || !state.Awaits(seat) })
	}
	if !r.stopped && (current == nil || current.step != state.Step) {
		r.turns[state.ID] = r.plan(state, change.Fold.Version)
	}
	if !state.Playing() {
		delete(r.turns, state.ID)
	}
}

func isBot(seat domain.Seat) bool { return seat.Bot != "" }

func (t *turn) forget(done func(seat int) bool) {
	for seat, timer := range t.pending {
		if done(seat) {
			timer.Stop()
			delete(t.pending, seat)
		}
	}
}

func (r *Runner) plan(state *domain.State, version int) *turn {
	t := &turn{step: state.Step, pending: map[int]*time.Timer{}}
	watched := slices.ContainsFunc(state.Seats, func(seat domain.Seat) bool { return !isBot(seat) })
	seen := view.Public(state, version, nil)
	for seat, sitter := range state.Seats {
		if !isBot(sitter) {
			continue
		}
		seen.You = view.Private(state, seat)
		seed, thinking := whim(state)
		// An ID made of the step has one effect, whichever coordinator sends it and however often.
		id := "step-" + strconv.Itoa(state.Step)
		if watched {
			r.queueRemark(seen, sitter, seed, id)
		} else {
			thinking = 0
		}
		if !state.Awaits(seat) {
			continue
		}
		if command, moves := bot.Move(seen, sitter.Bot, seed); moves {
			command.ID = id
			r.schedule(t, seat, bus.GameCommand(state.ID, sitter.Player, protocol.Order{Command: command}), thinking)
		}
	}
	return t
}

// whim is stored nowhere. If it came from the table's seed, which is shown at the end, anyone could
// work out a bot's sealed ballot by running its code.
func whim(state *domain.State) (seed uint64, thinking time.Duration) {
	thinking = minThinking + rand.N(maxThinking-minThinking)
	return rand.Uint64(), min(thinking, state.Deadline.Sub(state.PhaseOpenedAt)/3)
}

func (r *Runner) schedule(t *turn, seat int, command bus.Command, after time.Duration) {
	wait := firstResend
	if after == 0 {
		_ = r.conn.Post(command)
		after = wait
	}
	t.pending[seat] = time.AfterFunc(after, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if timer := t.pending[seat]; timer != nil {
			_ = r.conn.Post(command)
			timer.Reset(wait)
			wait = min(2*wait, lastResend)
		}
	})
}

func (r *Runner) queueRemark(seen protocol.View, sitter domain.Seat, seed uint64, id string) {
	if command, speaks := bot.Remark(seen, sitter.Bot, seed); speaks {
		command.ID = id
		select {
		case r.remarks <- remark{seen.Game, sitter.Player, command}:
		default:
		}
	}
}

// Run implements coordinator.Companion.
func (r *Runner) Run(ctx context.Context) error {
	for {
		select {
		case one := <-r.remarks:
			_ = r.say(ctx, one.game, one.bot, one.command)
		case <-ctx.Done():
			r.stop()
			return nil
		}
	}
}

func (r *Runner) stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stopped = true
	for _, t := range r.turns {
		t.forget(func(int) bool { return true })
	}
}
