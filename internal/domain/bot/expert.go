package bot

import (
	"math/rand/v2"
	"slices"

	"hellapagos/internal/protocol"
)

// rolloutSeats bounds the expert's thinking by a count, so that runs repeat. Each possible choice is played
// out rolloutSeats ÷ living players times, which takes about as long at any table.
const rolloutSeats = 1000

// lookAhead is the expert's choice: the one that wins most often in games played on from its view, with the
// cards, lots and choices that it cannot know drawn at random. It keeps the hard bot's choice unless
// another wins more.
func (m *mind) lookAhead() []protocol.Action {
	start, seed := m.newRollout(), m.random.Uint64()
	best := start.byRule()
	bestWins := start.wins(best, seed)
	for _, actions := range m.candidates() {
		if slices.Equal(actions, best) {
			continue
		}
		if wins := start.wins(actions, seed); wins > bestWins {
			best, bestWins = actions, wins
		}
	}
	return best
}

func (m *mind) candidates() [][]protocol.Action {
	candidates := [][]protocol.Action{{build}, {water}, {food}}
	// The rollouts have no votes, so they cannot see that a sabotage which is not forgiven ends in expulsion.
	if m.forgivable(m.You.Seat, 1) {
		candidates = append(candidates, []protocol.Action{sabotage})
	}
	if m.You.Legal.MaxActions > 1 {
		candidates = append(candidates, [][]protocol.Action{{build, build}, {water, build}, {food, build}, {water, food}}...)
	}
	return candidates
}

// wins counts the rollouts won after some actions. Every choice meets the same luck, so that few rollouts
// are enough to tell two choices apart.
func (r *rollout) wins(actions []protocol.Action, seed uint64) (wins int) {
	source := rand.NewPCG(0, 0)
	r.random = rand.New(source)
	for sample := range uint64(rolloutSeats / r.living()) {
		source.Seed(seed, sample)
		game := *r
		if game.play(actions) {
			wins++
		}
	}
	return wins
}
