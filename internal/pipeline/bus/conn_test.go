package bus_test

import (
	"bytes"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/testkit/bustest"
)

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
