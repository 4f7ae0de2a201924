// Package standings turns a tournament's state into what readers get: ranks, names, search and CSV.
package standings

import (
	"math"
	"slices"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

// Board is the standings at one version of a tournament. It never changes once it is ranked.
type Board struct {
	Version int
	Status  protocol.TournamentStatus
	Lines   []rules.Line

	nextCut int
	ranks   []int32
}

// Count takes from the state all that a board needs. Rank must follow, and doesn't need the state.
func Count(state *rules.State, version int) *Board {
	return &Board{
		Version: version, Status: state.Status, Lines: state.Count(),
		nextCut: state.NextCut(), ranks: make([]int32, len(state.Entrants)),
	}
}

// Rank puts the lines in order.
func (b *Board) Rank() {
	rules.Rank(b.Lines, b.nextCut)
	for i, line := range b.Lines {
		b.ranks[line.Entrant-1] = int32(i + 1)
	}
}

// RankOf is an entrant's rank, or 0 if they are not on the board.
func (b *Board) RankOf(entrant int) int {
	if entrant > len(b.ranks) {
		return 0
	}
	return int(b.ranks[entrant-1])
}

// Find gives the ranks of the entrants who match, best first. It goes by number, which is the order that names lie in memory.
func (b *Board) Find(matches func(entrant int) bool) (ranks []int) {
	for i, rank := range b.ranks {
		if rank != 0 && matches(i+1) {
			ranks = append(ranks, int(rank))
		}
	}
	slices.Sort(ranks)
	return ranks
}

// Standing is an entrant's line, with the status that they had when the board was counted.
func (b *Board) Standing(state *rules.State, register *Register, entrant int) protocol.Standing {
	e, rank := state.Entrant(entrant), b.RankOf(entrant)
	line := rules.Line{Status: state.StatusOf(e), Lot: e.Lot}
	if rank > 0 {
		line = b.Lines[rank-1]
	}
	standing := protocol.Standing{
		Rank: rank, Entrant: entrant,
		Player: e.Player, Bot: e.Bot != "", Status: line.Status,
		Points: int(line.Points), Games: int(line.Games), Cuts: int(line.Cuts), Final: int(line.Final),
		Opponents: decimal(line.Opponents), Margin: decimal(int64(line.Margin)), Lot: line.Lot, Qualifies: line.Qualifies,
	}
	register.Fill(state, &standing)
	return standing
}

// decimal keeps four places, which is enough for two different tie-breaks never to look the same.
func decimal(units int64) float64 { return math.Round(float64(units)*1e4/rules.Unit) / 1e4 }
