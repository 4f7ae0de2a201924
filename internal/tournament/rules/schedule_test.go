package rules_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

const day = 24 * time.Hour

func TestAStageBeginsNoEarlierThanItsTime(t *testing.T) {
	saturday := time.Date(2027, 1, 9, 12, 0, 0, 0, time.UTC)
	p := swiss(1, 3)
	p.Stages = append(p.Stages, stage{Format: protocol.FormatFinal, StartsAt: &saturday})
	e := started(t, p, 6)
	e.play(e.byLuck)
	assert.Equal(t, saturday, e.Alarm())
	assert.Equal(t, protocol.Conflict, e.try(owner, command{Type: protocol.DoGo}))
	assert.Equal(t, protocol.Conflict, e.try(owner, command{Type: protocol.DoSchedule, Stage: 1}))

	e.do(command{Type: protocol.DoSchedule, Stage: 2, StartsAt: new(saturday.Add(day))})
	e.wait(9*day - time.Second)
	assert.Len(t, e.Rounds, 1)
	assert.Zero(t, e.Cuts, "the cut is made when the stage begins")
	e.wait(time.Second)
	assert.Len(t, e.openTables(), 1)
	e.requireDurable()
}

func TestAnHourlyTournamentThatNeverStartedGivesWayToTheNext(t *testing.T) {
	start, p := time.Date(2027, 1, 1, 13, 0, 0, 0, time.UTC), swiss(1, 3)
	p.StartsAt, p.Repeat = &start, &protocol.Repeat{Every: protocol.EveryHour}
	e := newEvent(t, p, 1)
	e.wait(time.Hour)
	order := rules.NewOrder(rules.PlanRepeat)
	order.Occurrence = &rules.Occurrence{First: start, Start: start.Add(time.Hour)}
	e.must(owner, order)
	e.wait(59 * time.Minute)
	assert.Equal(t, protocol.TournamentOpen, e.Status)
	e.wait(time.Minute)
	assert.Equal(t, protocol.TournamentCancelled, e.Status)
}

func hourArena(games int) plan {
	return plan{TableRules: protocol.TableRules{TableSize: 3}, LateJoin: true, Stages: []stage{{Format: protocol.FormatArena, Seconds: 3600, Games: games}}}
}

func TestLeadersWhoRestStillMakeTheFinal(t *testing.T) {
	p := hourArena(30)
	p.Stages = append(p.Stages, stage{Format: protocol.FormatFinal})
	e := started(t, p, 6)
	for number := 1; number <= 4; number++ {
		require.Empty(t, e.try(player(number), rest))
	}
	e.play(winners(1, 2, 3))
	e.wait(time.Minute)
	assert.Equal(t, protocol.EntrantResting, e.status(1))
	assert.Empty(t, e.openTables(), "two are too few for a table")
	assert.True(t, e.Seating, "the arena waits for those who rest")

	require.Empty(t, e.try(player(4), join))
	assert.ElementsMatch(t, []int{4, 5, 6}, e.Tables[2].Entrants)
	e.wait(time.Hour)
	e.play(winners())
	assert.ElementsMatch(t, []int{1, 2, 3}, e.Tables[3].Entrants)
	assert.Equal(t, protocol.Conflict, e.try(player(1), rest), "a final has no rest")
	e.requireDurable()
}

func TestAnArenaInWhichAllRestIsNotCutShort(t *testing.T) {
	e := started(t, hourArena(30), 3)
	for number := 1; number <= 3; number++ {
		require.Empty(t, e.try(player(number), rest))
	}
	e.play(winners(2))
	assert.Equal(t, protocol.TournamentRunning, e.Status)
	e.wait(time.Hour)
	assert.False(t, e.CutShort)
	assert.Equal(t, 2, e.Champion(e.standings()))

	older := newEventUnder(t, 2, hourArena(30), 1)
	older.join(3)
	older.do(command{Type: protocol.DoStart})
	assert.Equal(t, protocol.Conflict, older.try(player(1), rest))
}

func TestALateJoinerGetsAGameWhenTheArenasTimeIsUp(t *testing.T) {
	e := started(t, hourArena(30), 3)
	e.wait(59 * time.Minute)
	e.join(1)
	e.wait(5 * time.Minute)
	e.play(winners(1))
	require.Len(t, e.openTables(), 1)
	assert.ElementsMatch(t, []int{2, 3, 4}, e.Tables[1].Entrants, "the leader gets no extra game")
	assert.Equal(t, protocol.AlreadyStarted, e.try("too late", join))
	e.play(winners(4))
	assert.Equal(t, protocol.TournamentOver, e.Status, "there is one last table, and no more")
	e.requireDurable()
}

func TestThoseWhoHavePlayedAllTheirGamesFillALateJoinersTable(t *testing.T) {
	e := started(t, hourArena(1), 3)
	e.join(1)
	e.play(winners(1))
	require.Len(t, e.openTables(), 1)
	assert.ElementsMatch(t, []int{2, 3, 4}, e.Tables[1].Entrants)
	assert.Equal(t, protocol.AlreadyStarted, e.try("too late", join))
	e.play(winners(4))
	assert.Equal(t, protocol.TournamentOver, e.Status)
	e.requireDurable()
}

func TestAnArenaWhoseOthersRestWaitsWithALateJoiner(t *testing.T) {
	e := started(t, hourArena(1), 3)
	e.join(1)
	require.Empty(t, e.try("p1", rest))
	require.Empty(t, e.try("p2", rest))
	e.play(winners(1))
	e.wait(30 * time.Minute)
	require.Equal(t, protocol.TournamentRunning, e.Status)
	e.join(2)
	e.settle()
	assert.ElementsMatch(t, []int{4, 5, 6}, e.Tables[1].Entrants)
}
