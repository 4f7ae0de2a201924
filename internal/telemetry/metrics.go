package telemetry

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// Stage is a part of a command's way through the pipeline.
type Stage string

// The stages, in order.
const (
	StageBus     Stage = "bus"
	StageDecide  Stage = "decide"
	StageAppend  Stage = "append"
	StageProject Stage = "project"
	StageDeliver Stage = "deliver"
)

// Metrics are the pipeline's own.
type Metrics struct {
	Commands    *prometheus.CounterVec
	Owned       *prometheus.GaugeVec
	Parked      *prometheus.GaugeVec
	Connections *prometheus.GaugeVec
	stages      *prometheus.HistogramVec
}

func newMetrics(registry *prometheus.Registry) Metrics {
	with := promauto.With(registry)
	return Metrics{
		Commands: with.NewCounterVec(prometheus.CounterOpts{
			Name: "hellapagos_commands_total", Help: "Commands judged, by type and result.",
		}, []string{"type", "result"}),
		Owned: with.NewGaugeVec(prometheus.GaugeOpts{
			Name: "hellapagos_partitions_owned", Help: "Partitions that this process serves.",
		}, []string{"role"}),
		Parked: with.NewGaugeVec(prometheus.GaugeOpts{
			Name: "hellapagos_parked_tables", Help: "Tables stopped by a record that cannot be read.",
		}, []string{"role"}),
		Connections: with.NewGaugeVec(prometheus.GaugeOpts{
			Name: "hellapagos_connections", Help: "Open streams.",
		}, []string{"transport"}),
		stages: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "hellapagos_stage_duration_seconds", Help: "Time that a command spends in each stage.",
			Buckets: prometheus.ExponentialBuckets(0.0001, 3, 11),
		}, []string{"stage"}),
	}
}

// Stage notes the time that a command spent in a stage, as a span too if the command has a trace.
func (t *Telemetry) Stage(stage Stage, trace string, start, end time.Time) {
	t.stages.WithLabelValues(string(stage)).Observe(max(end.Sub(start), 0).Seconds())
	t.span(string(stage), trace, start, end)
}
