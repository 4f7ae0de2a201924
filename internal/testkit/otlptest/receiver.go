// Package otlptest is a trace collector for tests.
package otlptest

import (
	"context"
	"encoding/hex"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	common "go.opentelemetry.io/proto/otlp/common/v1"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
)

// Span is one span as it arrived, with IDs in hex.
type Span struct {
	Service, Name     string
	Trace, ID, Parent string
	Start, End        time.Time
	Attributes        map[string]*common.AnyValue
	LinkedTraces      []string
}

// Receiver takes OTLP over HTTP and gRPC, on loopback, until the test ends.
type Receiver struct {
	collector.UnimplementedTraceServiceServer
	URL, GRPCURL string

	mu    sync.Mutex
	spans []Span
	wire  strings.Builder
}

// Start opens a receiver.
func Start(t testing.TB) *Receiver {
	r := &Receiver{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		var export collector.ExportTraceServiceRequest
		body, err := io.ReadAll(request.Body)
		if err != nil || request.URL.Path != "/v1/traces" || proto.Unmarshal(body, &export) != nil {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		_, _ = r.Export(request.Context(), &export)
	}))
	t.Cleanup(server.Close)

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	rpc := grpc.NewServer()
	collector.RegisterTraceServiceServer(rpc, r)
	go func() { _ = rpc.Serve(listener) }()
	t.Cleanup(rpc.Stop)
	r.URL, r.GRPCURL = server.URL, "http://"+listener.Addr().String()
	return r
}

// Export implements the collector's service.
func (r *Receiver) Export(_ context.Context, export *collector.ExportTraceServiceRequest) (*collector.ExportTraceServiceResponse, error) {
	wire, err := proto.Marshal(export)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.wire.Write(wire)
	for _, resource := range export.GetResourceSpans() {
		service := byKey(resource.GetResource().GetAttributes())["service.name"].GetStringValue()
		for _, scope := range resource.GetScopeSpans() {
			for _, s := range scope.GetSpans() {
				span := Span{
					Service: service, Name: s.GetName(), Attributes: byKey(s.GetAttributes()),
					Trace: hex.EncodeToString(s.GetTraceId()), ID: hex.EncodeToString(s.GetSpanId()), Parent: hex.EncodeToString(s.GetParentSpanId()),
					Start: time.Unix(0, int64(s.GetStartTimeUnixNano())).UTC(), End: time.Unix(0, int64(s.GetEndTimeUnixNano())).UTC(),
				}
				for _, link := range s.GetLinks() {
					span.LinkedTraces = append(span.LinkedTraces, hex.EncodeToString(link.GetTraceId()))
				}
				r.spans = append(r.spans, span)
			}
		}
	}
	return &collector.ExportTraceServiceResponse{}, err
}

func byKey(attributes []*common.KeyValue) map[string]*common.AnyValue {
	values := map[string]*common.AnyValue{}
	for _, attribute := range attributes {
		values[attribute.GetKey()] = attribute.GetValue()
	}
	return values
}

// Spans gives all that have arrived.
func (r *Receiver) Spans() []Span {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.spans)
}

// Trace gives the spans of one trace.
func (r *Receiver) Trace(id string) []Span {
	return slices.DeleteFunc(r.Spans(), func(span Span) bool { return span.Trace != id })
}

// Wire is every byte that has arrived, for a search for secrets.
func (r *Receiver) Wire() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.wire.String()
}
