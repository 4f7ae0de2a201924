package simulate_test

import (
	"maps"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tools/simulate"
)

// contestSeed is one that neither the preset nor the bots were tuned on.
const contestSeed = 2027

// amongFour plays the contest at five seats, with one player among four others.
func amongFour(tb testing.TB, games int, one, others protocol.Strength) (report *simulate.Report, lead float64) {
	report = contest(tb, games, 5, one, others, others, others, others)
	return report, 100 * (report.ByStrength[one].Rate() - report.ByStrength[others].Rate())
}

func contest(tb testing.TB, games, seats int, strengths ...protocol.Strength) *simulate.Report {
	report, err := simulate.Run(simulate.Plan{
		Games: games, Seats: seats, Strengths: strengths, Seed: contestSeed, Settings: protocol.Settings{Preset: protocol.PresetContest},
	})
	require.NoError(tb, err)
	return report
}

func scripts() []protocol.Strength { return simulate.Strategies()[len(protocol.Strengths):] }

func TestThoughtlessStrategiesLoseTheContest(t *testing.T) {
	for _, script := range scripts() {
		_, lead := amongFour(t, 30, script, protocol.Hard)
		assert.Negative(t, lead, script)
	}
}

func TestAnExpertBeatsHardBotsAndRepeatsItself(t *testing.T) {
	_, lead := amongFour(t, 20, protocol.Expert, protocol.Hard)
	assert.Positive(t, lead)
	assert.Equal(t, contest(t, 2, 3, protocol.Expert, protocol.Hard), contest(t, 2, 3, protocol.Expert, protocol.Hard))
}

func TestATallyHasWilsonsInterval(t *testing.T) {
	report, _ := amongFour(t, 10, "always-sabotage", protocol.Hard)
	tally := report.ByStrength["always-sabotage"]
	require.Zero(t, tally.Won)
	assert.InDelta(t, 0, tally.Low, 1e-9)
	assert.InDelta(t, 0.2775, tally.High, 1e-4)
}

func spread(tallies []*simulate.Tally) float64 {
	least, most := 1.0, 0.0
	for _, tally := range tallies {
		least, most = min(least, tally.Rate()), max(most, tally.Rate())
	}
	return most / least
}

// BenchmarkContestFairness gives the table in docs/players/contest.md, and fails if a limit is passed.
func BenchmarkContestFairness(b *testing.B) {
	limits := map[int]float64{5: 1.15, 6: 1.15, 8: 1.25}
	for _, strength := range []protocol.Strength{protocol.Hard, protocol.Normal} {
		for seats := 3; seats <= 10; seats++ {
			b.Run(string(strength)+"/"+strconv.Itoa(seats), func(b *testing.B) {
				report := contest(b, 15_000, seats, strength)
				var bySeat []*simulate.Tally
				for i := range report.BySeat {
					bySeat = append(bySeat, &report.BySeat[i])
				}
				characters := spread(slices.Collect(maps.Values(report.ByCharacter)))
				noWinner := 100 - 100*float64(report.Endings[protocol.Sailed])/float64(report.Games)
				b.ReportMetric(characters, "characters")
				b.ReportMetric(spread(bySeat), "seats")
				b.ReportMetric(float64(report.MedianRounds), "rounds")
				b.ReportMetric(noWinner, "%no-winner")
				if limit, limited := limits[seats]; limited && strength == protocol.Hard {
					assert.LessOrEqual(b, characters, limit)
					assert.LessOrEqual(b, spread(bySeat), 1.05)
					assert.Less(b, noWinner, 10.0)
				}
			})
		}
	}
}

// BenchmarkContestSkill seats each strategy among four hard bots.
func BenchmarkContestSkill(b *testing.B) {
	for _, strategy := range slices.Concat([]protocol.Strength{protocol.Expert, protocol.Normal, protocol.Easy}, scripts()) {
		b.Run(string(strategy), func(b *testing.B) {
			began := time.Now()
			report, lead := amongFour(b, 2000, strategy, protocol.Hard)
			b.ReportMetric(100*report.ByStrength[strategy].Rate(), "%won")
			b.ReportMetric(lead, "lead")
			switch strategy {
			case protocol.Expert:
				assert.GreaterOrEqual(b, lead, 10.0)
				reportActions(b, report.Actions[strategy], time.Since(began))
			case protocol.Normal, protocol.Easy:
				assert.Negative(b, lead)
			default:
				assert.LessOrEqual(b, lead, -12.0)
			}
		})
	}
}

func reportActions(b *testing.B, counts map[protocol.Action]int, took time.Duration) {
	total := 0
	for _, count := range counts {
		total += count
	}
	b.ReportMetric(float64(took.Milliseconds())/float64(total), "ms/action")
	assert.Len(b, counts, 4)
	for action, count := range counts {
		share := 100 * float64(count) / float64(total)
		b.ReportMetric(share, "%"+string(action))
		assert.GreaterOrEqual(b, share, 3.0, action)
	}
}
