package bus

import (
	"testing"
	"time"

	natsserver "github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/require"
)

func TestTheLeaseOfAMemberThatHasLeftIsNotWaitedOut(t *testing.T) {
	t.Parallel()
	server, err := natsserver.NewServer(&natsserver.Options{DontListen: true, NoSigs: true, JetStream: true, StoreDir: t.TempDir()})
	require.NoError(t, err)
	server.Start()
	t.Cleanup(server.Shutdown)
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
