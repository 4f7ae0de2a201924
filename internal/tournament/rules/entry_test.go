package rules_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

var (
	join     = command{Type: protocol.DoJoin}
	checkIn  = command{Type: protocol.DoCheckIn}
	withdraw = command{Type: protocol.DoWithdraw}
	start    = command{Type: protocol.DoStart}
)

func TestEntryByApproval(t *testing.T) {
	e := newEvent(t, plan{Entry: protocol.EntryApproval}, 1)
	e.join(5)
	assert.Equal(t, protocol.TooFewPlayers, e.try(owner, start))
	e.do(command{Type: protocol.DoReject, Entrant: 1})
	require.Empty(t, e.try("p1", withdraw))
	assert.Equal(t, protocol.Forbidden, e.try("p1", join))
	require.Empty(t, e.try("p2", withdraw))
	require.Empty(t, e.try("p2", join))
	assert.Equal(t, protocol.EntrantPending, e.status(2), "leaving and coming back is no way round approval")
	assert.Empty(t, e.standings())
	e.do(command{Type: protocol.DoApprove, All: true})
	e.do(start)
	assert.ElementsMatch(t, []int{2, 3, 4, 5}, e.Tables[0].Entrants)
	assert.Equal(t, protocol.AlreadyStarted, e.try("late", join))
	e.requireDurable()
}

func TestCheckInAndAStartAtASetTime(t *testing.T) {
	noon := time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)
	e := newEvent(t, plan{CheckIn: true, StartsAt: &noon}, 1)
	e.join(5)
	assert.Equal(t, protocol.Conflict, e.try("p1", checkIn))
	e.wait(23 * time.Hour)
	for _, by := range []string{"p1", "p2", "p3"} {
		require.Empty(t, e.try(by, command{Type: protocol.DoCheckIn, Entropy: by}))
	}
	assert.Equal(t, protocol.NotSeated, e.try("stranger", checkIn))
	e.wait(time.Hour - time.Second)
	require.Equal(t, protocol.TournamentOpen, e.Status)
	e.wait(time.Second)
	require.ElementsMatch(t, []int{1, 2, 3}, e.Tables[0].Entrants)
	assert.Contains(t, e.NewTable(0).Seated, protocol.Sitter{Player: "p2", Entropy: "p2"})

	require.Empty(t, e.try("p4", join))
	e.play(e.byLuck)
	assert.ElementsMatch(t, []int{1, 2, 3, 4}, e.Tables[1].Entrants)
}

func TestANoShowWinsNothingAndIsDroppedUntilTheyComeBack(t *testing.T) {
	e := started(t, swiss(3, 5), 4)
	e.play(func(number int) (protocol.Status, int) { return protocol.Boarded, number - 1 })
	assert.Equal(t, protocol.EntrantNoShow, e.status(1))
	assert.Zero(t, e.Entrant(1).Points)
	assert.ElementsMatch(t, []int{2, 3, 4}, e.Tables[1].Entrants)
	require.Empty(t, e.try("p1", join))
	e.play(e.byLuck)
	assert.Len(t, e.Tables[2].Entrants, 4)
}

func TestRuleset1IsOverWhenTooFewAreLeft(t *testing.T) {
	e := newEventUnder(t, 1, swiss(3, 5), 1)
	e.join(3)
	e.do(start)
	require.Empty(t, e.try("p1", withdraw))
	e.play(winners(2))
	assert.True(t, e.Finished())
}

func TestPersonalLinks(t *testing.T) {
	e := newEvent(t, plan{Entry: protocol.EntryRoster}, 1)
	e.upload(make([]rules.RosterRow, 4))
	assert.Equal(t, protocol.Forbidden, e.try("p1", join))
	for number := 1; number <= 3; number++ {
		require.Empty(t, e.claim(player(number), number, 0))
	}
	assert.Empty(t, e.claim("p1", 1, 0))
	assert.Equal(t, protocol.Conflict, e.claim("other", 1, 0))
	assert.Equal(t, protocol.Conflict, e.claim("p1", 4, 0))
	e.do(start)

	e.do(command{Type: protocol.DoReissueLink, Entrant: 1})
	result := e.result(0, winners(1))
	assert.Equal(t, protocol.Forbidden, e.claim("phone", 1, 0))
	require.Empty(t, e.claim("phone", 1, 1))
	e.report(result)
	e.settle()
	assert.Equal(t, 1, e.Entrant(e.NumberOf("phone")).Points, "the old device's win is the entrant's")
	assert.Zero(t, e.NumberOf("p1"))
	assert.Contains(t, e.NewTable(1).Seated, protocol.Sitter{Player: "phone"})
	e.requireDurable()
}

func TestALinkTakesThePlaceOfAnUnplayedEntry(t *testing.T) {
	e := newEvent(t, plan{}, 1)
	e.join(1)
	e.upload(make([]rules.RosterRow, 1))
	require.Empty(t, e.claim("p1", 2, 0))
	require.Len(t, e.standings(), 1)
	assert.Equal(t, rules.Census{Listed: 1, Active: 1, Placed: 1}, e.Census)
	e.requireDurable()
}

func TestAnImportIsAllOrNothing(t *testing.T) {
	e := newEvent(t, plan{MaxEntrants: 10}, 1)
	send := func(action protocol.TournamentAction, batch string, offset, rows int) protocol.Code {
		order := rules.NewOrder(action)
		order.Upload = &rules.Upload{Batch: batch, Offset: offset, Rows: make([]rules.RosterRow, rows)}
		return protocol.CodeOf(e.send(owner, order.Encode()))
	}
	require.Empty(t, send(rules.StageRoster, "a", 0, 4))
	require.Empty(t, send(rules.StageRoster, "b", 0, 4))
	assert.Equal(t, protocol.Conflict, send(protocol.DoImport, "a", 4, 0))
	assert.Equal(t, protocol.Conflict, send(protocol.DoImport, "b", 8, 0), "a part is missing")
	require.Empty(t, send(rules.StageRoster, "b", 4, 7))
	assert.Equal(t, protocol.TableFull, send(protocol.DoImport, "b", 11, 0))
	assert.Empty(t, e.Entrants)
}

func TestRoles(t *testing.T) {
	e := newEvent(t, plan{}, 1)
	announce := command{Type: protocol.DoAnnounce}
	assert.Equal(t, protocol.NotHost, e.try("helper", announce))
	e.do(command{Type: protocol.DoAddOrganiser, Player: "helper"})
	assert.Empty(t, e.try("helper", announce))
	assert.Equal(t, protocol.NotHost, e.try("helper", command{Type: protocol.DoCancel}))
	assert.Equal(t, protocol.Malformed, e.try("helper", command{Type: rules.Results}))
	assert.Equal(t, protocol.Malformed, protocol.CodeOf(e.send("helper", rules.NewOrder(protocol.DoDisqualify).Encode())), "no reason")
	e.do(command{Type: protocol.DoRemoveOrganiser, Player: "helper"})
	assert.Equal(t, protocol.NotHost, e.try("helper", announce))

	assert.Empty(t, e.try("laptop", command{Type: protocol.DoRecover}))
	assert.Equal(t, protocol.Forbidden, e.try("finder", command{Type: protocol.DoRecover}), "a code works once")
	assert.Equal(t, protocol.NotHost, e.try(owner, announce))
	assert.Empty(t, e.try("laptop", command{Type: protocol.DoCancel}))
	assert.True(t, e.Finished())
}

func TestATournamentThatEveryoneHasLeftIsCancelled(t *testing.T) {
	const day = 24 * time.Hour
	e := newEvent(t, plan{}, 1)
	e.wait(179 * day)
	e.join(1)
	e.wait(179 * day)
	e.now = e.now.Add(30 * day)
	e.must("", rules.Order{TournamentCommand: command{Type: rules.Outage}, From: e.now.Add(-30 * day), Until: e.now})
	e.wait(179 * day)
	require.Equal(t, protocol.TournamentOpen, e.Status)
	e.wait(day)
	assert.Equal(t, protocol.TournamentCancelled, e.Status)
	assert.True(t, e.Finished() && e.Alarm().IsZero())
}

func TestWhoeverLeavesMakesRoom(t *testing.T) {
	e := newEvent(t, plan{MaxEntrants: 3, Entry: protocol.EntryApproval}, 1)
	e.join(3)
	assert.Equal(t, protocol.TableFull, e.try("p4", join))
	e.do(command{Type: protocol.DoReject, Entrant: 1})
	e.do(command{Type: protocol.DoApprove, All: true})
	require.Empty(t, e.try("p2", withdraw))
	e.join(2)
	assert.Equal(t, protocol.TableFull, e.try("p6", join))
	assert.Equal(t, protocol.TableFull, e.try("p2", join))
	assert.Equal(t, protocol.TableFull, e.try(owner, command{Type: protocol.DoApprove, Entrant: 1}))
	assert.Equal(t, protocol.TableFull, e.try(owner, command{Type: protocol.DoReinstate, Entrant: 2}))

	e.do(command{Type: protocol.DoRemove, Entrant: 3})
	require.Empty(t, e.try("p2", join))
	e.do(command{Type: protocol.DoApprove, All: true})
	e.do(start)
	assert.ElementsMatch(t, []int{2, 4, 5}, e.Tables[0].Entrants)
	e.requireDurable()
}

func TestCheckInIsOpenAtOnceWithinAnHourOfTheStart(t *testing.T) {
	soon := time.Date(2027, 1, 1, 12, 30, 0, 0, time.UTC)
	created, moved := newEvent(t, plan{CheckIn: true, StartsAt: &soon}, 1), newEvent(t, plan{CheckIn: true}, 1)
	moved.must(owner, rules.Order{TournamentCommand: command{Type: protocol.DoSchedule, StartsAt: &soon}})
	for _, e := range []*event{created, moved} {
		e.join(1)
		assert.Empty(t, e.try("p1", checkIn))
	}
}

func TestANewLinkBringsANoShowBack(t *testing.T) {
	e := newEvent(t, plan{}, 1)
	e.upload(make([]rules.RosterRow, 1))
	require.Empty(t, e.claim("lost", 1, 0))
	e.join(3)
	e.do(start)
	e.play(func(number int) (protocol.Status, int) { return protocol.Left, number - 1 })
	e.do(command{Type: protocol.DoReissueLink, Entrant: 1})
	require.Empty(t, e.claim("found", 1, 1))
	e.play(e.byLuck)
	assert.ElementsMatch(t, []int{1, 2, 3, 4}, e.Tables[2].Entrants)
}
