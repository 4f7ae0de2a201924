package coordinator_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain"
	"hellapagos/internal/protocol"
)

func seatOf(state *domain.State, player string) int {
	seat, _ := state.SeatOf(player)
	return seat
}

func TestAPhaseClosesAtItsDeadlineAndNoSooner(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.seat("g")
	s.pass(5 * time.Second)
	s.noGateway = true
	s.pass(time.Second)
	s.noGateway = false
	s.pass(timer - 6*time.Second - beat)
	assert.Len(t, s.records, 1, "a second of silence is no outage")
	s.pass(2 * beat)
	assert.Equal(t, 2, s.state("g").Step)
}

func TestAnOutageStopsTheClockAndIsGivenBackWithTenSeconds(t *testing.T) {
	t.Parallel()
	const gap = time.Minute
	for name, setDown := range map[string]func(s *stage, down bool){
		"no gateway":   func(s *stage, down bool) { s.noGateway = down },
		"no projector": func(s *stage, down bool) { s.noProjector = down },
		"no bus":       func(s *stage, down bool) { s.noBus = down },
		"no coordinator": func(s *stage, down bool) {
			if down {
				s.purge()
				s.core = nil
			} else {
				s.restart()
			}
		},
		"a write that hangs": func(s *stage, down bool) {
			s.holdWrites = down
			if down {
				s.send("other", "a", build("move"))
			} else {
				s.release()
			}
		},
		"writes that keep failing": func(s *stage, down bool) {
			s.failWrites = down
			if down {
				s.send("other", "a", build("move"))
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newStage(t)
			s.seat("g")
			s.seat("other")
			deadline := s.state("g").Deadline
			s.pass(5 * time.Second)
			setDown(s, true)
			s.pass(gap)
			setDown(s, false)
			s.pass(3 * time.Second)
			require.Equal(t, 1, s.state("g").Step)
			extended := s.state("g").Deadline
			require.WithinDuration(t, deadline.Add(gap+grace), extended, 2*slack)

			s.restart()
			s.pass(extended.Sub(s.now) - beat)
			assert.Equal(t, extended, s.state("g").Deadline, "a replay gives nothing twice")
			s.pass(slack)
			assert.Equal(t, 2, s.state("g").Step)
		})
	}
}

func TestAMoveThatReachedTheBusInTimeCountsHoweverLateItIsRead(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.seat("g")
	s.pass(timer - beat)
	s.core = nil
	s.send("g", "a", build("move"))
	s.pass(time.Hour)
	s.restart()
	assert.Nil(t, s.verdicts["move"].Refusal)
	assert.False(t, s.state("g").Awaits(seatOf(s.state("g"), "a")))
}

func TestALoneTableWhoseFirstWriteIsLateKeepsItsTime(t *testing.T) {
	t.Parallel()
	for name, land := range map[string]func(*stage){
		"our own write": (*stage).release,
		"a predecessor's write": func(s *stage) {
			late := s.held[0]
			s.restart()
			s.store(late)
			s.held = s.held[1:]
			s.release()
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newStage(t)
			s.holdWrites = true
			s.seat("g")
			s.pass(2 * timer)
			land(s)
			s.pass(timer)
			assert.Equal(t, 1, s.state("g").Step)
		})
	}
}

func TestTwoCrashesInARowGiveBackOnlyTheOutage(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	s.seat("g")
	deadline := s.state("g").Deadline
	s.pass(15 * time.Second)
	s.purge()
	// The first successor ticks before it has read its predecessor's ticks, purges, and dies.
	commands := s.commands
	s.commands = s.commands[:s.firstSeq-1]
	s.core, s.commands = s.newCore(), commands
	ticks := s.core.Advance(s.now).Posts
	for _, command := range commands[s.firstSeq-1:] {
		require.NoError(t, s.core.Command(command))
	}
	s.put(ticks[0])
	s.purge()

	s.now = s.now.Add(5 * time.Second)
	s.restart()
	s.pass(slack)
	assert.WithinDuration(t, deadline.Add(5*time.Second+grace), s.state("g").Deadline, 2*slack)
}

func TestMakingUpForAnOutageCausesNoOther(t *testing.T) {
	t.Parallel()
	const tables, writesPerBeat = 300, 20
	s := newStage(t)
	for number := range tables {
		s.seat(fmt.Sprint("g", number))
	}
	s.noGateway = true
	s.pass(time.Minute)
	s.noGateway, s.holdWrites = false, true
	for range 40 {
		s.pass(beat)
		for _, record := range s.held[:min(len(s.held), writesPerBeat)] {
			require.True(t, s.store(record))
			s.core.Appended(record.Key, uint64(len(s.records)))
			s.held = s.held[1:]
		}
	}
	assert.Len(t, s.records, 2*tables)
	assert.Empty(t, s.held)
	for _, command := range s.commands {
		assert.NotEqual(t, string(protocol.TimeOut), command.Type)
	}
}
