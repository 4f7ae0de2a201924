package telemetry

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/trace"
)

// Period is a stretch of a long story, such as a round of a game. Its span's IDs derive from the story's
// name and its own name and start, so processes that never meet add to one trace.
type Period struct {
	Name  string
	Start time.Time
}

// StoryTraceID is the ID of a story's trace.
func StoryTraceID(story string) trace.TraceID {
	sum := sha256.Sum256([]byte("trace " + story))
	return trace.TraceID(sum[:16])
}

// EndPeriod exports the span of the last period of a path, which runs from the outermost. The span is
// linked to the carried trace of the command that ended it.
func (t *tracing) EndPeriod(story string, path []Period, end time.Time, cause string, attributes ...attribute.KeyValue) trace.SpanContext {
	if t.tracer == nil {
		return trace.SpanContext{}
	}
	// The outer spans are started for their IDs and the sampler's verdict, and are never ended here.
	ctx, ids := context.Background(), fixedIDs{trace: StoryTraceID(story)}
	var span trace.Span
	for _, period := range path {
		sum := sha256.Sum256(fmt.Appendf(nil, "%s %s %s %d", ids.trace, ids.span, period.Name, period.Start.UnixNano()))
		ids.span = trace.SpanID(sum[:8])
		ctx, span = t.tracer.Start(context.WithValue(ctx, fixedIDs{}, ids), period.Name, trace.WithTimestamp(period.Start))
	}
	span.SetAttributes(attributes...)
	if link := trace.LinkFromContext(Carried(context.Background(), cause)); link.SpanContext.IsValid() {
		span.AddLink(link)
	}
	span.End(trace.WithTimestamp(end))
	return span.SpanContext()
}

// fixedIDs, in a context, are those that the next span gets. Its zero value is the context's key.
type fixedIDs struct {
	trace trace.TraceID
	span  trace.SpanID
}

// idGenerator gives random IDs, unless the context fixes them.
type idGenerator struct{}

func (g idGenerator) NewIDs(ctx context.Context) (id trace.TraceID, _ trace.SpanID) {
	if fixed, ok := ctx.Value(fixedIDs{}).(fixedIDs); ok {
		return fixed.trace, fixed.span
	}
	binary.BigEndian.PutUint64(id[:8], rand.Uint64()|1)
	binary.BigEndian.PutUint64(id[8:], rand.Uint64())
	return id, g.NewSpanID(ctx, id)
}

func (idGenerator) NewSpanID(ctx context.Context, _ trace.TraceID) (id trace.SpanID) {
	if fixed, ok := ctx.Value(fixedIDs{}).(fixedIDs); ok {
		return fixed.span
	}
	binary.BigEndian.PutUint64(id[:], rand.Uint64()|1)
	return id
}
