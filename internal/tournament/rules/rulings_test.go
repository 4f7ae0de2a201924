package rules_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

// startedByLinks is started, with entrants from a roster.
func startedByLinks(t testing.TB, p plan, players int) *event {
	e := newEvent(t, p, 1)
	e.upload(make([]rules.RosterRow, players))
	for number := 1; number <= players; number++ {
		require.Empty(t, e.claim(player(number), number, 0))
	}
	e.do(start)
	return e
}

func (e *event) champion() int { return e.Champion(e.standings()) }

func nobodyMoves(int) (protocol.Status, int) { return protocol.Left, 0 }

func TestALinkIssuedAgainInABreakEndsNothing(t *testing.T) {
	p := swiss(2, 3)
	p.BreakSeconds = 60
	e := startedByLinks(t, p, 3)
	e.play(winners(1))
	e.do(command{Type: protocol.DoReissueLink, Entrant: 1})
	e.wait(time.Minute)
	require.Equal(t, []int{1}, e.openTables())
	e.requireDurable()
}

func TestAnUnclaimedLeaderKeepsTheirPlaceInTheFinal(t *testing.T) {
	p := swiss(1, 3)
	p.Stages = append(p.Stages, stage{Format: protocol.FormatCut, Top: 3}, stage{Format: protocol.FormatFinal})
	e := startedByLinks(t, p, 6)
	e.do(command{Type: protocol.DoReissueLink, Entrant: 1})
	e.play(winners(1))
	assert.Contains(t, e.Tables[2].Entrants, 1)
	assert.Equal(t, 1, e.standings()[0].Entrant)
}

func TestAnArenaWaitsForAThirdPlayer(t *testing.T) {
	e := started(t, plan{LateJoin: true, Stages: []stage{{Format: protocol.FormatArena, Seconds: 3600}}}, 3)
	require.Empty(t, e.try("p1", withdraw))
	e.play(winners(1))
	e.wait(50 * time.Minute)
	require.True(t, e.WaitsForPlayers())
	require.Empty(t, e.try("p4", join))
	require.Equal(t, []int{1}, e.openTables())

	require.Empty(t, e.try("p4", withdraw))
	e.play(winners())
	e.wait(10 * time.Minute)
	assert.True(t, e.Finished())
	assert.Contains(t, []int{2, 3}, e.champion(), "the leader left")
}

func TestTheLeaderCannotWinASwissByLeaving(t *testing.T) {
	for name, end := range map[string]func(*event){
		"the wait runs out":     func(e *event) { e.wait(time.Second) },
		"the organiser ends it": func(e *event) { e.do(command{Type: protocol.DoFinish}) },
	} {
		t.Run(name, func(t *testing.T) {
			e := started(t, swiss(3, 3), 3)
			e.play(winners(1, 2))
			assert.Equal(t, protocol.Conflict, e.try(owner, command{Type: protocol.DoFinish}))
			require.Empty(t, e.try("p1", withdraw))
			e.play(winners(1))
			e.do(command{Type: protocol.DoProlong, Seconds: 60})
			e.wait(16*time.Minute - time.Second)
			require.True(t, e.WaitsForPlayers())
			assert.ErrorContains(t, e.send(owner, rules.NewOrder(protocol.DoGo).Encode()), "entrant 1 has withdrawn")
			end(e)
			assert.Equal(t, 2, e.champion())
			e.requireDurable()
		})
	}
}

func TestNobodyWinsByNeverComing(t *testing.T) {
	p := swiss(1, 3)
	p.Stages = append(p.Stages, stage{Format: protocol.FormatFinal, Games: 1, ExtraGames: new(0)})
	empty := started(t, p, 3)
	empty.play(winners(1))
	empty.play(nobodyMoves)
	require.True(t, empty.Finished())
	assert.Zero(t, empty.champion())

	absent := started(t, p, 3)
	absent.play(winners(1))
	absent.play(func(number int) (protocol.Status, int) { return protocol.Left, number - 1 })
	assert.Contains(t, []int{2, 3}, absent.champion())

	short := started(t, swiss(1, 3), 3)
	short.play(nobodyMoves)
	require.True(t, short.Finished())
	assert.Zero(t, short.champion())
}

func TestAListOfEntrantsIsRuledOnAtOnceAndUndone(t *testing.T) {
	p := swiss(2, 3)
	p.MaxEntrants, p.LateJoin = 5, true
	e := started(t, p, 5)
	assert.Equal(t, protocol.NotFound, e.try(owner, command{Type: protocol.DoDisqualify, Entrants: []int{1, 9}}))
	e.do(command{Type: protocol.DoDisqualify, Entrant: 2})
	e.do(command{Type: protocol.DoDisqualify, Entrants: []int{3, 1, 2, 3}})
	assert.Equal(t, []int{1, 3}, e.Audit[len(e.Audit)-1].Entrants)
	e.join(1)
	assert.Equal(t, protocol.TableFull, e.try(owner, command{Type: protocol.DoReinstate, Entrants: []int{1, 2, 3}}))
	e.do(command{Type: protocol.DoReinstate, Entrants: []int{1, 3}})
	assert.Equal(t, 5, e.Census.Active)
}

func randomPlan(luck *rand.Rand) plan {
	p := plan{TableRules: protocol.TableRules{TableSize: 3 + luck.IntN(3)}, BreakSeconds: 60 * luck.IntN(2)}
	for range 1 + luck.IntN(2) {
		p.Stages = append(p.Stages, []stage{
			{Format: protocol.FormatSwiss, Rounds: 1 + luck.IntN(3)}, {Format: protocol.FormatArena, Seconds: 600, Games: 3},
		}[luck.IntN(2)])
	}
	if luck.IntN(2) == 0 {
		p.Stages = append(p.Stages, stage{Format: protocol.FormatCut, Top: 3 + luck.IntN(2)}, stage{Format: protocol.FormatFinal, Games: 2})
	}
	return p
}

// playAtRandom runs a tournament in which things happen at any moment, even between two of its own steps.
// All but the links' fate follows from the seed, so two runs that differ in reissue should end alike.
func playAtRandom(t *testing.T, seed uint64, reissue bool) *event {
	luck, links := rand.New(rand.NewPCG(seed, 1)), rand.New(rand.NewPCG(seed, 2))
	e := startedByLinks(t, randomPlan(luck), 3+luck.IntN(5))
	holder := func(number int) string {
		if entrant := e.Entrant(number); entrant.Player == "" {
			require.Empty(t, e.claim(fmt.Sprint("device", len(e.log)), number, entrant.Link))
		}
		return e.Entrant(number).Player
	}
	offer := func(by string, action protocol.TournamentAction) { _ = e.send(by, rules.NewOrder(action).Encode()) }
	lastSeated := e.now
	for !e.Ended() {
		if reissue && links.IntN(4) == 0 {
			e.must(owner, rules.Order{TournamentCommand: command{Type: protocol.DoReissueLink, Entrant: 1 + links.IntN(len(e.Entrants))}})
		}
		number, open := 1+luck.IntN(len(e.Entrants)), e.openTables()
		switch turn := luck.IntN(20); {
		case turn < 1:
			offer(holder(number), protocol.DoWithdraw)
		case turn < 4:
			offer(holder(number), protocol.DoJoin)
		case turn < 5:
			offer(owner, protocol.DoPause)
		case turn < 8:
			offer(owner, protocol.DoResume)
		case turn < 11:
			e.now = e.now.Add(time.Duration(luck.IntN(240)) * time.Second)
		case turn < 14 && len(open) > 0:
			e.report(e.result(open[luck.IntN(len(open))], e.byLuck))
			lastSeated = e.now
		case !e.Alarm().After(e.now):
			require.NoError(t, e.send("", e.Wake()))
		}
	}
	requireCouldNotGoOn(e, e.now.Sub(lastSeated))
	return e
}

func requireCouldNotGoOn(e *event, idle time.Duration) {
	require.Equal(e.t, protocol.TournamentOver, e.Status)
	current := e.Plan.Stages[e.Stage-1]
	if e.CutShort {
		require.Less(e.t, e.Census.Active, 3)
		if current.Format == protocol.FormatArena && e.StageRound > 0 {
			require.GreaterOrEqual(e.t, e.now.Sub(e.Rounds[len(e.Rounds)-1].Began), 600*time.Second)
		} else {
			require.GreaterOrEqual(e.t, idle, 15*time.Minute)
		}
		if champion := e.champion(); champion != 0 {
			require.Equal(e.t, protocol.EntrantActive, e.status(champion))
		}
		return
	}
	played := make([]int, len(e.Plan.Stages))
	for i, round := range e.Rounds {
		if from, to := e.RoundTables(i + 1); to > from {
			played[round.Stage-1]++
		}
	}
	for i, stage := range e.Plan.Stages {
		if stage.Format != protocol.FormatArena {
			require.GreaterOrEqual(e.t, played[i], stage.Rounds+stage.Games, "stage %d", i+1)
		}
	}
}

func TestNoEventEndsWhileItCouldGoOnAndANewLinkChangesNoRank(t *testing.T) {
	cutShort := 0
	for seed := range uint64(200) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			plain, helped := playAtRandom(t, seed, false), playAtRandom(t, seed, true)
			require.Equal(t, plain.standings(), helped.standings())
			require.Equal(t, plain.champion(), helped.champion())
			if plain.CutShort {
				cutShort++
			}
		})
	}
	assert.InDelta(t, 100, cutShort, 90, "some events should be cut short, and some not")
}

func TestARulingOnAListTakesThePendingAndItsUndoRestoresEach(t *testing.T) {
	e := newEvent(t, plan{Entry: protocol.EntryApproval}, 1)
	e.join(3)
	e.do(command{Type: protocol.DoApprove, Entrant: 1})
	e.do(command{Type: protocol.DoApprove, Entrant: 2})
	require.Empty(t, e.try("p2", withdraw))
	statuses := func() []protocol.EntrantStatus {
		return []protocol.EntrantStatus{e.status(1), e.status(2), e.status(3)}
	}
	before, ring := statuses(), []int{1, 2, 3}

	e.do(command{Type: protocol.DoRemove, Entrants: ring})
	e.do(command{Type: protocol.DoDisqualify, Entrants: ring, Reason: "One person"})
	assert.Equal(t, slices.Repeat([]protocol.EntrantStatus{protocol.EntrantDisqualified}, 3), statuses())
	e.do(command{Type: protocol.DoReinstate, Entrants: ring})
	assert.Equal(t, before, statuses())
	e.requireDurable()
}

func TestALeaderWhoIsRemovedIsNotCrowned(t *testing.T) {
	e := started(t, swiss(2, 4), 4)
	e.play(winners(1, 2))
	e.do(command{Type: protocol.DoRemove, Entrants: []int{1}})
	e.play(winners(1))
	assert.Equal(t, 2, e.champion())
}
