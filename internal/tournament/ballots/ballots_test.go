package ballots_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/ballots"
)

const no = -1

func TestOnlyNamingSomeoneWhomNobodyElseNamesIsEvidence(t *testing.T) {
	for name, c := range map[string]struct {
		expel []int
		want  ballots.Tally
	}{
		"all say no":               {[]int{no, no, no, no, no}, ballots.Tally{Ballots: 9, Alike: 9}},
		"four say no":              {[]int{no, no, no, no, 2}, ballots.Tally{Ballots: 9, Alike: 9}},
		"only the pair says no":    {[]int{no, no, 3, 4, 2}, ballots.Tally{Ballots: 9, Alike: 9}},
		"a third names the same":   {[]int{4, 4, 4, no, no}, ballots.Tally{Ballots: 9, Alike: 9}},
		"nobody else could":        {[]int{2, 2, no}, ballots.Tally{Ballots: 9, Alike: 9}},
		"only the pair names them": {[]int{4, 4, no, no, no}, ballots.Tally{Ballots: 9, Alike: 9, Apart: 9, Score: 40}},
		"one names the other":      {[]int{1, no, no, no, no}, ballots.Tally{Ballots: 9, Score: -40}},
	} {
		var round protocol.Round
		for seat, named := range c.expel {
			ballot := protocol.SeatMove{Seat: seat, Phase: protocol.PhaseVote}
			if named != no {
				ballot.Move.Expel = &named
			}
			round.Moves = append(round.Moves, ballot)
		}
		assert.Equal(t, c.want, ballots.Weigh(len(c.expel), slices.Repeat([]protocol.Round{round}, 9)).Pair(0, 1), name)
	}
}
