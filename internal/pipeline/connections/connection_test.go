package connections

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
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

// player is a Reader who may do anything, until their token is refused.
type player struct{ refusal error }

func (player) Holder() (string, bool)          { return "player", true }
func (player) AllowFrame() error               { return nil }
func (player) AllowCommand() error             { return nil }
func (p player) Recheck(context.Context) error { return p.refusal }

func (player) OpenTopic(context.Context, string, func()) (Feed, error) { return nil, ErrNoTopic }

func newTestSet() *Set {
	open := prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: "open"}, []string{"transport"})
	return NewSet(Config{Max: fewConnections + 10, Open: open, OnTick: func(wait time.Duration) time.Duration { return wait }, AwaitTick: func() {}})
}

func dialOneTable(t *testing.T, table Feed) (context.Context, *websocket.Conn) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	all := newTestSet()
	all.count = fewConnections // As in a crowd, whose commands go to workers.
	open := func(context.Context, func()) (Feed, error) { return table, nil }
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.NoError(t, all.ServeSocket(w, r, player{}, open, map[string]string{"view": "view"}))
	}))
	t.Cleanup(server.Close)
	conn, _, err := websocket.Dial(ctx, server.URL, nil) //nolint:bodyclose // Dial closes it
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.CloseNow() })
	return ctx, conn
}

func TestAnAckComesThoughItsViewNeverDoes(t *testing.T) {
	ctx, conn := dialOneTable(t, silentTable{})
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

// stuckTable has news while it carries out a command, and never finishes that.
type stuckTable struct {
	silentTable
	notify func()
}

func (table *stuckTable) Command(ctx context.Context, _ []byte) (string, int, error) {
	table.notify()
	<-ctx.Done()
	return "", 0, ctx.Err()
}

func TestAViewComesThoughTheAckThatItWaitsForDoesNot(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), pingInterval*2/3)
	defer cancel()
	all := newTestSet()
	defer all.SendAway()
	open := func(_ context.Context, notify func()) (Feed, error) { return &stuckTable{notify: notify}, nil }
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.NoError(t, all.ServeSocket(w, r, player{}, open, map[string]string{"view": "view"}))
	}))
	defer server.Close()
	conn, _, err := websocket.Dial(ctx, server.URL, nil) //nolint:bodyclose // Dial closes it
	require.NoError(t, err)
	defer func() { _ = conn.CloseNow() }()
	for range 2 {
		_, frame, err := conn.Read(ctx)
		require.NoError(t, err)
		assert.Contains(t, string(frame), `"type":"view"`)
		require.NoError(t, conn.Write(ctx, websocket.MessageText, []byte(`{"type":"start"}`)))
	}
}

// longViews sends one message of each length.
type longViews []int

const emptyView = `{"type":"view","view":""}`

func (longViews) Close() {}

func (lengths longViews) Deliver(events Events) (err error) {
	for _, length := range lengths {
		err = errors.Join(err, events.Send("view", "", []byte(`"`+strings.Repeat("x", length-len(emptyView))+`"`)))
	}
	return err
}

func TestAMessageOfAnyLengthArrivesWhole(t *testing.T) {
	lengths := longViews{len(emptyView), 125, 126, 127, 65_535, 65_536, 300_000}
	ctx, conn := dialOneTable(t, lengths)
	conn.SetReadLimit(-1)
	for _, length := range lengths {
		kind, message, err := conn.Read(ctx)
		require.NoError(t, err)
		assert.Equal(t, websocket.MessageText, kind)
		assert.Len(t, message, length)
		assert.True(t, json.Valid(message))
	}
}

func TestAPingEndsARevokedCallersConnectionButAnOutageDoesNot(t *testing.T) {
	for code, want := range map[protocol.Code]error{protocol.Unavailable: nil, protocol.Banned: errRevoked, protocol.Unauthenticated: errRevoked} {
		c, err := newTestSet().open(player{protocol.Refuse(code, "no")})
		require.NoError(t, err)
		c.ping()
		assert.Equal(t, want, context.Cause(c.ctx), code)
	}
}
