// Package apptest runs the real service for a test, and uses it as a client does.
package apptest

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/app"
	"hellapagos/internal/app/gatewayrole"
	"hellapagos/internal/app/projectorrole"
	"hellapagos/internal/app/standalone"
	"hellapagos/internal/people/moderation"
	"hellapagos/internal/people/sanction"
)

// Patience is how long a test waits for something that should happen.
const Patience = 60 * time.Second

// Server is hellapagos serve, inside the test's process, with no rate limits.
type Server struct {
	*app.Process
	// Site is a spectator with no token.
	*Site
	// Flags may be changed before a Restart.
	Flags standalone.Serve
	Logs  *Logs
	// start makes the process. It is Flags.Start, unless the test puts the roles together itself.
	start func(context.Context, io.Writer) (*app.Process, error)
}

// Start runs a server until the test ends. Each of configure may change its flags first.
func Start(t testing.TB, configure ...func(*standalone.Serve)) *Server {
	t.Helper()
	s := newServer(t)
	for _, change := range configure {
		change(&s.Flags)
	}
	s.Restart()
	return s
}

func newServer(t testing.TB) *Server {
	s := &Server{Site: &Site{T: t}, Logs: &Logs{}, Flags: standalone.Serve{
		Data: DataFolder(t), Sync: "interval",
		ArchiveFlags: projectorrole.ArchiveFlags{ArchiveAfter: 24 * time.Hour},
		HTTPFlags:    gatewayrole.HTTPFlags{Listen: "127.0.0.1:0", MaxConnections: 50_000},
		OpsFlags:     app.OpsFlags{OpsListen: "127.0.0.1:0", LogLevel: slog.LevelInfo},
	}}
	s.start = s.Flags.Start
	t.Cleanup(func() {
		if s.Process != nil {
			require.NoError(t, s.Stop())
		}
		if t.Failed() {
			t.Log("the server's log:\n" + s.Logs.String())
		}
	})
	return s
}

// Restart stops the server if it runs, and starts it on the same data. Its players follow it to its new port.
func (s *Server) Restart() {
	s.T.Helper()
	if s.Process != nil {
		require.NoError(s.T, s.Stop())
	}
	var err error
	s.Process, err = s.start(s.T.Context(), s.Logs)
	require.NoError(s.T, err)
	s.URL = "http://" + s.Address
}

// DataFolder is a temporary folder whose path is short enough for the operator's socket.
func DataFolder(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "hellapagos")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// Logs keeps what a server writes.
type Logs struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (l *Logs) Write(data []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.buffer.Write(data)
}

func (l *Logs) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.buffer.String()
}

// Until waits for a condition, which runs on the test's own goroutine.
func Until(t testing.TB, what string, holds func() bool) {
	t.Helper()
	pollUntil(t, what, 10*time.Millisecond, Patience, holds)
}

func pollUntil(t testing.TB, what string, interval, patience time.Duration, holds func() bool) {
	t.Helper()
	poll := time.NewTicker(interval)
	defer poll.Stop()
	for deadline := time.Now().Add(patience); !holds(); <-poll.C {
		require.True(t, time.Now().Before(deadline), "gave up waiting until %s", what)
	}
}

// Moderate acts on a player as the operator does.
func (s *Server) Moderate(action sanction.Action, player *Client) {
	s.T.Helper()
	require.NoError(s.T, s.Reports.Act(s.T.Context(), "", moderation.Action{Type: action, Player: player.ID}))
}
