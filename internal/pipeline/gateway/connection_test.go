package gateway

import (
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/telemetry"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/bustest"
)

// silentTable stores every command at version 2, and never shows more than version 1.
type silentTable struct{}

func (silentTable) Deliver(events Events) error { return events.Send("view", "1", []byte("{}")) }
func (silentTable) Delivered() int              { return 1 }
func (silentTable) Close()                      {}

func (silentTable) Command(_ context.Context, body []byte) (string, int, error) {
	var command protocol.Command
	err := json.Unmarshal(body, &command)
	return command.ID, 2, err
}

func serveOneTable(t *testing.T) (ctx context.Context, g *Gateway, url string) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	tel, err := telemetry.New(ctx, "test", io.Discard, slog.LevelError)
	require.NoError(t, err)
	g = New(bustest.New(t), Config{MaxConnections: 10}, tel)
	open := func(context.Context, Caller, string, func()) (Feed, error) { return silentTable{}, nil }
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.NoError(t, g.ServeSocket(w, r, open, "", map[string]string{"view": "view"}))
	}))
	t.Cleanup(server.Close)
	return ctx, g, server.URL
}

func TestAnAckComesThoughItsViewNeverDoes(t *testing.T) {
	ctx, _, url := serveOneTable(t)
	conn, _, err := websocket.Dial(ctx, url, nil) //nolint:bodyclose // Dial closes it
	require.NoError(t, err)
	defer func() { _ = conn.CloseNow() }()
	next := func() string {
		// A ping would take the ack along too.
		ctx, cancel := context.WithTimeout(ctx, pingInterval*2/3)
		defer cancel()
		_, frame, err := conn.Read(ctx)
		require.NoError(t, err)
		return string(frame)
	}
	require.Contains(t, next(), `"type":"view"`)
	for _, id := range []string{"a", "b"} {
		require.NoError(t, conn.Write(ctx, websocket.MessageText, []byte(`{"type":"start","id":"`+id+`"}`)))
		assert.JSONEq(t, `{"type":"ack","id":"`+id+`","version":2}`, next())
	}
}

func TestAPingEndsARevokedCallersConnectionButAnOutageDoesNot(t *testing.T) {
	_, g, _ := serveOneTable(t)
	for code, want := range map[protocol.Code]error{protocol.Unavailable: nil, protocol.Banned: errRevoked, protocol.Unauthenticated: errRevoked} {
		g.Recheck = func(context.Context, Caller) error { return protocol.Refuse(code, "no") }
		c, err := g.openConnection(Caller{ID: "player"})
		require.NoError(t, err)
		c.ping()
		assert.Equal(t, want, context.Cause(c.ctx), code)
	}
}
