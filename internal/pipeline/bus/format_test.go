package bus_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/testkit/bustest"
)

func TestDataIsMigratedOnlyOnceNoOlderProcessRemains(t *testing.T) {
	t.Parallel()
	const older, newer = events.Format, events.Format + 1
	server := bustest.Server(t)
	release := func(format int) (*bus.Conn, error) {
		conn, err := bus.Connect(bus.Options{InProcess: server, Name: "projector"})
		require.NoError(t, err)
		t.Cleanup(conn.Close)
		return conn, conn.Install(t.Context(), 1, format)
	}
	oldProjector, err := release(older)
	require.NoError(t, err)
	conn, err := release(newer)
	require.NoError(t, err)
	waits := func(why string) {
		ctx, cancel := context.WithTimeout(t.Context(), 2500*time.Millisecond)
		defer cancel()
		require.ErrorIs(t, conn.AwaitOlderGone(ctx, newer), context.DeadlineExceeded, why)
	}
	waits("an old projector runs")
	oldProjector.Close()

	oldGateway, err := bus.Connect(bus.Options{InProcess: server})
	require.NoError(t, err)
	go func() {
		for oldGateway.Connected() && bus.Pause(t.Context(), bus.BeatInterval/10) {
			oldGateway.BeatGateway()
		}
	}()
	waits("an old gateway runs")
	oldGateway.Close()
	require.NoError(t, conn.AwaitOlderGone(t.Context(), newer))

	cutShort := errors.New("cut short")
	require.ErrorIs(t, conn.Migrate(t.Context(), newer, func(context.Context) error { return cutShort }), cutShort)
	migrations := 0
	for range 2 {
		require.NoError(t, conn.Migrate(t.Context(), newer, func(context.Context) error { migrations++; return nil }))
	}
	assert.Equal(t, 1, migrations)
	_, err = release(older)
	require.ErrorContains(t, err, "run a newer release")
}
