package lease

import (
	"testing"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/testkit/bustest"

	"github.com/stretchr/testify/require"
)

func TestTheLeaseOfAMemberThatHasLeftIsNotWaitedOut(t *testing.T) {
	t.Parallel()
	conn := bustest.New(t)

	peers := &members{conn: conn, heardAt: map[string]time.Time{}, leftAt: map[string]time.Time{}}
	l := &lease{conn: conn, subject: "lease.test.0", hasLeft: peers.hasLeft}
	claimFromPeer := func() error {
		_, err := conn.Leases().Append(t.Context(), l.subject, []byte("peer"))
		require.NoError(t, err)
		return l.claim(t.Context())
	}
	require.ErrorIs(t, claimFromPeer(), bus.ErrConflict)
	peers.hear(bus.MemberBeat{Node: "peer", Leaving: true})
	require.Eventually(t, func() bool { return claimFromPeer() == nil }, time.Minute, leasePoll)
}
