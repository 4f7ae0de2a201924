package bus_test

import (
	"bytes"
	"context"
	"log/slog"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/testkit/bustest"
)

func TestAClosingConnectionAnswersTheQueriesInHand(t *testing.T) {
	t.Parallel()
	server := bustest.Server(t)
	asker, answerer := bustest.Connect(t, server), bustest.Connect(t, server)
	query := bus.Query[int, int]{Name: "echo"}
	_, err := query.Serve(answerer, func(_ context.Context, number int) (int, error) {
		go answerer.Close()
		time.Sleep(50 * time.Millisecond)
		return number, nil
	})
	require.NoError(t, err)
	answer, err := query.Ask(t.Context(), asker, 7)
	require.NoError(t, err)
	assert.Equal(t, 7, answer)
}

func TestOnlyARepeatableQueryIsAskedAgain(t *testing.T) {
	t.Parallel()
	conn := bustest.New(t)
	// The first asking of each query is held until it is released.
	serve := func(query bus.Query[int, int32], release <-chan struct{}) *atomic.Int32 {
		var asked atomic.Int32
		_, err := query.Serve(conn, func(context.Context, int) (int32, error) {
			asking := asked.Add(1)
			if asking == 1 {
				<-release
			}
			return asking, nil
		})
		require.NoError(t, err)
		return &asked
	}
	read, write := bus.Query[int, int32]{Name: "read", Repeatable: true}, bus.Query[int, int32]{Name: "write"}
	readAnswered := make(chan struct{})
	serve(read, t.Context().Done())
	writes := serve(write, readAnswered)
	go func() {
		defer close(readAnswered)
		assert.Eventually(t, func() bool { return writes.Load() > 0 }, time.Minute, time.Millisecond)
		asking, err := read.Ask(t.Context(), conn, 0)
		assert.NoError(t, err)
		assert.EqualValues(t, 2, asking)
	}()

	asking, err := write.Ask(t.Context(), conn, 0)
	<-readAnswered
	require.NoError(t, err)
	assert.EqualValues(t, 1, asking)
	assert.EqualValues(t, 1, writes.Load(), "the write waited for longer than the read")
}

func TestAskingForMoreReplicasThanThereAreIsNotSilent(t *testing.T) {
	t.Parallel()
	server := bustest.Server(t)
	bustest.Connect(t, server)
	var log bytes.Buffer
	conn, err := bus.Connect(bus.Options{InProcess: server, Log: slog.New(slog.NewTextHandler(&log, nil))})
	require.NoError(t, err)
	t.Cleanup(conn.Close)
	require.NoError(t, conn.Install(t.Context(), 3, events.Format))
	assert.Contains(t, log.String(), "replicas=1 asked=3")
}
