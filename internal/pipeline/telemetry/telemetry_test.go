package telemetry_test

import (
	"bytes"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/telemetry"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/otlptest"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func start(t *testing.T, logs io.Writer, environment ...string) *telemetry.Telemetry {
	t.Helper()
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", "")
	for i := 0; i < len(environment); i += 2 {
		t.Setenv(environment[i], environment[i+1])
	}
	tel, err := telemetry.New(t.Context(), "test", logs, slog.LevelDebug)
	require.NoError(t, err)
	return tel
}

func scrape(tel *telemetry.Telemetry) string {
	request, reply := httptest.NewRequest(http.MethodGet, "/metrics", nil), httptest.NewRecorder()
	request.Header.Set("Accept", "application/openmetrics-text")
	tel.Ops.ServeHTTP(reply, request)
	return reply.Body.String()
}

func TestStandardVariables(t *testing.T) {
	for name, want := range map[string]struct {
		environment []string
		grpc        bool
		service     string
	}{
		"http":        {nil, false, "test"},
		"grpc":        {[]string{"OTEL_EXPORTER_OTLP_PROTOCOL", "grpc"}, true, "test"},
		"renamed":     {[]string{"OTEL_SERVICE_NAME", "mine"}, false, "mine"},
		"disabled":    {[]string{"OTEL_SDK_DISABLED", "true"}, false, ""},
		"no exporter": {[]string{"OTEL_TRACES_EXPORTER", "none"}, false, ""},
		"not sampled": {[]string{"OTEL_TRACES_SAMPLER", "always_off"}, false, ""},
	} {
		t.Run(name, func(t *testing.T) {
			receiver := otlptest.Start(t)
			endpoint := map[bool]string{false: receiver.URL, true: receiver.GRPCURL}[want.grpc]
			tel := start(t, io.Discard, append(want.environment, "OTEL_EXPORTER_OTLP_ENDPOINT", endpoint)...)
			carried, end := tel.StartCommand(t.Context(), "game", "g", "vote")
			end(nil)
			require.NoError(t, tel.Close(t.Context()))
			if want.service == "" {
				assert.Empty(t, carried)
				assert.Empty(t, receiver.Spans())
				return
			}
			require.Len(t, receiver.Spans(), 1)
			assert.Equal(t, want.service, receiver.Spans()[0].Service)
		})
	}
}

func TestARequestsSpanHasTheConventionalAttributes(t *testing.T) {
	receiver := otlptest.Start(t)
	tel := start(t, io.Discard, "OTEL_EXPORTER_OTLP_ENDPOINT", receiver.URL)
	request := httptest.NewRequest(http.MethodPost, "/v1/codes/SECRET", nil)
	response, _ := tel.StartRequest(httptest.NewRecorder(), request, "POST /v1/codes/{code}")
	response.WriteHeader(http.StatusServiceUnavailable)
	require.NoError(t, tel.Close(t.Context()))
	require.Len(t, receiver.Spans(), 1)
	attributes := receiver.Spans()[0].Attributes
	for name, want := range map[string]string{
		"http.request.method": "POST", "http.route": "/v1/codes/{code}", "url.scheme": "http", "network.protocol.version": "1.1", "error.type": "503",
	} {
		assert.Equal(t, want, attributes[name].GetStringValue(), name)
	}
	assert.EqualValues(t, http.StatusServiceUnavailable, attributes["http.response.status_code"].GetIntValue())
	assert.NotContains(t, receiver.Wire(), "SECRET")
}

func TestAnUnknownExporterIsRefused(t *testing.T) {
	t.Setenv("OTEL_TRACES_EXPORTER", "zipkin")
	_, err := telemetry.New(t.Context(), "test", io.Discard, slog.LevelInfo)
	assert.ErrorContains(t, err, "OTEL_TRACES_EXPORTER")
}

func TestCommandsThatShareARecordEachKeepTheirTrace(t *testing.T) {
	receiver, logs := otlptest.Start(t), &bytes.Buffer{}
	tel := start(t, logs, "OTEL_EXPORTER_OTLP_ENDPOINT", receiver.URL)
	var record string
	for range 100 {
		carried, end := tel.StartCommand(t.Context(), "game", "g", "vote")
		end(nil)
		record = telemetry.JoinTraces(telemetry.JoinTraces(record, carried), "")
	}
	tel.Stage(telemetry.StageAppend, record, noon, noon.Add(time.Millisecond))
	require.NoError(t, tel.Close(t.Context()))

	appends := receiver.Spans()[100:]
	require.Len(t, appends, 32, "as many as a record's header holds")
	for i, span := range appends {
		assert.Equal(t, receiver.Spans()[i].ID, span.Parent)
		assert.Contains(t, logs.String(), `"trace_id":"`+span.Trace)
	}
	assert.Contains(t, scrape(tel), `{stage="append",le="0.001"} 1 # {trace_id="`+appends[31].Trace+`"}`)
}

func TestTwoProcessesSampleAStoryWholeOrNotAtAll(t *testing.T) {
	receiver := otlptest.Start(t)
	path := []telemetry.Period{{Name: "game", Start: noon}, {Name: "round 1", Start: noon}}
	for depth := range path {
		tel := start(t, io.Discard, "OTEL_EXPORTER_OTLP_ENDPOINT", receiver.URL,
			"OTEL_TRACES_SAMPLER", "parentbased_traceidratio", "OTEL_TRACES_SAMPLER_ARG", "0.5")
		for story := range 100 {
			tel.EndPeriod(fmt.Sprint(story), path[:depth+1], noon.Add(time.Minute), "")
		}
		require.NoError(t, tel.Close(t.Context()))
	}
	assert.InDelta(t, 100, len(receiver.Spans()), 30)
	for _, span := range receiver.Spans() {
		whole := receiver.Trace(span.Trace)
		require.Len(t, whole, 2)
		assert.Equal(t, whole[0].ID, whole[1].Parent)
	}
}

func TestCommandTypesAreBounded(t *testing.T) {
	tel := start(t, io.Discard)
	for i := range 500 {
		tel.CountCommand(fmt.Sprintf("%c%c", 'a'+i/26, 'a'+i%26), telemetry.Accepted)
	}
	tel.CountCommand("\xff", telemetry.Accepted)
	assert.Equal(t, 97, strings.Count(scrape(tel), "\nhellapagos_commands_total{"))
	assert.Contains(t, scrape(tel), `{result="accepted",type="other"} 405`)
}

func TestUnansweredCommandsAreCounted(t *testing.T) {
	tel := start(t, io.Discard)
	for _, outcome := range []error{nil, protocol.Refuse(protocol.StaleStep, ""), protocol.Refuse(protocol.Unavailable, "")} {
		_, end := tel.StartCommand(t.Context(), "game", "g", "vote")
		end(outcome)
	}
	assert.Contains(t, scrape(tel), "hellapagos_commands_unanswered_total 1")
}

func TestAMoveAllocatesNothingWhileTracingIsOff(t *testing.T) {
	tel := start(t, io.Discard)
	assert.Zero(t, testing.AllocsPerRun(100, func() {
		carried, end := tel.StartCommand(t.Context(), "game", "g", "vote")
		for _, stage := range telemetry.Stages {
			tel.Stage(stage, carried, noon, noon)
		}
		tel.CountCommand("vote", telemetry.Accepted)
		end(nil)
	}))
}

// BenchmarkMoveWithoutTracing is all that telemetry does for one move on a socket.
func BenchmarkMoveWithoutTracing(b *testing.B) {
	tel, err := telemetry.New(b.Context(), "test", io.Discard, slog.LevelInfo)
	require.NoError(b, err)
	for b.Loop() {
		carried, end := tel.StartCommand(b.Context(), "game", "g", "vote")
		for _, stage := range telemetry.Stages {
			tel.Stage(stage, carried, noon, noon.Add(time.Millisecond))
		}
		tel.CountCommand("vote", telemetry.Accepted)
		end(nil)
	}
}
