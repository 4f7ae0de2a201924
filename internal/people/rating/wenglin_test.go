package rating

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"
)

func TestOneWinnerAndOneLoser(t *testing.T) {
	after := Rate([]Skill{Newcomer(), Newcomer()}, []bool{true, false})
	assert.InDelta(t, 27.635231, after[0].Mu, 5e-7)
	assert.InDelta(t, 22.364769, after[1].Mu, 5e-7)
	assert.InDelta(t, 8.065506, after[0].Sigma, 5e-7)
	assert.InDelta(t, 8.065506, after[1].Sigma, 5e-7)
}

func TestOnlyPairsOfAWinnerAndALoserCount(t *testing.T) {
	before := []Skill{{40, 2}, Newcomer(), {20, 5}}
	assert.Equal(t, before, Rate(before, []bool{true, true, true}))
	assert.Equal(t, before, Rate(before, []bool{false, false, false}))

	after := Rate(before, []bool{true, true, false})
	first, second := Rate([]Skill{before[0], before[2]}, []bool{true, false}), Rate(before[1:], []bool{true, false})
	assert.Equal(t, []Skill{first[0], second[0]}, after[:2], "a fellow winner changes nothing")
	assert.InDelta(t, first[1].Mu+second[1].Mu-before[2].Mu, after[2].Mu, 1e-12, "the loser pays each winner")
}

func TestAnUpsetMovesMoreThanAnExpectedWin(t *testing.T) {
	before := []Skill{{35, 4}, {15, 4}}
	expected, upset := Rate(before, []bool{true, false}), Rate(before, []bool{false, true})
	assert.Greater(t, upset[1].Mu-15, 5*(expected[0].Mu-35))
}

func TestWinnersRiseLosersFallAndDoubtShrinks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		won := rapid.SliceOfN(rapid.Bool(), 3, 10).Draw(t, "won")
		before := make([]Skill, len(won))
		for i := range before {
			before[i] = Skill{rapid.Float64Range(-100, 150).Draw(t, "mu"), rapid.Float64Range(0.01, startSigma).Draw(t, "sigma")}
		}
		for i, after := range Rate(before, won) {
			assert.True(t, after.Mu == before[i].Mu || after.Mu > before[i].Mu == won[i])
			assert.Positive(t, after.Sigma)
			assert.LessOrEqual(t, after.Sigma, before[i].Sigma)
		}
	})
}
