//go:build system

package deploy_test

import (
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/telemetry"
	"hellapagos/internal/testkit/otlptest"
)

// loggedPeriods reads the stored log by itself, and gives the start and end of each span that the game should have.
func (in traced) loggedPeriods(t *testing.T, game string) map[string][2]time.Time {
	conn, err := bus.Connect(in.nats)
	require.NoError(t, err)
	defer conn.Close()
	require.NoError(t, conn.Discover(t.Context()))
	log, err := conn.Log(t.Context(), decider.Key{Kind: decider.Game, ID: game})
	require.NoError(t, err)

	periods := map[string][2]time.Time{}
	var round, phase string
	for _, stored := range log {
		record, err := events.Game.DecodeRecord(stored.Data)
		require.NoError(t, err)
		begin := func(name string) string { periods[name] = [2]time.Time{record.At, record.At}; return name }
		end := func(name string) { periods[name] = [2]time.Time{periods[name][0], record.At} }
		for _, entry := range record.Entries {
			for _, event := range entry.Events {
				switch event := event.(type) {
				case *events.Created:
					begin("game")
					round = begin("game > phase lobby")
				case *events.Revealed:
					end(round)
					round = begin(fmt.Sprint("game > round ", event.Round))
				case *events.PhaseOpened:
					phase = begin(round + " > phase " + string(event.Phase))
				case *events.PhaseClosed:
					end(phase)
				case *events.Ended:
					end(round)
					end("game")
				}
			}
		}
	}
	return periods
}

// checkGameTrace compares the game's spans, and both owners' histograms, with the log's own times.
func (in traced) checkGameTrace(t *testing.T, game, metrics string) string {
	id := telemetry.StoryTraceID(game)
	trace, logged := hex.EncodeToString(id[:]), in.loggedPeriods(t, game)
	var spans map[string]otlptest.Span
	eventually(t, func() (err error) {
		spans, err = tree(in.receiver.Trace(trace))
		return err
	})
	exported := map[string][2]time.Time{}
	var phases, seconds float64
	for path, span := range spans {
		if !slices.Contains([]string{"paused", "resumed", "outage"}, span.Name) {
			exported[strings.Replace(path, "coordinator:", "", 1)] = [2]time.Time{span.Start, span.End}
			assert.NotEmpty(t, span.LinkedTraces, "the command that ended %s", path)
		}
	}
	assert.Equal(t, logged, exported)
	assert.Contains(t, spans, "game > round 1 > phase choose > coordinator:paused")

	for path, period := range logged {
		if strings.Count(path, ">") == 2 {
			phases, seconds = phases+1, seconds+period[1].Sub(period[0]).Seconds()
		}
	}
	assert.Equal(t, phases, total(t, metrics, "hellapagos_phase_duration_seconds_count"))
	assert.InDelta(t, seconds, total(t, metrics, "hellapagos_phase_duration_seconds_sum"), 1e-6)
	t.Logf("%d spans and %v phases agree with the log", len(logged), phases)
	return trace
}

func total(t testing.TB, metrics, name string) (sum float64) {
	for _, match := range regexp.MustCompile(`(?m)^`+name+`\S* (\S+)$`).FindAllStringSubmatch(metrics, -1) {
		value, err := strconv.ParseFloat(match[1], 64)
		require.NoError(t, err)
		sum += value
	}
	return sum
}
