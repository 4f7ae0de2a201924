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
const contestSeed = 271_828

const expertVotesNo, allies protocol.Strength = "expert-votes-no", "spoiler-allies"

// amongHardBots plays the contest at five seats, with one player of a strategy, or two allies.
func amongHardBots(tb testing.TB, games int, strategy protocol.Strength) (report *simulate.Report, lead float64) {
	seats := []protocol.Strength{strategy, protocol.Hard, protocol.Hard, protocol.Hard, protocol.Hard}
	if strategy == allies {
		seats[1] = allies
	}
	report = contest(tb, games, len(seats), seats...)
	return report, 100 * (report.ByStrength[strategy].Rate() - report.ByStrength[protocol.Hard].Rate())
}

func contest(tb testing.TB, games, seats int, strengths ...protocol.Strength) *simulate.Report {
	report, err := simulate.Run(simulate.Plan{
		Games: games, Seats: seats, Strengths: strengths, Seed: contestSeed, Settings: protocol.Settings{Preset: protocol.PresetContest},
	})
	require.NoError(tb, err)
	return report
}

func scripts() []protocol.Strength {
	return slices.DeleteFunc(simulate.Strategies()[len(protocol.Strengths):], func(script protocol.Strength) bool { return script == expertVotesNo })
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(whole) }

func TestHardBotsExpelAndPlayFillsTheBoat(t *testing.T) {
	report := contest(t, 300, 5, protocol.Hard)
	assert.InDelta(t, 50, percent(report.Expulsions, report.Games), 20)
	assert.Less(t, percent(report.BoardingsByLuck, report.Boardings), 25.0)
	assert.Positive(t, report.BoardingsByLuck)
}

func TestNormalBotsSailFromALargeTable(t *testing.T) {
	assert.GreaterOrEqual(t, contest(t, 50, 10, protocol.Normal).Endings[protocol.Sailed], 45)
}

func TestThoughtlessStrategiesLoseTheContest(t *testing.T) {
	for _, script := range scripts() {
		_, lead := amongHardBots(t, 80, script)
		assert.Negative(t, lead, script)
	}
}

func TestAnExpertBeatsHardBotsAndRepeatsItself(t *testing.T) {
	_, lead := amongHardBots(t, 10, protocol.Expert)
	assert.Positive(t, lead)
	assert.Equal(t, contest(t, 2, 3, protocol.Expert, protocol.Hard), contest(t, 2, 3, protocol.Expert, protocol.Hard))
}

func TestATallyHasWilsonsInterval(t *testing.T) {
	report, _ := amongHardBots(t, 10, "always-sabotage")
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

// BenchmarkContestFairness gives the first table in docs/players/contest.md, and fails if a limit is passed.
func BenchmarkContestFairness(b *testing.B) {
	limits := map[int]float64{5: 1.10, 6: 1.10, 8: 1.15, 10: 1.20}
	gamesAt := map[int]int{5: 50_000, 6: 50_000, 8: 20_000, 10: 20_000}
	for seats := 3; seats <= 10; seats++ {
		b.Run(strconv.Itoa(seats), func(b *testing.B) {
			limit, limited := limits[seats]
			games := max(gamesAt[seats], 10_000)
			report, normal := contest(b, games, seats, protocol.Hard), contest(b, 2000, seats, protocol.Normal)
			var bySeat []*simulate.Tally
			for i := range report.BySeat {
				bySeat = append(bySeat, &report.BySeat[i])
			}
			characters := spread(slices.Collect(maps.Values(report.ByCharacter)))
			expulsions, byLuck := percent(report.Expulsions, report.Games), percent(report.BoardingsByLuck, report.Boardings)
			b.ReportMetric(characters, "characters")
			b.ReportMetric(spread(bySeat), "seats")
			b.ReportMetric(float64(report.MedianRounds), "rounds")
			b.ReportMetric(expulsions, "%expulsion")
			b.ReportMetric(byLuck, "%by-lot")
			b.ReportMetric(noWinner(report), "%no-winner")
			b.ReportMetric(noWinner(normal), "%no-winner-normal")
			if limited {
				assert.LessOrEqual(b, characters, limit)
				assert.LessOrEqual(b, spread(bySeat), 1.05)
				assert.LessOrEqual(b, byLuck, 25.0)
				assert.LessOrEqual(b, max(noWinner(report), noWinner(normal)), 10.0)
			}
			if seats == 5 {
				assert.InDelta(b, 50, expulsions, 20)
			}
		})
	}
}

func noWinner(report *simulate.Report) float64 {
	return 100 - percent(report.Endings[protocol.Sailed], report.Games)
}

// BenchmarkContestSkill seats each weaker bot and each script among hard bots.
func BenchmarkContestSkill(b *testing.B) {
	for _, strategy := range slices.Concat([]protocol.Strength{protocol.Normal, protocol.Easy}, scripts()) {
		b.Run(string(strategy), func(b *testing.B) {
			report, lead := amongHardBots(b, 4000, strategy)
			b.ReportMetric(100*report.ByStrength[strategy].Rate(), "%won")
			b.ReportMetric(lead, "lead")
			assert.LessOrEqual(b, lead, -10.0)
		})
	}
}

// BenchmarkContestExpert plays the same deals with an expert who weighs its ballots, and with one who always votes no.
func BenchmarkContestExpert(b *testing.B) {
	const games = 1000
	began := time.Now()
	report, lead := amongHardBots(b, games, protocol.Expert)
	reportActions(b, report.Actions[protocol.Expert], time.Since(began))
	meek, meekLead := amongHardBots(b, games, expertVotesNo)
	won, meekWon := 100*report.ByStrength[protocol.Expert].Rate(), 100*meek.ByStrength[expertVotesNo].Rate()
	b.ReportMetric(won, "%won")
	b.ReportMetric(lead, "lead")
	b.ReportMetric(meekWon, "%won-voting-no")
	b.ReportMetric(meekLead, "lead-voting-no")
	assert.GreaterOrEqual(b, lead, 10.0)
	assert.GreaterOrEqual(b, won-meekWon, 5.0)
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
