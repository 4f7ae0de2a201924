package rules_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

func TestADisqualificationBeforeTheGoPromotesTheNext(t *testing.T) {
	p := swiss(1, 4)
	p.Stages = append(p.Stages, stage{Format: protocol.FormatCut, Top: 3}, stage{Format: protocol.FormatFinal, Wait: true})
	e := started(t, p, 8)
	e.play(winners(1, 2, 3, 4))
	require.True(t, e.Waiting)
	before := e.standings()
	assert.True(t, before[2].Qualifies)
	assert.False(t, before[3].Qualifies)

	e.do(command{Type: protocol.DoDisqualify, Entrant: before[0].Entrant})
	assert.Equal(t, before[0].Entrant, e.standings()[7].Entrant)
	e.do(command{Type: protocol.DoGo})
	assert.ElementsMatch(t, []int{before[1].Entrant, before[2].Entrant, before[3].Entrant}, e.Tables[2].Entrants)
	assert.Equal(t, protocol.EntrantEliminated, e.status(before[4].Entrant))
	assert.Equal(t, protocol.Conflict, e.try(owner, command{Type: protocol.DoGo}))
	e.requireDurable()
}

func TestTheFinalGivesOneChampion(t *testing.T) {
	for name, c := range map[string]struct {
		games    [][]int
		champion int
	}{
		"a sole leader after the series":       {[][]int{{2, 3}, {3}}, 3},
		"an extra game parts the leaders":      {[][]int{{2, 3}, {2, 3}, {2, 1}}, 2},
		"a lead still shared goes by the seed": {[][]int{{1, 3}, {1, 3}, {1, 3}, {1, 3}}, 1},
		"nobody ever wins":                     {[][]int{{}, {}, {}, {}}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			p := swiss(1, 4)
			p.Stages = append(p.Stages, stage{Format: protocol.FormatFinal, Games: 2})
			e := started(t, p, 4)
			e.play(winners(1))
			for _, game := range c.games {
				require.Equal(t, protocol.TournamentRunning, e.Status)
				e.play(winners(game...))
			}
			assert.True(t, e.Finished())
			assert.Equal(t, c.champion, e.standings()[0].Entrant)
		})
	}
}

func TestTheLeaderCannotEndTheFinalByLeaving(t *testing.T) {
	for games, ranks := range map[int][]int{3: {2, 3, 1, 4}, 1: {1, 2, 3, 4}} {
		p := swiss(2, 4)
		p.Stages = append(p.Stages, stage{Format: protocol.FormatCut, Top: 3}, stage{Format: protocol.FormatFinal, Games: games})
		e := started(t, p, 4)
		e.play(winners(1, 2, 3))
		e.play(winners(1, 2))
		require.Empty(t, e.try("p1", withdraw))
		e.play(winners(1))
		e.wait(15 * time.Minute)
		require.True(t, e.Finished())
		for rank, line := range e.standings() {
			assert.Equal(t, ranks[rank], line.Entrant, "a final of %d games", games)
		}
		e.requireDurable()
		e.do(command{Type: protocol.DoReinstate, Entrant: 1})
		assert.Equal(t, 1, e.standings()[0].Entrant)
	}
}

func TestARulingAfterAWholeFinalForfeitsNobody(t *testing.T) {
	e := started(t, plan{Stages: []stage{{Format: protocol.FormatFinal, Games: 2}}}, 3)
	e.play(winners(1))
	require.Empty(t, e.try("p1", withdraw))
	e.play(winners(1))
	e.do(command{Type: protocol.DoVoid, Round: 2, Table: 1})
	assert.Equal(t, 1, e.standings()[0].Entrant)
}

func TestAVoidGameOfTheFinalIsPlayedAgain(t *testing.T) {
	e := started(t, plan{Stages: []stage{{Format: protocol.FormatFinal, Games: 1}}}, 5)
	e.do(command{Type: protocol.DoVoid, Round: 1, Table: 1})
	require.Equal(t, []int{1}, e.openTables())
	e.play(winners(4))
	assert.Equal(t, protocol.TournamentOver, e.Status)
	assert.False(t, e.Finished(), "the void game is still to be aborted")
	e.report(e.result(0, winners(2)))
	assert.True(t, e.Finished())
	assert.Zero(t, e.Entrant(2).Points)
}

func TestAnArenaSeatsPlayersAsTheyFinish(t *testing.T) {
	e := started(t, plan{TableRules: protocol.TableRules{TableSize: 3}, Stages: []stage{{Format: protocol.FormatArena, Seconds: 600}}}, 9)
	e.report(e.result(0, e.byLuck))
	e.wait(19 * time.Second)
	require.Len(t, e.Tables, 3, "one table's players wait for company")
	e.report(e.result(1, e.byLuck))
	e.settle()
	require.Equal(t, []int{2, 3, 4}, e.openTables())
	assert.NotSubset(t, e.Tables[0].Entrants, e.Tables[3].Entrants)

	end := e.Until
	e.do(command{Type: protocol.DoPause})
	e.wait(time.Hour)
	e.do(command{Type: protocol.DoResume})
	e.do(command{Type: protocol.DoProlong, Seconds: 60})
	outage := rules.Order{TournamentCommand: command{Type: rules.Outage}, From: e.now, Until: e.now.Add(30 * time.Second)}
	e.must("", outage)
	e.must("", outage)
	require.Equal(t, end.Add(time.Hour+90*time.Second), e.Until)

	e.wait(e.Until.Sub(e.now))
	require.Equal(t, protocol.TournamentRunning, e.Status, "games that began in time go on")
	e.play(e.byLuck)
	assert.Equal(t, protocol.TournamentOver, e.Status)
	assert.Len(t, e.Tables, 5)
	e.requireDurable()
}

func TestAnArenaEndsWhenEveryoneHasHadTheirGames(t *testing.T) {
	e := started(t, plan{Stages: []stage{{Format: protocol.FormatArena, Games: 4}}}, 11)
	for range 4 {
		e.play(e.byLuck)
	}
	require.Equal(t, protocol.TournamentOver, e.Status)
	requireNaiveStandings(e, 1)
	assert.Len(t, e.Entrant(11).Tables, 4)
}

func TestBreaksFallOnlyBetweenRounds(t *testing.T) {
	p := swiss(3, 5)
	p.BreakSeconds = 300
	e := started(t, p, 5)
	e.play(e.byLuck)
	e.wait(299 * time.Second)
	require.Zero(t, e.Open)
	e.wait(time.Second)
	require.Equal(t, 1, e.Open)
	e.play(e.byLuck)
	e.do(command{Type: protocol.DoGo})
	e.play(e.byLuck)
	assert.Equal(t, protocol.TournamentOver, e.Status)
}

func TestAPausedTournamentCountsResultsAndSeatsNobody(t *testing.T) {
	e := started(t, swiss(2, 5), 5)
	e.do(command{Type: protocol.DoPause})
	e.play(winners(1))
	assert.Equal(t, 1, e.Entrant(1).Points)
	assert.Len(t, e.Tables, 1)
	e.do(command{Type: protocol.DoResume})
	assert.Len(t, e.Tables, 2)
}

func TestAResultCountsOnce(t *testing.T) {
	e := started(t, swiss(1, 3), 6)
	result := e.result(0, winners(e.Tables[0].Entrants[0]))
	e.report(result, result)
	e.report(result)
	assert.Equal(t, 1, e.Open)
	assert.Equal(t, 1, e.Entrant(e.Tables[0].Entrants[0]).Points)
}

func TestAGameThatNobodyWinsPaysNoMoreThanALoss(t *testing.T) {
	sunk, lost := started(t, swiss(1, 5), 5), started(t, swiss(1, 5), 5)
	sunk.play(winners())
	lost.play(winners(2, 3))
	after, loser := sunk.Count()[0], lost.Count()[0]
	assert.Equal(t, rules.Line{Entrant: 1, Status: protocol.EntrantActive, Games: 1, Lot: after.Lot}, after)
	assert.Greater(t, loser.Opponents, after.Opponents)
}

func TestStandingsFollowRulings(t *testing.T) {
	e := started(t, swiss(2, 3), 3)
	e.play(winners(1))
	e.wait(time.Minute)
	e.play(winners(1, 2))
	require.True(t, e.Finished())

	assert.Equal(t, protocol.BadOption, e.try(owner, command{Type: protocol.DoCorrect, Round: 1, Table: 1, Winners: []int{4}}))
	assert.Equal(t, protocol.NotFound, e.try(owner, command{Type: protocol.DoVoid, Round: 1, Table: 2}))
	e.do(command{Type: protocol.DoCorrect, Round: 1, Table: 1, Winners: []int{3}})
	e.do(command{Type: protocol.DoVoid, Round: 2, Table: 1})
	top := e.standings()[0]
	assert.Equal(t, []int{3, 1, 1}, []int{top.Entrant, int(top.Points), int(top.Games)})
	assert.Zero(t, e.Entrant(1).Points)
	assert.Equal(t, rules.Audited{By: owner, Action: protocol.DoVoid, Text: "why", Place: rules.Place{Round: 2, Table: 1}, At: e.now}, e.Audit[len(e.Audit)-1])
	e.requireDurable()
}

func TestAStageSetsItsOwnTables(t *testing.T) {
	p := swiss(1, 4)
	p.CasterDelay, p.Timers.Vote = 90, new(20)
	p.Stages = append(p.Stages, stage{Format: protocol.FormatSwiss, Rounds: 1,
		TableRules: protocol.TableRules{TableSize: 8, Record: protocol.RecordSealed, Timers: protocol.Timers{Choose: new(5)}}})
	e := started(t, p, 8)
	e.play(e.byLuck)
	first, last := e.NewTable(1), e.NewTable(2)
	assert.Len(t, last.Seated, 8)
	assert.Equal(t, protocol.Settings{Preset: "contest", Record: "sealed", Timers: protocol.Timers{Choose: new(5), Vote: new(20)}}, last.Settings)
	assert.Equal(t, &protocol.Origin{Kind: "tournament", Tournament: "t1", Round: 1, Table: 2, Commitment: e.Commitment(), CasterDelay: 90}, first.Origin)
	assert.NotEqual(t, first.Seed, last.Seed)
}

func TestABadPlanNamesItsFault(t *testing.T) {
	one := stage{Format: protocol.FormatSwiss}
	for detail, p := range map[string]plan{
		"table_size must be from 3 to 10, not 11": swiss(1, 11),
		"stage 1: rounds must be":                 swiss(-1, 4),
		"caster_delay":                            {CasterDelay: 59},
		"entry must be":                           {Entry: "secret"},
		"preset must be":                          {TableRules: protocol.TableRules{Preset: "short"}},
		"stage 1: format must be":                 {Stages: []stage{{}}},
		"stage 2: a cut stands between":           {Stages: []stage{one, {Format: protocol.FormatCut, Top: 4}}},
		"stage 1: a final is the last":            {Stages: []stage{{Format: protocol.FormatFinal}, one}},
		`not "rounds"`:                            {Stages: []stage{{Format: protocol.FormatFinal, Rounds: 3}}},
		"stage 1: timers.vote":                    {Stages: []stage{{Format: protocol.FormatSwiss, TableRules: protocol.TableRules{Timers: protocol.Timers{Vote: new(0)}}}}},
	} {
		_, err := rules.CompletePlan(p)
		assert.Equal(t, protocol.BadOption, protocol.CodeOf(err), detail)
		assert.ErrorContains(t, err, detail)
	}
}
