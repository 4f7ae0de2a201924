package director

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

// A game that the service has paused has no clock, so only an abort ends it.
func TestATournamentCancelledForIdlenessAbortsItsGames(t *testing.T) {
	state, now := rules.New("t1"), time.Date(2027, 1, 1, 12, 0, 0, 0, time.UTC)
	send := func(by string, body []byte) {
		caused, err := state.Decide(decider.Command{By: by, System: by == "", Body: body, Now: now, Seed: func() [32]byte { return [32]byte{1} }})
		require.NoError(t, err)
		for _, event := range caused {
			require.NoError(t, state.Evolve(event, now))
		}
	}
	create := rules.NewOrder(protocol.DoCreate)
	create.Plan = &protocol.TournamentPlan{}
	send("a", create.Encode())
	for _, player := range []string{"a", "b", "c"} {
		send(player, rules.NewOrder(protocol.DoJoin).Encode())
	}
	send("a", rules.NewOrder(protocol.DoStart).Encode())
	for state.Open == 0 {
		send("", state.Wake())
	}
	send("a", rules.NewOrder(protocol.DoPause).Encode())

	r := newRun(nil, decider.Key{}, new(atomic.Int32))
	tasks := func() []task { r.compare(state); return r.plan(state) }
	require.Len(t, tasks(), 1)
	require.Empty(t, tasks())

	now = state.Alarm()
	send("", state.Wake())
	require.Equal(t, protocol.TournamentCancelled, state.Status)
	due := tasks()
	require.Len(t, due, 1)
	require.True(t, due[0].game.settled(state))
}
