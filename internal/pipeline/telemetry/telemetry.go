// Package telemetry holds a process's logs, metrics, traces and health.
package telemetry

import (
	"context"
	"io"
	"log/slog"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
)

// Version is the release, which the build sets.
var Version = "dev"

// Telemetry is handed to everything in one process that reports on itself.
type Telemetry struct {
	Log      *slog.Logger
	Registry *prometheus.Registry
	// Ops takes further pages for the ops address.
	Ops *http.ServeMux
	*Metrics
	tracing
	health
}

// New sets up telemetry for a service. Traces are exported if the OTEL_* variables say where to.
func New(ctx context.Context, service string, logs io.Writer, level slog.Level) (*Telemetry, error) {
	t := &Telemetry{
		Log:      slog.New(tracedLogs{slog.NewJSONHandler(logs, &slog.HandlerOptions{Level: level})}).With("service", service),
		Registry: prometheus.NewRegistry(),
	}
	t.Registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	t.Metrics = newMetrics(t.Registry, service)
	t.Ops = t.newOps()
	return t, t.startTracing(ctx, service, t.Log)
}
