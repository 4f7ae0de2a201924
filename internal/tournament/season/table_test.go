package season

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/people/account"
	"hellapagos/internal/protocol"
)

func TestARostersMemberHasOneLineOnAnyDevice(t *testing.T) {
	lines := named(addUp([]*event{
		{scores: []Score{{Player: "old", Member: "sara", RosterName: "Sara", Points: 2}, {Player: "other", Points: 1}}},
		{scores: []Score{{Player: "old", Points: 1}}},
		{scores: []Score{{Player: "new", Member: "sara", RosterName: "Sara", Points: 3}}},
	}, 0), map[string]account.Profile{"new": {Name: "Phone"}, "other": {Name: "sara"}})
	require.Len(t, lines, 2)
	assert.Equal(t, protocol.SeasonStanding{Rank: 1, Player: "new", Name: "Sara", Namesake: true, Points: 6, Events: 3, Total: 6}, lines[0].SeasonStanding)
}
