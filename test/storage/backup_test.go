//go:build system && unix

package storage_test

import (
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/time/rate"

	"hellapagos/internal/events"
	"hellapagos/internal/ops/storage"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/place"
	"hellapagos/internal/pipeline/results"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/testkit/apptest"
)

// startNATS runs a server of an operator's own, with an installation on it.
func startNATS(t *testing.T) (*server.Server, *bus.Conn) { return startNATSIn(t, t.TempDir(), "") }

// startNATSIn encrypts the store unless the key is empty.
func startNATSIn(t *testing.T, store, key string) (*server.Server, *bus.Conn) {
	nats, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: -1, NoSigs: true, JetStream: true, StoreDir: store, JetStreamKey: key})
	require.NoError(t, err)
	nats.Start()
	t.Cleanup(nats.Shutdown)
	require.True(t, nats.ReadyForConnections(apptest.Patience))
	return nats, install(t, bus.Options{InProcess: nats})
}

func install(t testing.TB, options bus.Options) *bus.Conn {
	conn, err := bus.Connect(options)
	require.NoError(t, err)
	t.Cleanup(conn.Close)
	require.NoError(t, conn.Install(t.Context(), 1, events.Format))
	return conn
}

// slowLink passes on what a server sends at so many bytes a second, and gives the address to call.
func slowLink(t *testing.T, to string, bytesPerSecond rate.Limit) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		defer client.Close()
		upstream, err := net.Dial("tcp", to)
		if err != nil {
			return
		}
		defer upstream.Close()
		go func() { _, _ = io.Copy(upstream, client) }()
		buffer := make([]byte, 32<<10)
		for limiter := rate.NewLimiter(bytesPerSecond, len(buffer)); err == nil; {
			var size int
			size, err = upstream.Read(buffer)
			_ = limiter.WaitN(t.Context(), size)
			_, _ = client.Write(buffer[:size])
		}
	}()
	return listener.Addr().String()
}

func TestABackupCrossesALinkOfTenMegabits(t *testing.T) {
	t.Parallel()
	nats, conn := startNATS(t)
	for key := range 8 {
		noise := make([]byte, 1_000_000)
		_, _ = rand.Read(noise)
		require.NoError(t, vault.NewBucket(conn, "noise").Put(t.Context(), fmt.Sprint("k", key), noise, 0))
	}
	remote := install(t, bus.Options{URLs: slowLink(t, nats.Addr().String(), 10e6/8)})
	file := filepath.Join(t.TempDir(), "backup.zip")
	require.NoError(t, storage.Backup(t.Context(), remote, nil, "", file))
	archive, err := storage.OpenBackup(t.Context(), place.Folder(filepath.Dir(file)), filepath.Base(file))
	require.NoError(t, err)
	require.NoError(t, archive.Close())
}

func TestPruneFreesAnAccountThatIsAtNATSsOwnLimit(t *testing.T) {
	t.Parallel()
	nats, conn := startNATS(t)
	const games = 20
	for number := range games {
		key := decider.Key{Kind: decider.Game, ID: fmt.Sprint("g", number)}
		var seq uint64
		for range 10 {
			seq = appendRecord(t, conn, key, make([]byte, 1000))
		}
		require.NoError(t, results.NewIndex(conn).Store(t.Context(), key, results.Stored{LastSeq: seq, Result: []byte("{}")}))
	}
	usage, err := conn.AccountUsage(t.Context())
	require.NoError(t, err)
	require.NoError(t, nats.GlobalAccount().UpdateJetStreamLimits(map[string]server.JetStreamAccountLimits{
		"": {MaxStore: usage.UsedBytes, MaxMemory: -1, MaxStreams: -1, MaxConsumers: -1, MaxAckPending: -1},
	}))
	write := func() error { return vault.NewBucket(conn, "people").Put(t.Context(), "ana", []byte("Ana"), 0) }
	require.Error(t, write())

	count, err := storage.Prune(t.Context(), conn, time.Now(), false)
	require.NoError(t, err)
	assert.Equal(t, games, count)
	assert.NoError(t, write())
}

func appendRecord(t testing.TB, conn *bus.Conn, key decider.Key, data []byte) uint64 {
	p := conn.Partition(conn.PartitionOf(key.ID))
	seq, err := p.Events.Append(t.Context(), fmt.Sprintf("evt.%d.%s.%s", p.Number, key.Kind, key.ID), data)
	require.NoError(t, err)
	return seq
}
