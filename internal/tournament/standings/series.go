package standings

import (
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

// Series is how the final stands, or nil before its first table. Its score is the state's, even if the board is older.
func (b *Board) Series(state *rules.State, register *Register) *protocol.Series {
	series := state.Series(func(entrant int) rules.Line {
		if rank := b.RankOf(entrant); rank > 0 {
			return b.Lines[rank-1]
		}
		return rules.Line{}
	})
	if series == nil {
		return nil
	}
	for i := range series.Finalists {
		finalist := &series.Finalists[i]
		standing := b.Standing(state, register, finalist.Entrant)
		standing.Final = finalist.Final
		finalist.Standing = standing
	}
	return series
}
