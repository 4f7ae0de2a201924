package coordinator_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/coordinator"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
)

func TestAVerdictWaitsForItsRecord(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.seat("g")
	s.holdWrites = true
	s.send("g", "a", build("move"))
	s.send("g", "a", order("refused", protocol.Start))
	assert.NotContains(t, s.verdicts, "move")
	assert.NotContains(t, s.verdicts, "refused")
	assert.Less(t, s.core.Checkpoint(), uint64(len(s.commands)))

	s.release()
	assert.Equal(t, 2, s.verdicts["move"].Version)
	assert.NotNil(t, s.verdicts["refused"].Refusal)
	assert.Equal(t, uint64(len(s.commands)), s.core.Checkpoint())
}

func TestARetryGetsTheSameAnswerThroughALostAckAndACrash(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.seat("g")
	s.holdWrites = true
	s.send("g", "a", build("move"))
	require.True(t, s.store(s.held[0]))
	s.core.AppendFailed(keyOf("g"))
	s.held, s.holdWrites = nil, false
	s.settle()
	assert.Equal(t, 2, s.verdicts["move"].Version)

	s.send("g", "b", build("other"))
	s.purge()
	s.restart()
	assert.Empty(t, s.send("g", "a", build("move")))
	assert.Equal(t, 2, s.verdicts["move"].Version)
	assert.Len(t, s.records, 3)
}

func TestACommandIsNotJudgedOnALogThatWasReadShort(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		shortLoads int
		stored     bool
	}{"a deposed leader answers": {3, true}, "the records are lost": {1000, false}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newStage(t)
			s.send("g", "a", order("create", protocol.Create))
			s.send("g", "a", order("bot 1", protocol.AddBot))
			s.send("g", "a", order("bot 2", protocol.AddBot))
			s.failWrites = true
			s.send("g", "a", order("start", protocol.Start))
			s.failWrites, s.shortLoads = false, test.shortLoads
			s.pass(beat)
			require.Contains(t, s.verdicts, "start")
			assert.Equal(t, test.stored, s.verdicts["start"].Stored)
		})
	}
}

func TestAReplayDoesNotAcceptAStartThatWasRefused(t *testing.T) {
	t.Parallel()
	for name, skew := range map[string]time.Duration{"one clock": time.Second, "a new leader with a slower clock": -time.Second} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newStage(t)
			s.send("g", "a", order("create", protocol.Create))
			require.Equal(t, protocol.TooFewPlayers, s.send("g", "a", order("start", protocol.Start)))
			s.now = s.now.Add(skew)
			s.send("g", "a", order("bot 1", protocol.AddBot))
			s.send("g", "a", order("bot 2", protocol.AddBot))

			s.restart()
			require.Equal(t, protocol.PhaseLobby, s.state("g").Phase)
			assert.Empty(t, s.send("g", "a", order("start", protocol.Start)), "sent again, it is judged afresh")
			assert.Equal(t, protocol.PhaseChoose, s.state("g").Phase)
		})
	}
}

func TestACommandStreamThatLostItsTailTakesNewCommands(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.seat("g")
	s.pass(3 * time.Second)
	s.send("g", "a", build("first"))
	s.commands, s.now = nil, s.now.Add(time.Second)
	s.restart()
	s.send("g", "b", build("second"))
	assert.Equal(t, 3, s.verdicts["second"].Version)
}

func TestRivalsWriteOneHistory(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.seat("g")
	rival := s.newCore()
	move := s.put(bus.GameCommand("g", "a", build("move")))
	require.NoError(t, rival.Command(move))
	s.settle()
	first := s.verdicts["move"]

	s.core, s.noBus = rival, true
	s.settle()
	assert.True(t, s.verdicts["move"].Repeat)
	assert.Equal(t, first.Version, s.verdicts["move"].Version)
	assert.Len(t, s.records, 2)
	assert.ErrorIs(t, rival.Command(bus.Command{Seq: move.Seq + 2}), coordinator.ErrGap)
}

func TestAnUnreadableRecordParksOnlyItsTable(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.seat("bad")
	s.seat("good")
	s.records = append(s.records, decider.Stored{Key: keyOf("bad"), Seq: 3, Data: []byte("{")})

	assert.Equal(t, protocol.Parked, s.send("bad", "a", build("found at a write")))
	assert.Equal(t, []decider.Key{keyOf("bad")}, s.parked)
	s.restart()
	assert.Equal(t, 1, s.core.ParkedCount())
	assert.Equal(t, protocol.Parked, s.send("bad", "a", build("found at a start")))
	assert.Empty(t, s.send("good", "a", build("move")))
	s.pass(timer + grace + 3*slack)
	assert.Greater(t, s.state("good").Step, 1, "the other table's clock runs")
	assert.Equal(t, uint64(len(s.commands)), s.core.Checkpoint())

	s.purge()
	s.records = append(s.records[:2], s.records[3:]...)
	s.restart()
	assert.Empty(t, s.send("bad", "a", order("after the repair", protocol.Leave)))
	assert.True(t, s.state("bad").Seats[seatOf(s.state("bad"), "a")].Away)
}
