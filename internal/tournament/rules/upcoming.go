package rules

import (
	"cmp"
	"time"

	"hellapagos/internal/protocol"
)

// NextRoundAt is when the next round will begin by itself, or zero if no time is set for that.
func (s *State) NextRoundAt() time.Time {
	switch {
	case s.Down:
	case s.Status == protocol.TournamentOpen && s.Plan.StartsAt != nil && !s.reach(1).Wait:
		return later(*s.Plan.StartsAt, *cmp.Or(s.Plan.Stages[0].StartsAt, s.Plan.StartsAt))
	case s.Status == protocol.TournamentRunning && !s.Playing && !s.Short && !s.Waiting:
		return later(s.Until, s.StageStart())
	}
	return time.Time{}
}

// CutIsDue says that the next round is only for those who pass a cut.
func (s *State) CutIsDue() bool { return s.Stage > 0 && s.StageRound == 0 && s.cutBefore(s.Stage) > 0 }
