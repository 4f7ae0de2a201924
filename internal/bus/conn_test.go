package bus_test

import (
	"bytes"
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/bus"
	"hellapagos/internal/bus/bustest"
	"hellapagos/internal/events"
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
