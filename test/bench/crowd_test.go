//go:build linux

package main

import (
	"encoding/json"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func TestTheGeneratorCountsExactlyTheMovesThatTheServerStored(t *testing.T) {
	server := apptest.Start(t)
	s := &service{site: newSite(server.URL)}
	c, err := s.gather(t.Context(), 2)
	require.NoError(t, err)
	defer c.leave()
	versions := func() (sum int) {
		for _, table := range c.tables {
			sum += server.Spectator().View(table.game).Version
		}
		return sum
	}
	before := versions()

	paced, timed, err := c.measure(s, "", func() error { return c.pace(30, 1000) })
	require.NoError(t, err)
	assert.Equal(t, 30, paced.moves)
	assert.Equal(t, before+30, versions())
	for i := range paced.moves {
		assert.Positive(t, timed.toMover[i])
		assert.GreaterOrEqual(t, timed.toAll[i], timed.toMover[i])
	}

	rushed, _, err := c.measure(s, "", c.rush)
	require.NoError(t, err)
	assert.Equal(t, before+30+rushed.moves, versions())
	assert.Greater(t, rushed.frames, rushed.moves, "each move has an ack, and some have views")
	for _, table := range c.tables {
		view := server.Spectator().View(table.game)
		assert.Equal(t, protocol.PhaseOver, view.Phase)
		encoded, err := json.Marshal(view)
		require.NoError(t, err)
		assert.Equal(t, head{view.Version, view.Step, view.Phase}, readHead(encoded))
	}
	require.ErrorIs(t, c.pace(1, 1), errGamesOver)
}

func TestAMoveIsTimedFromWhenItWasDueUntilTheLastSeatHasSeenIt(t *testing.T) {
	c := &crowd{}
	table := &table{crowd: c}
	for i := range table.seats {
		table.seats[i] = &seat{table: table}
	}
	at := func(ms int) time.Time { return time.UnixMilli(int64(ms)) }
	mover, last := table.seats[0], table.seats[seatsPerTable-1]
	mover.unanswered = []move{{by: mover, due: at(100), sent: at(130)}}

	c.saw(last, 7, at(131))
	for _, s := range table.seats[:seatsPerTable-1] {
		c.saw(s, 8, at(135))
	}
	c.acknowledged(mover, 8)
	assert.Empty(t, c.toAll, "one seat is still a version behind")

	c.saw(last, 10, at(150))
	assert.Equal(t, timings{latencies{50 * time.Millisecond}, latencies{5 * time.Millisecond}}, c.timings)
}

func TestTheClockOfAProcessCountsItsWork(t *testing.T) {
	before := cpuOf(os.Getpid())
	assert.Positive(t, before)
	apptest.Until(t, "the clock moves", func() bool { return cpuOf(os.Getpid()) > before })
}

func TestStolenTimeIsAShareOfAllTime(t *testing.T) {
	before := parseTicks("cpu  10 0 10 10 0 0 0 10 7 0\ncpu0 1 2 3")
	after := parseTicks("cpu  40 0 20 45 0 0 0 35 9 0\ncpu0 4 5 6")
	assert.InDelta(t, 25, after.percentStolenSince(before), 1e-9)
}
