//go:build linux

package main

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/testkit/apptest"
)

func TestTheEntrantsSendWhatThePagesSendAndAreAllTimed(t *testing.T) {
	t.Parallel()
	const entrants, rounds = 20, 2
	server := apptest.Start(t)
	e, organiser, err := newSite(server.URL).gatherEvent(t.Context(), eventPlan{entrants: entrants, spectators: 2, rounds: rounds, notesTraffic: true, longestPause: 60 * time.Millisecond})
	defer e.fail(nil)
	require.NoError(t, err)
	require.NoError(t, e.play(organiser, func() {}))

	phases, arrivals := e.timings()
	assert.GreaterOrEqual(t, len(phases), 2*rounds*entrants/eventTableSize, "a game has several phases")
	assert.Positive(t, phases.quantileMs(0.5))
	assert.Len(t, arrivals, entrants*len(e.roundBegan))
	assert.Positive(t, e.viewsWatched.Load())
	listed, err := os.ReadFile("traffic.json")
	require.NoError(t, err)
	var shapes []string
	require.NoError(t, json.Unmarshal(listed, &shapes))
	e.mu.Lock()
	defer e.mu.Unlock()
	assert.NoError(t, e.firstMiss)
	assert.Equal(t, shapes, slices.Sorted(maps.Keys(e.traffic)))
}
