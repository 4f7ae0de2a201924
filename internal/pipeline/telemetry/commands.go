package telemetry

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"hellapagos/internal/protocol"
)

// A trace is carried on the bus as a W3C traceparent. A record carries those of all its commands.
const (
	traceParent    = "traceparent"
	traceSeparator = ","
	// maxCarriedBytes is 32 traces, and fits the room that a message keeps for its headers.
	maxCarriedBytes = 32 * 56
)

// JoinTraces adds a command's carried trace to those of its record, while there is room.
func JoinTraces(record, command string) string {
	switch {
	case command == "" || len(record)+len(command) >= maxCarriedBytes:
		return record
	case record == "":
		return command
	default:
		return record + traceSeparator + command
	}
}

// Carried gives a context in the first of the carried traces, for a log line to name.
func Carried(ctx context.Context, carried string) context.Context {
	first, _, _ := strings.Cut(carried, traceSeparator)
	return propagation.TraceContext{}.Extract(ctx, propagation.MapCarrier{traceParent: first})
}

// StartCommand opens a command's span, and gives the trace to carry with it, if it is sampled.
// The span names the log and the outcome, and nothing of the body or the sender.
func (t *Telemetry) StartCommand(ctx context.Context, kind, id, commandType string) (carried string, end func(error)) {
	if t.tracer == nil {
		return "", t.endUntraced
	}
	ctx, span := t.tracer.Start(ctx, "command "+commandType, trace.WithAttributes(attribute.String("hellapagos."+kind, id)))
	carrier := propagation.MapCarrier{}
	if span.SpanContext().IsSampled() {
		propagation.TraceContext{}.Inject(ctx, carrier)
	}
	return carrier[traceParent], func(err error) {
		t.countUnanswered(err)
		code := protocol.CodeOf(err)
		if code != "" {
			span.SetAttributes(attribute.String("hellapagos.refusal", string(code)))
		}
		if code == protocol.Unavailable {
			span.SetStatus(codes.Error, "no verdict")
		}
		span.End()
		t.Log.DebugContext(ctx, "sent a command", "kind", kind, "id", id, "type", commandType, "refusal", cmp.Or(code, "none"))
	}
}

func (m *Metrics) countUnanswered(err error) {
	if refusal, refused := errors.AsType[*protocol.Refusal](err); refused && refusal.Code == protocol.Unavailable {
		m.unanswered.Inc()
	}
}

// child exports a span that has already ended. Without a parent it would be a trace of its own, so it is dropped.
func (t *tracing) child(parent, name string, start, end time.Time) trace.SpanContext {
	ctx := Carried(context.Background(), parent)
	if !trace.SpanContextFromContext(ctx).IsValid() {
		return trace.SpanContext{}
	}
	_, span := t.tracer.Start(ctx, name, trace.WithTimestamp(start))
	span.End(trace.WithTimestamp(end))
	return span.SpanContext()
}
