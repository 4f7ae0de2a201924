package bus

import (
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/embedded"
)

func TestTheLeaseOfAMemberThatHasLeftIsNotWaitedOut(t *testing.T) {
	t.Parallel()
	server, err := embedded.Start(t.TempDir(), false, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(server.Close)
	conn, err := Connect(Options{InProcess: server})
	require.NoError(t, err)
	t.Cleanup(conn.Close)
	require.NoError(t, conn.Install(t.Context(), 1, 1))

	peers := &members{conn: conn, heardAt: map[string]time.Time{}, leftAt: map[string]time.Time{}}
	l := &lease{stream: conn.Stream(leaseStream), subject: "lease.test.0", hasLeft: peers.hasLeft}
	claimFromPeer := func() error {
		_, err := l.stream.Append(t.Context(), l.subject, []byte("peer"))
		require.NoError(t, err)
		return l.claim(t.Context())
	}
	require.ErrorIs(t, claimFromPeer(), ErrConflict)
	peers.hear(memberBeat{Node: "peer", Leaving: true})
	require.Eventually(t, func() bool { return claimFromPeer() == nil }, time.Minute, leasePoll)
}
