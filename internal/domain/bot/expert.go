package bot

import (
	"hellapagos/internal/protocol"
)

// rolloutSeats bounds the expert's thinking by a count, so that runs repeat. Each possible move is played
// out rolloutSeats ÷ living players times, which takes about as long at any table.
const rolloutSeats = 1000

// lookAhead is the expert's move: the option that wins most often in games played on from its view.
// It keeps the hard bot's move unless another wins more.
func (m *mind) lookAhead(hard protocol.Move) protocol.Move {
	games, seed := rolloutSeats/len(m.Standing), m.random.Uint64()
	best, mostWins := hard, foresee(m.View, m.heard, hard, games, seed).Won
	for _, move := range Options(*m.View) {
		// The drifter has no other ability, so any character is a gain.
		if move.Equal(hard) || move.Swap != hard.Swap {
			continue
		}
		if wins := foresee(m.View, m.heard, move, games, seed).Won; wins > mostWins {
			best, mostWins = move, wins
		}
	}
	return best
}
