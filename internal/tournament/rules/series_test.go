package rules_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

func (e *event) series() *protocol.Series {
	lines := e.Count()
	return e.Series(func(entrant int) rules.Line { return lines[entrant-1] })
}

func finalOf(games, extra int) plan {
	return plan{TableRules: protocol.TableRules{TableSize: 3}, Stages: []stage{{Format: protocol.FormatFinal, Games: games, ExtraGames: &extra}}}
}

// outcome is one way that a final can go on: who wins the title, and who wins each game.
type outcome struct {
	champion int
	games    [][]int
}

// Each need is held against every way that the real rules let the final go on.
func TestEveryNeedHoldsHoweverTheFinalGoesOn(t *testing.T) {
	t.Parallel()
	seen := map[protocol.Need]bool{}
	var explore func(p plan, games [][]int) []outcome
	explore = func(p plan, games [][]int) (outcomes []outcome) {
		e := started(t, p, 3)
		for _, won := range games {
			e.play(winners(won...))
		}
		if e.Ended() {
			champion := e.Champion(e.standings())
			require.Equal(t, champion, e.series().Finalists[0].Entrant, games)
			return []outcome{{champion, games}}
		}
		for _, won := range [][]int{{}, {1}, {2}, {3}, {1, 2}, {1, 3}, {2, 3}, {1, 2, 3}} {
			outcomes = append(outcomes, explore(p, append(slices.Clip(games), won))...)
		}
		for _, finalist := range e.series().Finalists {
			seen[finalist.Need] = true
			requireNeedHolds(t, finalist, outcomes, games, max(p.Stages[0].Games, len(games)+1))
		}
		return outcomes
	}
	for _, p := range []plan{finalOf(3, 0), finalOf(2, 1), finalOf(1, 2)} {
		explore(p, nil)
	}
	assert.Len(t, seen, 6)
}

// requireNeedHolds counts wins up to the last game that is certain to be played.
func requireNeedHolds(t *testing.T, finalist protocol.Finalist, outcomes []outcome, games [][]int, certain int) {
	t.Helper()
	mayWin, sureAfter := false, 0
	for _, one := range outcomes {
		if one.champion == finalist.Entrant {
			mayWin = true
			continue
		}
		wins := slices.DeleteFunc(slices.Concat(one.games[len(games):certain]...), func(won int) bool { return won != finalist.Entrant })
		sureAfter = max(sureAfter, len(wins)+1)
	}
	about := []any{"entrant %d after %v", finalist.Entrant, games}
	require.Equal(t, !mayWin, finalist.Need == protocol.NeedOut, about...)
	require.Equal(t, sureAfter == 0, finalist.Need == protocol.NeedNothing, about...)
	if finalist.Need == protocol.NeedWins {
		require.Equal(t, sureAfter, finalist.Count, about...)
	}
}

func TestASeriesSkipsAVoidGameAndADisqualifiedLeader(t *testing.T) {
	t.Parallel()
	e := started(t, finalOf(3, 2), 3)
	e.play(winners(1, 2))
	e.report(protocol.Result{Origin: &protocol.Origin{Round: 2, Table: 1}, Ending: protocol.Aborted})
	e.settle()
	e.play(winners(1))
	series := e.series()
	assert.Equal(t, 2, series.Played)
	first, second := series.Finalists[0], series.Finalists[1]
	assert.Equal(t, []any{1, []bool{true, true}, protocol.NeedWins, 1}, []any{first.Entrant, first.Boarded, first.Need, first.Count})
	assert.Equal(t, []any{2, []bool{true, false}, protocol.NeedCatchUp, 1}, []any{second.Entrant, second.Boarded, second.Need, second.Count})

	e.do(command{Type: protocol.DoDisqualify, Entrant: 1, Reason: "Collusion"})
	finalists := e.series().Finalists
	assert.Equal(t, []any{2, protocol.NeedWins}, []any{finalists[0].Entrant, finalists[0].Need})
	assert.Equal(t, []any{1, protocol.Need("")}, []any{finalists[2].Entrant, finalists[2].Need})
}

func TestARemovedFinalistWinsNoMoreGames(t *testing.T) {
	t.Parallel()
	p := finalOf(4, 1)
	p.TableSize = 4
	e := started(t, p, 4)
	e.play(winners(1, 2))
	e.play(winners(1, 2))
	e.do(command{Type: protocol.DoRemove, Entrant: 2, Reason: "Unwell"})
	e.play(winners(1))
	needs := map[int]protocol.Need{}
	for _, finalist := range e.series().Finalists {
		needs[finalist.Entrant] = finalist.Need
	}
	assert.Equal(t, map[int]protocol.Need{1: protocol.NeedNothing, 2: "", 3: protocol.NeedOut, 4: protocol.NeedOut}, needs)
}

func TestStayingLevelIsNotEnoughAgainstALeaderWhoHasYetToCome(t *testing.T) {
	t.Parallel()
	e := started(t, finalOf(2, 0), 3)
	needOfFirst := func(absentPoints int32) protocol.Need {
		lines := []rules.Line{{Points: 2}, {Points: 1}, {Points: absentPoints, Forfeits: true}}
		leader := e.Series(func(entrant int) rules.Line { return lines[entrant-1] }).Finalists[0]
		require.Equal(t, 1, leader.Entrant)
		return leader.Need
	}
	assert.Equal(t, protocol.NeedPullAhead, needOfFirst(3))
	assert.Equal(t, protocol.NeedWins, needOfFirst(0))
}
