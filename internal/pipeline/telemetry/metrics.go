package telemetry

import (
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"go.opentelemetry.io/otel/trace"

	"hellapagos/internal/protocol"
)

// Stage is a part of a command's way through the pipeline.
type Stage string

// The stages.
const (
	StageBus     Stage = "bus"
	StageDecide  Stage = "decide"
	StageAppend  Stage = "append"
	StageProject Stage = "project"
	StageDeliver Stage = "deliver"
)

// Stages lists the stages in order.
var Stages = []Stage{StageBus, StageDecide, StageAppend, StageProject, StageDeliver}

// The results of a command, besides the code of a refusal.
const (
	Accepted = "accepted"
	Repeated = "repeated"
)

// maxCommandTypes is twice what the service has. A type comes off the bus, so it is not taken on trust.
const maxCommandTypes = 96

var commandTypeShape = regexp.MustCompile(`^[a-z_]{1,40}$`)

// Metrics are the pipeline's own.
type Metrics struct {
	Owned           *prometheus.GaugeVec
	Parked          *prometheus.GaugeVec
	ReactorBacklog  *prometheus.GaugeVec
	ReactorFailures *prometheus.CounterVec
	Connections     *prometheus.GaugeVec
	StageDurations  *prometheus.HistogramVec

	stages     map[Stage]prometheus.Observer
	commands   *prometheus.CounterVec
	unanswered prometheus.Counter
	requests   *prometheus.CounterVec

	// endUntraced is countUnanswered, bound once to spare each command an allocation.
	endUntraced func(error)

	typesMu sync.Mutex
	types   map[string]bool
}

func newMetrics(registry *prometheus.Registry, service string) *Metrics {
	with := promauto.With(registry)
	with.NewGauge(prometheus.GaugeOpts{
		Name: "hellapagos_build_info", Help: "Always 1: names the program and its release.",
		ConstLabels: prometheus.Labels{"program": service, "version": Version},
	}).Set(1)
	m := &Metrics{
		Owned: with.NewGaugeVec(prometheus.GaugeOpts{
			Name: "hellapagos_partitions_owned", Help: "Partitions that this process serves.",
		}, []string{"role"}),
		ReactorBacklog: with.NewGaugeVec(prometheus.GaugeOpts{
			Name: "hellapagos_reactor_backlog", Help: "Effects of events that are due, and not done yet.",
		}, []string{"handler"}),
		ReactorFailures: with.NewCounterVec(prometheus.CounterOpts{
			Name: "hellapagos_reactor_failures_total", Help: "Failed attempts at an effect of an event. Each is tried again.",
		}, []string{"handler"}),
		Parked: with.NewGaugeVec(prometheus.GaugeOpts{
			Name: "hellapagos_parked_tables", Help: "Tables stopped by a record that cannot be read.",
		}, []string{"role"}),
		Connections: with.NewGaugeVec(prometheus.GaugeOpts{
			Name: "hellapagos_connections", Help: "Open sockets and event streams.",
		}, []string{"transport"}),
		StageDurations: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "hellapagos_stage_duration_seconds", Help: "Time that a command spends in each stage.",
			Buckets: []float64{.00005, .0001, .00025, .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30},
		}, []string{"stage"}),
		commands: with.NewCounterVec(prometheus.CounterOpts{
			Name: "hellapagos_commands_total", Help: "Commands judged, by type and result.",
		}, []string{"type", "result"}),
		unanswered: with.NewCounter(prometheus.CounterOpts{
			Name: "hellapagos_commands_unanswered_total", Help: "Commands sent that got no verdict in time.",
		}),
		requests: with.NewCounterVec(prometheus.CounterOpts{
			Name: "hellapagos_http_requests_total", Help: "Requests to the API, by route and status.",
		}, []string{"route", "status"}),
		stages: map[Stage]prometheus.Observer{}, types: map[string]bool{},
	}
	m.endUntraced = m.countUnanswered
	for _, stage := range Stages {
		m.stages[stage] = m.StageDurations.WithLabelValues(string(stage))
	}
	return m
}

// Join has a role's series start at zero, so that a rate sees their first change.
func (m *Metrics) Join(role string) {
	if role == "gateway" {
		m.Connections.WithLabelValues("sse")
		m.Connections.WithLabelValues("websocket")
		return
	}
	m.Owned.WithLabelValues(role)
	m.Parked.WithLabelValues(role)
	if role == "coordinator" {
		for _, move := range []protocol.CommandType{protocol.Choose, protocol.Vote, protocol.Board, protocol.TimeOut} {
			m.commands.WithLabelValues(string(move), Accepted)
		}
	}
}

// CountCommand counts a verdict. The result is Accepted, Repeated or the code of a refusal.
func (m *Metrics) CountCommand(commandType, result string) {
	m.commands.WithLabelValues(m.boundedType(commandType), result).Inc()
}

func (m *Metrics) boundedType(commandType string) string {
	m.typesMu.Lock()
	defer m.typesMu.Unlock()
	if !m.types[commandType] {
		if len(m.types) >= maxCommandTypes || !commandTypeShape.MatchString(commandType) {
			return "other"
		}
		m.types[commandType] = true
	}
	return commandType
}

// Stage notes the time that a command, or the commands of one record, spent in a stage. Each of the
// carried traces gets a span.
func (t *Telemetry) Stage(stage Stage, carried string, start, end time.Time) {
	// The two times may be from two machines' clocks.
	if end.Before(start) {
		start = end
	}
	var span trace.SpanContext
	if t.tracer != nil && carried != "" {
		for parent := range strings.SplitSeq(carried, traceSeparator) {
			span = t.child(parent, string(stage), start, end)
		}
	}
	Observe(t.stages[stage], end.Sub(start), span)
}

// Observe adds a duration to a histogram, with the span as its exemplar if that is exported.
func Observe(histogram prometheus.Observer, duration time.Duration, span trace.SpanContext) {
	if withExemplar, ok := histogram.(prometheus.ExemplarObserver); ok && span.IsSampled() {
		withExemplar.ObserveWithExemplar(duration.Seconds(), prometheus.Labels{traceIDKey: span.TraceID().String()})
		return
	}
	histogram.Observe(duration.Seconds())
}
