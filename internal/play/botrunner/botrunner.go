// Package botrunner plays the bots' seats. Each sees only its own view, and moves by command.
package botrunner

import (
	"context"
	"log/slog"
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
	// expertPatience is how long an expert waits for its turn to think, before it moves as a hard bot would.
	expertPatience = 2 * time.Second
	// A move that has not shown up in the log is sent again, less and less often.
	firstResend = 2 * time.Second
	lastResend  = 8 * time.Second
	// remarkBacklog is how many phrases may wait. More are dropped, and no ballot depends on a bot's own.
	remarkBacklog = 256
)

// SayFunc posts a bot's phrase to a table's chat.
type SayFunc func(ctx context.Context, game, bot string, command protocol.Command) error

// ListenFunc passes every table's calls to hear, until stop is called.
type ListenFunc func(hear func(protocol.Call)) (stop func(), err error)

// Runner plays the bots of one partition.
type Runner struct {
	post    func(bus.Command) error
	experts *Experts
	log     *slog.Logger
	say     SayFunc
	listen  ListenFunc
	remarks chan remark

	mu      sync.Mutex
	turns   map[string]*turn
	stopped bool
}

// turn is the moves of one step that are not in the log yet, by seat.
type turn struct {
	step    int
	pending map[int]*time.Timer
	// voters are the bots that a call can still talk round, in a vote at a table with people.
	voters []*job
	// calls counts what each seat has called for in it.
	calls [domain.MaxSeats]int
	// bots are handed on from step to step. They begin to remember afresh under a new coordinator.
	bots *[domain.MaxSeats]bot.Bot
}

type remark struct {
	game, bot string
	command   protocol.Command
}

// New makes a companion for one partition. It sends moves through post.
func New(post func(bus.Command) error, say SayFunc, listen ListenFunc, experts *Experts, log *slog.Logger) *Runner {
	return &Runner{
		post: post, say: say, listen: listen, experts: experts, log: log,
		remarks: make(chan remark, remarkBacklog), turns: map[string]*turn{},
	}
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
		r.turns[state.ID] = r.plan(state, change.Fold.Version, current)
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

func (r *Runner) plan(state *domain.State, version int, previous *turn) *turn {
	t := &turn{step: state.Step, pending: map[int]*time.Timer{}}
	if previous != nil {
		t.bots = previous.bots
	} else {
		t.bots = new([domain.MaxSeats]bot.Bot)
	}
	withPeople := slices.ContainsFunc(state.Seats, func(seat domain.Seat) bool { return !isBot(seat) })
	seen := view.Public(state, version, nil)
	for seat, sitter := range state.Seats {
		if !isBot(sitter) {
			continue
		}
		seen.You = view.Private(state, seat)
		// The seed is stored nowhere. If it came from the table's, which is shown at the end, anyone
		// could work out a bot's sealed ballot by running its code.
		job := &job{turn: t, seen: seen, seed: rand.Uint64(), withPeople: withPeople, limit: state.Deadline.Sub(state.PhaseOpenedAt) / 3}
		switch {
		case state.Awaits(seat):
			t.bots[seat].Strength = sitter.Bot
			if withPeople && state.Phase == protocol.PhaseVote {
				t.voters = append(t.voters, job)
			}
			r.move(job)
		case state.Finished() && withPeople:
			r.queueRemark(job, protocol.Command{})
		}
	}
	return t
}

// job is one bot's move at one step.
type job struct {
	turn       *turn
	seen       protocol.View
	seed       uint64
	withPeople bool
	// limit is the most of the phase that any wait may take.
	limit time.Duration
	// sent counts the moves sent, of which ballot is the last one's. thoughts counts those begun.
	sent, thoughts int
	ballot         protocol.Move
}

// move thinks at once, but for an expert's choice or ballot: that takes milliseconds, which the partition cannot spare.
func (r *Runner) move(j *job) {
	player := &j.turn.bots[j.seen.You.Seat]
	if player.Strength != protocol.Expert || j.seen.Phase == protocol.PhaseBoard {
		r.send(j, r.think(player, j.seen, j.seed))
		return
	}
	expert := *player
	player.Strength = protocol.Hard
	move := r.think(player, j.seen, j.seed)
	player.Strength = protocol.Expert
	j.thoughts++
	thought := j.thoughts
	go func() {
		r.experts.try(min(expertPatience, j.limit), func() { move = r.think(&expert, j.seen, j.seed) })
		r.mu.Lock()
		defer r.mu.Unlock()
		if !r.stopped && r.turns[j.seen.Game] == j.turn && j.thoughts == thought {
			r.send(j, move)
		}
	}()
}

// send posts a bot's first move, or a ballot that differs from its last.
func (r *Runner) send(j *job, move protocol.Command) {
	ballot := protocol.Move{Expel: move.Expel}
	if move.Type == "" || j.sent > 0 && ballot.Equal(j.ballot) {
		return
	}
	var thinking time.Duration
	if j.withPeople {
		r.queueRemark(j, move)
	}
	if j.withPeople && j.sent == 0 {
		thinking = min(minThinking+rand.N(maxThinking-minThinking), j.limit)
	}
	seat := j.seen.You.Seat
	move.ID = j.commandID()
	j.sent, j.ballot = j.sent+1, ballot
	j.turn.forget(func(other int) bool { return other == seat })
	r.schedule(j.turn, seat, bus.GameCommand(j.seen.Game, j.seen.Seats[seat].Player, protocol.Order{Command: move}), thinking)
}

// commandID is made of the step, so that it has one effect, whichever coordinator sends it and however often.
func (j *job) commandID() string {
	if j.sent == 0 {
		return "step-" + strconv.Itoa(j.seen.Step)
	}
	return "step-" + strconv.Itoa(j.seen.Step) + "-" + strconv.Itoa(j.sent)
}

func (r *Runner) schedule(t *turn, seat int, command bus.Command, after time.Duration) {
	wait := firstResend
	if after == 0 {
		_ = r.post(command)
		after = wait
	}
	t.pending[seat] = time.AfterFunc(after, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		if timer := t.pending[seat]; timer != nil {
			_ = r.post(command)
			timer.Reset(wait)
			wait = min(2*wait, lastResend)
		}
	})
}

// Run implements coordinator.Companion.
func (r *Runner) Run(ctx context.Context) error {
	stopListening, err := r.listen(r.Hear)
	if err != nil {
		r.stop()
		return err
	}
	defer stopListening()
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
