// Package bustest gives a test a real bus of its own.
package bustest

import (
	"log/slog"
	"testing"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/embedded"
)

// Server starts an embedded server that lasts as long as the test.
func Server(t testing.TB) *embedded.Server {
	t.Helper()
	server, err := embedded.Start(t.TempDir(), embedded.Options{}, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	t.Cleanup(server.Close)
	return server
}

// Connect opens a connection, with every stream in place.
func Connect(t testing.TB, server *embedded.Server) *bus.Conn {
	t.Helper()
	conn, err := bus.Connect(bus.Options{InProcess: server})
	require.NoError(t, err)
	t.Cleanup(conn.Close)
	require.NoError(t, conn.Install(t.Context(), 1, events.Format))
	return conn
}

// New starts a server and connects to it.
func New(t testing.TB) *bus.Conn {
	t.Helper()
	return Connect(t, Server(t))
}
