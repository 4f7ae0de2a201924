// Package director makes a tournament's games follow its log, and its log follow their results.
//
// It stores nothing. Whatever it sends can be sent twice, so after a crash it starts from the
// seating, looks up which games have ended, and sends the rest again.
package director

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/sync/errgroup"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/coordinator"
	"hellapagos/internal/pipeline/results"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

// Director runs the tournaments of the partitions that a coordinator owns.
type Director struct {
	roundDuration prometheus.Histogram
	tablesOpen    prometheus.Gauge
	arrivals      arrivals
	botRuns       atomic.Int32
}

// New makes a director, and registers its metrics.
func New(registry prometheus.Registerer) *Director {
	d := &Director{
		arrivals: arrivals{expected: map[*companion]map[string]arrival{}},
		roundDuration: promauto.With(registry).NewHistogram(prometheus.HistogramOpts{
			Name: "hellapagos_tournament_round_duration_seconds", Help: "From a round's first seating to its last result.",
			Buckets: prometheus.ExponentialBuckets(1, 2, 16),
		}),
		tablesOpen: promauto.With(registry).NewGauge(prometheus.GaugeOpts{
			Name: "hellapagos_tournament_tables_open", Help: "Tournament tables that are seated and have no result yet.",
		}),
	}
	promauto.With(registry).NewGaugeFunc(prometheus.GaugeOpts{
		Name: "hellapagos_entrants_due", Help: "People entered in a tournament or a stage that starts within 15 minutes.",
	}, d.arrivals.due)
	return d
}

// Companion is the director's part of one partition.
func (d *Director) Companion(p *coordinator.Partition) coordinator.Companion {
	return &companion{Director: d, partition: p, runs: map[string]*run{}, begun: make(chan struct{}, 1)}
}

type companion struct {
	*Director
	partition *coordinator.Partition
	begun     chan struct{}

	mu        sync.Mutex
	runs      map[string]*run
	unstarted []*run
	stopped   bool
}

// Observe starts a run for a tournament that has games, and wakes it when the log moves on.
func (c *companion) Observe(change coordinator.Change) {
	state, isTournament := change.Fold.State.(*rules.State)
	if !isTournament {
		return
	}
	c.timeRounds(change, state)
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stopped {
		return
	}
	c.arrivals.note(c, state)
	r := c.runs[state.ID]
	if r == nil && state.Live == 0 {
		return
	}
	if r == nil {
		r = newRun(c.partition, change.Fold.Key, &c.botRuns)
		r.takesOver = change.Record == nil
		c.runs[state.ID], c.unstarted = r, append(c.unstarted, r)
		bus.Wake(c.begun)
	}
	c.tablesOpen.Add(float64(state.Open - r.gauged))
	r.gauged = state.Open
	if state.Finished() {
		delete(c.runs, state.ID)
		close(r.finished)
	} else if state.Live > 0 {
		bus.Wake(r.wake)
	}
}

func (c *companion) timeRounds(change coordinator.Change, state *rules.State) {
	if change.Record == nil {
		return
	}
	// One record may end a round and begin the next.
	for _, round := range slices.Backward(state.Rounds[max(0, len(state.Rounds)-2):]) {
		if round.Ended.Equal(change.Record.At) {
			c.roundDuration.Observe(round.Ended.Sub(round.Began).Seconds())
		}
	}
}

// Run follows the results stream from when the partition first has a tournament with games.
func (c *companion) Run(ctx context.Context) error {
	defer c.stop()
	group, ctx := errgroup.WithContext(ctx)
	for following := false; ; following = true {
		select {
		case <-ctx.Done():
			return group.Wait()
		case <-c.begun:
		}
		if !following {
			// This is read before any run looks a result up, so each is found there or heard here.
			extent, err := c.partition.Bus.Results().Extent(ctx)
			if err != nil {
				return err
			}
			group.Go(func() error { return results.Follow(ctx, c.partition.Bus, extent.LastSeq, c.hear) })
		}
		c.mu.Lock()
		for _, r := range c.unstarted {
			group.Go(func() error { r.direct(ctx); return nil })
		}
		c.unstarted = nil
		c.mu.Unlock()
	}
}

func (c *companion) hear(entry results.Entry) error {
	result := entry.Game
	if result == nil || result.Origin == nil || result.Origin.Kind != protocol.OriginTournament {
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if r := c.runs[result.Origin.Tournament]; r != nil {
		r.hear(rules.ScoreOf(*result))
	}
	return nil
}

func (c *companion) stop() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stopped = true
	c.arrivals.forget(c)
	for _, r := range c.runs {
		c.tablesOpen.Sub(float64(r.gauged))
	}
}
