package telemetry

import (
	"context"
	"log/slog"

	"go.opentelemetry.io/otel/trace"
)

// traceIDKey names a trace in logs and in exemplars.
const traceIDKey = "trace_id"

// tracedLogs adds the context's trace to each line.
type tracedLogs struct{ slog.Handler }

func (h tracedLogs) Handle(ctx context.Context, record slog.Record) error {
	if span := trace.SpanContextFromContext(ctx); span.IsValid() {
		record = record.Clone()
		record.AddAttrs(slog.String(traceIDKey, span.TraceID().String()), slog.String("span_id", span.SpanID().String()))
	}
	return h.Handler.Handle(ctx, record)
}

func (h tracedLogs) WithAttrs(attrs []slog.Attr) slog.Handler {
	return tracedLogs{h.Handler.WithAttrs(attrs)}
}

func (h tracedLogs) WithGroup(name string) slog.Handler {
	return tracedLogs{h.Handler.WithGroup(name)}
}
