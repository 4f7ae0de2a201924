package simulate_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tools/simulate"
)

var mixed = []protocol.Strength{protocol.Easy, protocol.Normal, protocol.Hard}

func run(t *testing.T, plan simulate.Plan) *simulate.Report {
	report, err := simulate.Run(plan)
	require.NoError(t, err)
	return report
}

func TestHardWinsHalfAgainAsOftenAsEasy(t *testing.T) {
	for preset, games := range map[string]int{protocol.PresetRulebook: 200, protocol.PresetLong: 100} {
		rates := run(t, simulate.Plan{Games: games, Seats: 6, Settings: protocol.Settings{Preset: preset}, Strengths: mixed}).ByStrength
		assert.GreaterOrEqual(t, rates[protocol.Hard].Rate(), 1.5*rates[protocol.Easy].Rate(), preset)
		assert.Greater(t, rates[protocol.Normal].Rate(), rates[protocol.Easy].Rate(), preset)
	}
}

func TestNormalBotsGetTheBoatBuilt(t *testing.T) {
	for _, seats := range []int{3, 4} {
		report := run(t, simulate.Plan{Games: 50, Seats: seats, Strengths: mixed[1:2]})
		assert.GreaterOrEqual(t, report.Endings[protocol.Sailed], 45)
	}
}

func TestASeedRepeatsItsReport(t *testing.T) {
	plan := simulate.Plan{Games: 6, Seats: 4, Strengths: mixed, Seed: 1}
	report := run(t, plan)
	assert.Equal(t, report, run(t, plan))
	assert.Regexp(t, `(?s)^6 games.*\neasy +8 .*\ncharacter .*\n3 +6 `, report.String())
	plan.Seed++
	assert.NotEqual(t, report, run(t, plan))
}

func TestABadPlanNamesItsCause(t *testing.T) {
	for cause, plan := range map[string]simulate.Plan{
		"games":    {Seats: 3, Strengths: mixed},
		"seats":    {Games: 1, Seats: 11, Strengths: mixed},
		"strength": {Games: 1, Seats: 3},
		`"wise"`:   {Games: 1, Seats: 3, Strengths: []protocol.Strength{"wise"}},
		"preset":   {Games: 1, Seats: 3, Strengths: mixed, Settings: protocol.Settings{Preset: "short"}},
	} {
		_, err := simulate.Run(plan)
		assert.ErrorContains(t, err, cause)
	}
}
