// Package rating says which games are rated, and what each does to its players' ratings.
package rating

import "math"

// The model's constants. Its τ is 0: a player's σ never grows.
const (
	startMu    = 25.0
	startSigma = startMu / 3
	beta       = startMu / 6
	// kappa keeps σ above 0 however much one game tells.
	kappa = 0.0001
)

// Skill is a belief about a player's strength: its mean and its standard deviation.
type Skill struct {
	Mu    float64
	Sigma float64
}

// Newcomer is the skill of someone with no rated game.
func Newcomer() Skill { return Skill{Mu: startMu, Sigma: startSigma} }

// Rating is a strength that the player almost surely has. It orders the leaderboard.
func (s Skill) Rating() float64 { return s.Mu - 3*s.Sigma }

// Rate gives the skills after one game, by Weng and Lin's Bradley-Terry update over each pair of a winner
// and a loser. Two winners, or two losers, tell nothing about each other.
func Rate(before []Skill, won []bool) []Skill {
	after := make([]Skill, len(before))
	for i, own := range before {
		score := 0.0
		if won[i] {
			score = 1
		}
		variance := own.Sigma * own.Sigma
		var omega, delta float64
		for j, other := range before {
			if won[j] == won[i] {
				continue
			}
			c := math.Sqrt(variance + other.Sigma*other.Sigma + 2*beta*beta)
			expected := 1 / (1 + math.Exp((other.Mu-own.Mu)/c))
			omega += variance / c * (score - expected)
			delta += own.Sigma / c * variance / (c * c) * expected * (1 - expected)
		}
		after[i] = Skill{Mu: own.Mu + omega, Sigma: own.Sigma * math.Sqrt(max(1-delta, kappa))}
	}
	return after
}
