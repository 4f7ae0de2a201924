package director

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"hellapagos/internal/pipeline/budget"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/coordinator"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/results"
	"hellapagos/internal/tournament/rules"
)

const (
	// tasksAtOnce bounds the commands that one tournament has in flight. They go out together, so that
	// each partition has a batch of tables to create.
	tasksAtOnce = 512
	// botTablesAtOnce bounds the games with no person, which play as fast as the pipeline allows.
	// Each adds to the queue that people's moves and questions stand in, so a process's tournaments
	// share the bound. Tables with a person are never held back.
	botTablesAtOnce   = 32
	resultsPerCommand = 500
	// stepPause lets results gather, so that they share a record.
	stepPause  = 10 * time.Millisecond
	retryPause = time.Second
	// While more than manyTables play, nothing waits for one result, and each record costs all of its readers.
	manyTables, gatherPause = 100, 500 * time.Millisecond
)

// run directs one tournament. All but its channels and heard belong to its own goroutine, or to
// the partition's while that waits in Inspect.
type run struct {
	partition *coordinator.Partition
	key       decider.Key
	results   *results.Index
	wake      chan struct{}
	finished  chan struct{}
	// takesOver says that the tournament had games before this coordinator owned it.
	takesOver bool
	// gauged is guarded by the companion.
	gauged int

	mu    sync.Mutex
	heard []rules.GameScore

	// games have no result in the log yet. Those that may need a task are due, held back, or late.
	games           map[rules.Place]*game
	due, held, late []*game
	retryAt         time.Time
	botTables       int
	// botRuns counts the process's runs that play bots' tables, and sharing says that this is one.
	botRuns *atomic.Int32
	sharing bool
	// overBudget says that a late table waits for its owner's storage budget. The run then leaves its share to others.
	overBudget bool
	// known counts the tables seen, and rulings what organisers and links have changed.
	known, rulings int
}

func newRun(p *coordinator.Partition, key decider.Key, botRuns *atomic.Int32) *run {
	return &run{partition: p, key: key, botRuns: botRuns, wake: make(chan struct{}, 1), finished: make(chan struct{}), games: map[rules.Place]*game{}}
}

func (r *run) hear(score rules.GameScore) {
	r.mu.Lock()
	r.heard = append(r.heard, score)
	r.mu.Unlock()
	bus.Wake(r.wake)
}

// direct works until the tournament is finished. No failure ends it: the step is simply taken again.
func (r *run) direct(ctx context.Context) {
	defer r.share(false)
	r.results = results.NewIndex(r.partition.Bus)
	for bus.Pause(ctx, r.pause()) {
		var retry <-chan time.Time
		if err := r.step(ctx); err != nil {
			if ctx.Err() == nil {
				r.partition.Telemetry.Log.Warn("a tournament's step will be tried again", "tournament", r.key.ID, "error", err)
			}
			retry = time.After(retryPause)
		} else if len(r.late) > 0 {
			retry = time.After(time.Until(r.retryAt))
		}
		select {
		case <-ctx.Done():
		case <-r.finished:
			return
		case <-r.wake:
		case <-retry:
		}
	}
}

func (r *run) pause() time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.games) > manyTables && len(r.heard) > 0 && len(r.heard) < manyTables && len(r.due) == 0 && r.botTables == 0 {
		return gatherPause
	}
	return stepPause
}

func (r *run) step(ctx context.Context) error {
	var tasks []task
	select {
	case <-r.finished:
		// Inspecting it now would read its whole log back into memory.
		return nil
	default:
	}
	err := r.partition.Inspect(ctx, r.key, func(fold *decider.Fold) {
		state, _ := fold.State.(*rules.State)
		r.compare(state)
		tasks = r.plan(state)
	})
	if err != nil {
		return err
	}
	r.runTasks(ctx, tasks)
	return r.sendResults(ctx)
}

// compare takes note of new tables, and of whatever may have changed what the old ones need.
func (r *run) compare(state *rules.State) {
	rulings := len(state.Audit) + state.Handovers + state.Moderations
	if state.Ended() {
		// A cancellation for idleness leaves no line in the audit log.
		rulings++
	}
	if rulings != r.rulings {
		r.rulings = rulings
		r.held = slices.DeleteFunc(r.held, func(g *game) bool { g.held = !g.settled(state); return !g.held })
		for _, g := range r.games {
			r.queue(g)
		}
	}
	// An earlier director may have made the tables that are there at the first look.
	inherited := r.known == 0 && r.takesOver
	for ; r.known < len(state.Tables); r.known++ {
		if state.Tables[r.known].Ending != "" {
			continue
		}
		g := newGame(state, r.known, inherited)
		r.games[g.place] = g
		g.held = g.botsOnly && !g.settled(state)
		if g.held {
			r.held = append(r.held, g)
		}
		r.queue(g)
	}
	r.admitBots(state)
	if len(r.late) > 0 && !time.Now().Before(r.retryAt) {
		for _, g := range r.late {
			r.queue(g)
		}
		r.late, r.overBudget = nil, false
	}
}

func (r *run) admitBots(state *rules.State) {
	r.share(len(r.held) > 0 && state.PausedAt.IsZero() && !r.overBudget)
	for r.sharing && len(r.held) > 0 && r.botTables < max(1, botTablesAtOnce/int(r.botRuns.Load())) {
		if g := r.held[0]; !g.over {
			g.held, g.admitted = false, true
			r.botTables++
			r.queue(g)
		}
		r.held = r.held[1:]
	}
	r.share(r.sharing && len(r.held) > 0)
}

func (r *run) share(sharing bool) {
	switch {
	case sharing && !r.sharing:
		r.botRuns.Add(1)
	case !sharing && r.sharing:
		r.botRuns.Add(-1)
	}
	r.sharing = sharing
}

func (r *run) queue(g *game) {
	if !g.queued && !g.held {
		g.queued, r.due = true, append(r.due, g)
	}
}

func (r *run) plan(state *rules.State) (tasks []task) {
	for ; len(r.due) > 0 && len(tasks) < tasksAtOnce; r.due = r.due[1:] {
		g := r.due[0]
		g.queued = false
		if g.over {
			continue
		}
		if work := g.next(state); work != nil {
			tasks = append(tasks, task{g, work})
		}
	}
	return tasks
}

func (r *run) runTasks(ctx context.Context, tasks []task) {
	failed := make([]error, len(tasks))
	var all sync.WaitGroup
	for i, e := range tasks {
		all.Go(func() { failed[i] = e.work(ctx, r) })
	}
	all.Wait()
	for i, e := range tasks {
		if failed[i] == nil {
			r.queue(e.game)
			continue
		}
		if len(r.late) == 0 {
			r.retryAt = time.Now().Add(retryPause)
		}
		r.late, r.overBudget = append(r.late, e.game), r.overBudget || budget.IsOver(failed[i])
		r.partition.Telemetry.Log.Debug("a table's task will be tried again", "game", e.game.id, "error", failed[i])
	}
	if len(r.due) > 0 {
		bus.Wake(r.wake)
	}
}

// sendResults forgets a result only once the log has it.
func (r *run) sendResults(ctx context.Context) error {
	order := rules.NewOrder(rules.Results)
	r.mu.Lock()
	taken := slices.Clone(r.heard[:min(len(r.heard), resultsPerCommand)])
	r.mu.Unlock()
	var unweighed []rules.GameScore
	if order.Results, unweighed = r.weighBallots(ctx, taken); len(order.Results) > 0 {
		if _, err := r.partition.Bus.Send(ctx, bus.Command{Key: r.key, System: true, Type: string(order.Type), Body: order.Encode()}); err != nil {
			return err
		}
	}
	r.mu.Lock()
	r.heard = append(r.heard[len(taken):], unweighed...)
	r.mu.Unlock()
	for _, score := range order.Results {
		if g := r.games[score.Place]; g != nil {
			delete(r.games, score.Place)
			g.over = true
			if g.admitted {
				r.botTables--
			}
		}
	}
	if len(order.Results) > 0 && len(r.games) > 0 {
		bus.Wake(r.wake)
	}
	if len(unweighed) > 0 {
		return errUnweighed
	}
	return nil
}
