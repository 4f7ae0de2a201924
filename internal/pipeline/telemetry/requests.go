package telemetry

import (
	"bufio"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
)

// Response counts a request, and ends its span, when the status is written: a stream may last for hours.
type Response struct {
	http.ResponseWriter
	metrics         *Metrics
	route           string
	span            trace.Span
	noted, hijacked bool
}

// StartRequest joins the caller's trace, if it sent a traceparent. Only the route's pattern is recorded,
// as paths hold codes and headers hold tokens. The caller defers the response's Finish.
func (t *Telemetry) StartRequest(w http.ResponseWriter, r *http.Request, route string) (*Response, *http.Request) {
	response := &Response{ResponseWriter: w, metrics: t.Metrics, route: route}
	if t.tracer == nil {
		return response, r
	}
	ctx := propagation.TraceContext{}.Extract(r.Context(), propagation.MapCarrier{traceParent: r.Header.Get(traceParent)})
	ctx, response.span = t.tracer.Start(ctx, route, trace.WithSpanKind(trace.SpanKindServer), trace.WithAttributes(requestAttributes(r, route)...))
	return response, r.WithContext(ctx)
}

var knownMethods = []string{
	http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete,
	http.MethodConnect, http.MethodOptions, http.MethodTrace,
}

// requestAttributes follow OpenTelemetry's conventions for an HTTP server, less those that hold a caller's own text or address.
func requestAttributes(r *http.Request, route string) []attribute.KeyValue {
	method, scheme := "_OTHER", "http"
	if slices.Contains(knownMethods, r.Method) {
		method = r.Method
	}
	if r.TLS != nil {
		scheme = "https"
	}
	attributes := []attribute.KeyValue{
		attribute.String("http.request.method", method), attribute.String("url.scheme", scheme),
		attribute.String("network.protocol.version", strings.Replace(strings.TrimPrefix(r.Proto, "HTTP/"), "2.0", "2", 1)),
	}
	if _, path, matched := strings.Cut(route, " "); matched {
		attributes = append(attributes, attribute.String("http.route", path))
	}
	return attributes
}

// WriteHeader only notes the status of a handler that has taken the connection, and answered on it.
func (r *Response) WriteHeader(status int) {
	r.note(status)
	if !r.hijacked {
		r.ResponseWriter.WriteHeader(status)
	}
}

// Hijack implements http.Hijacker.
func (r *Response) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, held, err := http.NewResponseController(r.ResponseWriter).Hijack()
	r.hijacked = err == nil
	return conn, held, err
}

func (r *Response) Write(data []byte) (int, error) {
	r.note(http.StatusOK)
	return r.ResponseWriter.Write(data)
}

// FlushError is how an event stream sends its status.
func (r *Response) FlushError() error {
	r.note(http.StatusOK)
	return http.NewResponseController(r.ResponseWriter).Flush()
}

// Unwrap lets an http.ResponseController set deadlines.
func (r *Response) Unwrap() http.ResponseWriter { return r.ResponseWriter }

// Finish notes a request whose handler wrote nothing.
func (r *Response) Finish() { r.note(http.StatusOK) }

func (r *Response) note(status int) {
	if r.noted {
		return
	}
	r.noted = true
	r.metrics.requests.WithLabelValues(r.route, strconv.Itoa(status)).Inc()
	if r.span == nil {
		return
	}
	r.span.SetAttributes(attribute.Int("http.response.status_code", status))
	if status >= http.StatusInternalServerError {
		r.span.SetAttributes(attribute.String("error.type", strconv.Itoa(status)))
		r.span.SetStatus(codes.Error, http.StatusText(status))
	}
	r.span.End()
}
