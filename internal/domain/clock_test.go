package domain_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/gametest"
)

func TestATimeOutIsVoidOnceItsStepOrDeadlineChanges(t *testing.T) {
	table := started(t, 3, 0, protocol.Settings{})
	assert.Equal(t, table.Now.Add(45*time.Second), table.Alarm())
	var wake protocol.Order
	require.NoError(t, json.Unmarshal(table.Wake(), &wake))
	table.Must("", protocol.Order{Command: protocol.Command{Type: protocol.Prolong}, Seconds: 15})
	assert.Equal(t, table.Now.Add(time.Minute), table.Alarm())
	refused(t, protocol.StaleStep, table, "", wake)

	wake = table.TimeOut()
	play(table, "p0", "p1", "p2")
	assert.Equal(t, wake.Deadline, table.Alarm(), "only the step differs")
	refused(t, protocol.StaleStep, table, "", wake)
	assert.Equal(t, []events.Closer{events.ByDeadline}, closers(table.Ring()))
}

func TestAnOutageIsGivenBackOnce(t *testing.T) {
	table := started(t, 3, 0, protocol.Settings{})
	opened := table.Now
	at := func(seconds int) time.Time { return opened.Add(time.Duration(seconds) * time.Second) }
	extend := func(from, until int) float64 {
		before := table.Deadline
		table.Must("", protocol.Order{Command: protocol.Command{Type: protocol.Extend}, From: at(from), Until: at(until)})
		return table.Deadline.Sub(before).Seconds()
	}
	assert.EqualValues(t, 0, extend(-20, -5), "before the phase opened")
	assert.EqualValues(t, 5+10, extend(-20, 5))
	assert.EqualValues(t, 0, extend(-20, 5), "the same outage again")
	assert.EqualValues(t, 3+10, extend(0, 8))
	assert.EqualValues(t, 4+10, extend(20, 24))
	table.Send("p0", protocol.Pause)
	assert.EqualValues(t, 0, extend(30, 40), "paused")
}

func TestAPauseKeepsTheTimeThatWasLeft(t *testing.T) {
	table := started(t, 3, 0, protocol.Settings{})
	timeOut := table.TimeOut()
	table.Now = table.Now.Add(15 * time.Second)
	refused(t, protocol.NotHost, table, "p1", gametest.Plain(protocol.Pause))
	table.Send("p0", protocol.Pause)
	refused(t, protocol.StaleStep, table, "", timeOut)
	table.Now = table.Now.Add(time.Hour)
	table.Send("p0", protocol.Resume)
	assert.Equal(t, table.Now.Add(30*time.Second), table.Alarm())

	table.Send("p0", protocol.Pause)
	table.Now = table.Now.Add(time.Hour)
	play(table, "p0", "p1", "p2")
	assert.True(t, table.Paused())
	table.Now = table.Now.Add(time.Hour)
	table.Send("p0", protocol.Resume)
	assert.Equal(t, table.Now.Add(time.Minute), table.Alarm(), "a phase that opened in the pause has all its time")

	refused(t, protocol.Forbidden, started(t, 3, 0, protocol.Settings{Public: true}), "p0", gametest.Plain(protocol.Pause))
}

func TestAHostsPauseCannotLastForEver(t *testing.T) {
	table := started(t, 3, 0, protocol.Settings{})
	table.Send("p0", protocol.Pause)
	assert.Equal(t, table.Now.Add(24*time.Hour), table.Alarm())
	table.Ring()
	assert.Equal(t, table.Now.Add(45*time.Second), table.Alarm())

	table.Send("p0", protocol.Pause)
	table.Send("p0", protocol.Leave)
	assert.False(t, table.Paused())
}

func TestOnlyTheServiceEndsItsOwnPause(t *testing.T) {
	table := started(t, 3, 0, protocol.Settings{})
	table.Send("", protocol.Pause)
	assert.Zero(t, table.Alarm())
	refused(t, protocol.Forbidden, table, "p0", gametest.Plain(protocol.Resume))
	table.Send("p0", protocol.Leave)
	assert.True(t, table.Paused())
	table.Send("", protocol.Resume)
	assert.False(t, table.Paused())
}

func TestTwoMissesInARowMakeASeatAway(t *testing.T) {
	table := started(t, 3, 0, endless(protocol.Options{}))
	missOne := func() {
		play(table, "p0", "p1")
		table.Ring()
	}
	missOne()
	play(table, "p0", "p1", "p2")
	missOne()
	table.Send("p2", protocol.Join)
	missOne()
	assert.False(t, isAway(table, "p2"), "a move and a join each cleared a miss")
	missOne()
	assert.True(t, isAway(table, "p2"))
	assert.Equal(t, []events.Closer{events.ByMove}, closers(play(table, "p0", "p1")))
	play(table, "p2")
	assert.False(t, isAway(table, "p2"))
}

func TestLeavingClosesThePhaseAndAnEarlierMoveStands(t *testing.T) {
	table := started(t, 3, 0, protocol.Settings{})
	seat, _ := table.SeatOf("p1")
	table.Move(seat, build)
	table.Send("p1", protocol.Leave)
	play(table, "p0")
	assert.Equal(t, []events.Closer{events.ByAbsence}, closers(table.Send("p2", protocol.Leave)))
	assert.Equal(t, 1, table.Seats[seat].Built)
}

func TestBotsWaitTwoWholeRoundsForPeopleWhoAreAway(t *testing.T) {
	table := started(t, 1, 2, endless(protocol.Options{}))
	waitOut := func(phases int) {
		for range phases {
			require.Empty(t, closers(play(table, "bot-1", "bot-2")), "step %d", table.Step)
			table.Ring()
		}
	}
	table.Send("p0", protocol.Leave)
	waitOut(2 + 4)
	assert.Equal(t, 4, table.Round)
	assert.NotEmpty(t, closers(play(table, "bot-1", "bot-2")))

	table.Send("p0", protocol.Join)
	table.Send("p0", protocol.Leave)
	waitOut(1 + 4)
	assert.NotEmpty(t, closers(play(table, "bot-1", "bot-2")))
}

func TestATableWhereNobodyMovesEndsByItself(t *testing.T) {
	table := started(t, 4, 0, endless(protocol.Options{}))
	for range 5 {
		assert.Len(t, closers(table.Ring()), 1)
	}
	table.Ring()
	assert.True(t, table.Finished())
	assert.Greater(t, table.Round, 4)
}

func TestAnAwaySeatCanBeHandedOver(t *testing.T) {
	table := started(t, 3, 1, protocol.Settings{})
	reseat := func(old, player string, namesakes ...string) protocol.Order {
		return protocol.Order{Command: protocol.Command{Type: protocol.Reseat, Player: player}, Replaces: old, Namesakes: namesakes}
	}
	refused(t, protocol.Conflict, table, "", reseat("p0", "new"))
	table.Send("p0", protocol.Leave)
	table.Send("bot-1", protocol.Leave)
	refused(t, protocol.Conflict, table, "", reseat("bot-1", "new"))
	refused(t, protocol.Conflict, table, "", reseat("p0", "p1"))
	refused(t, protocol.NameTaken, table, "", reseat("p0", "new", "p1"))
	table.Must("", reseat("p0", "new", "p0"))
	assert.Equal(t, "new", table.Host())
	assert.False(t, isAway(table, "new"))
	refused(t, protocol.NotSeated, table, "p0", gametest.Plain(protocol.Leave))
}
