package bus_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/embedded"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/bustest"
)

var quiet = slog.New(slog.DiscardHandler)

func TestALongReadGivesEveryMessageOnceInOrder(t *testing.T) {
	t.Parallel()
	ctx, chat := t.Context(), bustest.New(t).Chat()
	var want, got []string
	for i := range 1400 {
		_, err := chat.Append(ctx, "chat."+strconv.Itoa(i%2), []byte(strconv.Itoa(i)))
		require.NoError(t, err)
		if i%2 == 0 {
			want = append(want, strconv.Itoa(i))
		}
	}
	require.NoError(t, chat.Read(ctx, "chat.0", 0, func(message bus.Message) error {
		got = append(got, string(message.Data))
		return nil
	}))
	assert.Equal(t, want, got)
	require.NoError(t, chat.Scan(ctx, "chat.none", 0, func(bus.Message) error { return errors.New("unexpected") }))
}

func TestSnapshotsOfAnySizeReplaceEachOther(t *testing.T) {
	t.Parallel()
	ctx, conn := t.Context(), bustest.New(t)
	large := make([]byte, 3<<20)
	_, _ = rand.Read(large)
	for _, data := range [][]byte{large, []byte("small")} {
		require.NoError(t, conn.SaveSnapshot(ctx, "test", data))
		got, err := conn.LoadSnapshot(ctx, "test")
		require.NoError(t, err)
		assert.True(t, bytes.Equal(data, got))
	}
	extent, err := conn.Stream("SNAPSHOTS").Extent(ctx)
	require.NoError(t, err)
	assert.EqualValues(t, 2, extent.Messages)
	require.NoError(t, conn.DropSnapshots(ctx))
	_, err = conn.LoadSnapshot(ctx, "test")
	require.ErrorIs(t, err, bus.ErrNotFound)
}

func TestQueriesCarryRefusalsAndHideOtherErrors(t *testing.T) {
	t.Parallel()
	ctx, conn := t.Context(), bustest.New(t)
	query := rpc.Read[string, int]{Name: "length"}
	stop, err := rpc.Service{query.By(func(_ context.Context, text string) (int, error) {
		switch text {
		case "refuse":
			return 0, protocol.Refuse(protocol.NotHost, "no")
		case "panic":
			panic("a secret")
		}
		return len(text), nil
	})}.Start(conn)
	require.NoError(t, err)
	defer stop()
	length, err := query.Ask(ctx, conn, "four")
	require.NoError(t, err)
	assert.Equal(t, 4, length)
	_, err = query.Ask(ctx, conn, "refuse")
	assert.Equal(t, protocol.NotHost, protocol.CodeOf(err))
	_, err = query.Ask(ctx, conn, "panic")
	assert.Equal(t, protocol.Unavailable, protocol.CodeOf(err))
	assert.NotContains(t, err.Error(), "secret")
}

func TestDataFromANewerFormatIsRefused(t *testing.T) {
	t.Parallel()
	conn, err := bus.Connect(bus.Options{InProcess: bustest.Server(t)})
	require.NoError(t, err)
	defer conn.Close()
	require.NoError(t, conn.Install(t.Context(), 1, 7))
	require.ErrorContains(t, conn.Install(t.Context(), 1, 6), "format 7")
}

func TestADataFolderHasOneServerAndADoorForOperators(t *testing.T) {
	t.Parallel()
	dir, err := os.MkdirTemp("", "bus") //nolint:usetesting // a socket's path must be short
	require.NoError(t, err)
	defer func() { _ = os.RemoveAll(dir) }()
	server, err := embedded.Start(dir, embedded.Options{}, quiet)
	require.NoError(t, err)
	defer server.Close()
	_, err = embedded.Start(dir, embedded.Options{}, quiet)
	require.ErrorIs(t, err, embedded.ErrDataInUse)
	_, err = embedded.Start(filepath.Join(dir, "lock", "below"), embedded.Options{}, quiet)
	require.ErrorContains(t, err, "not writable")

	operator, err := bus.Connect(bus.Options{InProcess: embedded.DataFolder(dir)})
	require.NoError(t, err)
	defer operator.Close()
	require.NoError(t, operator.Install(t.Context(), 1, 1))
}

func TestAnIDsPartitionNeverChanges(t *testing.T) {
	t.Parallel()
	conn := bustest.New(t)
	// FNV-1a of "a" is 0xe40c292c, and of "foobar" 0xbf9cf968.
	assert.Equal(t, 0xc, conn.PartitionOf("a"))
	assert.Equal(t, 0x8, conn.PartitionOf("foobar"))
}
