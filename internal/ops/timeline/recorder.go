package timeline

import (
	"context"
	"log/slog"
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"

	"hellapagos/internal/domain"
	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/coordinator"
	"hellapagos/internal/pipeline/telemetry"
	"hellapagos/internal/protocol"
)

// The phases that are timed, and what closes them.
var (
	Timed   = []protocol.Phase{protocol.PhaseChoose, protocol.PhaseVote, protocol.PhaseBoard}
	Closers = []events.Closer{events.ByMove, events.ByDeadline, events.ByAbsence}
)

// Recorder times the games of one coordinator. It sees only the records that this process has just
// stored, so no replay or rebuild counts anything again.
type Recorder struct {
	Durations *prometheus.HistogramVec
	Slowest   Slowest

	telemetry *telemetry.Telemetry
	live      prometheus.Gauge
	ended     *prometheus.CounterVec
	outages   prometheus.Counter
	// followers has a key for each partition that is running.
	followers sync.Map
}

// NewRecorder registers its metrics.
func NewRecorder(tel *telemetry.Telemetry) *Recorder {
	with := promauto.With(tel.Registry)
	r := &Recorder{
		telemetry: tel,
		Durations: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "hellapagos_phase_duration_seconds", Help: "How long a phase was open, by what closed it.",
			Buckets: []float64{.1, .5, 1, 2, 5, 10, 15, 20, 30, 45, 60, 90, 120, 300, 900, 3600, 86400},
		}, []string{"phase", "closed_by"}),
		live: with.NewGauge(prometheus.GaugeOpts{Name: "hellapagos_games_live", Help: "Lobbies and running games."}),
		ended: with.NewCounterVec(prometheus.CounterOpts{
			Name: "hellapagos_games_ended_total", Help: "Games that have ended, by ending.",
		}, []string{"ending"}),
		outages: with.NewCounter(prometheus.CounterOpts{
			Name: "hellapagos_outage_extensions_total", Help: "Phases that were given back the time of an outage.",
		}),
	}
	for _, phase := range Timed {
		for _, closer := range Closers {
			r.Durations.WithLabelValues(string(phase), string(closer))
		}
	}
	for _, ending := range []protocol.Ending{protocol.Sailed, protocol.Perished, protocol.Stranded, protocol.Abandoned, protocol.Aborted} {
		r.ended.WithLabelValues(string(ending))
	}
	return r
}

// Companion follows one partition's games.
func (r *Recorder) Companion(*coordinator.Partition) coordinator.Companion {
	return &follower{Recorder: r, cursors: map[string]*cursor{}}
}

type follower struct {
	*Recorder
	// cause is the carried trace of the record in hand.
	cause string

	// mu is for a partition that stops: it stores its last records while Run returns.
	mu      sync.Mutex
	cursors map[string]*cursor
	stopped bool
}

func (f *follower) Observe(change coordinator.Change) {
	state, isGame := change.Fold.State.(*domain.State)
	if !isGame {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	c, before := f.cursors[state.ID], len(f.cursors)
	if change.Record == nil {
		c = cursorAt(state)
	} else {
		if c == nil {
			c = &cursor{phase: Phase{Game: state.ID}}
		}
		f.cause = change.Trace
		for _, entry := range change.Record.Entries {
			for _, event := range entry.Events {
				c.advance(event, change.Record.At, f)
			}
		}
	}
	c.wait = waitOf(state)
	f.cursors[state.ID] = c
	if state.Finished() {
		delete(f.cursors, state.ID)
	}
	if change := len(f.cursors) - before; change != 0 && !f.stopped {
		f.live.Add(float64(change))
	}
}

func (f *follower) Run(ctx context.Context) error {
	f.followers.Store(f, nil)
	defer f.followers.Delete(f)
	<-ctx.Done()
	f.mu.Lock()
	defer f.mu.Unlock()
	f.stopped = true
	f.live.Sub(float64(len(f.cursors)))
	return nil
}

func (f *follower) phaseClosed(c *cursor) {
	phase := c.phase
	var span trace.SpanContext
	if f.telemetry.Tracing() {
		span = f.export(c, c.phasePath(), phase.ClosedAt,
			attribute.Int("hellapagos.round", phase.Round), attribute.Int("hellapagos.step", phase.Step),
			attribute.String("hellapagos.closed_by", string(phase.ClosedBy)), attribute.IntSlice("hellapagos.waited_for", phase.WaitedFor))
	}
	if phase.ClosedBy != "" {
		telemetry.Observe(f.Durations.WithLabelValues(string(phase.Name), string(phase.ClosedBy)), phase.Duration(), span)
		f.Slowest.add(phase)
	}
}

func (f *follower) roundEnded(c *cursor, at time.Time) {
	if f.telemetry.Tracing() {
		f.export(c, c.roundPath(), at, attribute.Int("hellapagos.round", c.phase.Round))
	}
}

func (f *follower) gameEnded(c *cursor, ending protocol.Ending, at time.Time) {
	f.ended.WithLabelValues(string(ending)).Inc()
	ctx, level := context.Background(), slog.LevelDebug
	if f.telemetry.Tracing() {
		// The line is how an operator gets from a game to its trace.
		if span := f.export(c, c.roundPath()[:1], at, attribute.String("hellapagos.ending", string(ending))); span.IsSampled() {
			ctx, level = trace.ContextWithSpanContext(ctx, span), slog.LevelInfo
		}
	}
	f.telemetry.Log.Log(ctx, level, "a game ended", "id", c.phase.Game, "ending", ending,
		"rounds", c.phase.Round, "seconds", at.Sub(c.createdAt).Seconds())
}

func (f *follower) clockChanged(c *cursor, how string, at time.Time) {
	if how == outage {
		f.outages.Inc()
	}
	if f.telemetry.Tracing() {
		f.export(c, append(c.phasePath(), telemetry.Period{Name: how, Start: at}), at)
	}
}

func (f *follower) export(c *cursor, path []telemetry.Period, end time.Time, attributes ...attribute.KeyValue) trace.SpanContext {
	attributes = append(attributes, attribute.String("hellapagos.game", c.phase.Game))
	if origin := c.phase.Origin; origin != nil && origin.Tournament != "" {
		attributes = append(attributes, attribute.String("hellapagos.tournament", origin.Tournament),
			attribute.Int("hellapagos.tournament_round", origin.Round))
	}
	return f.telemetry.EndPeriod(c.phase.Game, path, end, f.cause, attributes...)
}

// roundPath has no round while the game is in its lobby.
func (c *cursor) roundPath() []telemetry.Period {
	path := []telemetry.Period{{Name: "game", Start: c.createdAt}}
	if c.phase.Round > 0 {
		path = append(path, telemetry.Period{Name: "round " + strconv.Itoa(c.phase.Round), Start: c.roundOpenedAt})
	}
	return path
}

func (c *cursor) phasePath() []telemetry.Period {
	return append(c.roundPath(), telemetry.Period{Name: "phase " + string(c.phase.Name), Start: c.phase.OpenedAt})
}
