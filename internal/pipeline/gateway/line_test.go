package gateway

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/telemetry"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/bustest"
)

const testGame = "game"

func frameOf(version, padding int) *bus.Frame {
	return &bus.Frame{Version: version, Public: fmt.Appendf(nil, `{"version":%d,"padding":"%*s"}`, version, padding, "")}
}

// serveOneTable stores every command at version 2, and publishes no frame by itself.
func serveOneTable(t *testing.T) (ctx context.Context, g *Gateway, url string) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	conn := bustest.New(t)
	tel, err := telemetry.New(ctx, "test", io.Discard, slog.LevelError)
	require.NoError(t, err)
	stop, err := bus.Service{bus.FrameQuery.By(func(context.Context, bus.FrameQuestion) (*bus.Frame, error) {
		return frameOf(1, 0), nil
	})}.StartOwner(conn, conn.PartitionOf(testGame))
	require.NoError(t, err)
	t.Cleanup(stop)
	g = New(conn, Config{MaxConnections: 10}, tel)
	g.Recheck = func(context.Context, Caller) error { return nil }
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r = r.WithContext(context.WithValue(r.Context(), callerKey{}, Caller{ID: "player"}))
		if r.URL.Path == "/stream" {
			assert.NoError(t, g.ServeTableEvents(w, r, testGame))
			return
		}
		assert.NoError(t, g.ServeTableSocket(w, r, testGame, func(context.Context, Caller, string, protocol.Command) (int, error) { return 2, nil }))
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

func TestAPingEndsARevokedCallersLineButAnOutageDoesNot(t *testing.T) {
	_, g, _ := serveOneTable(t)
	for code, want := range map[protocol.Code]error{protocol.Unavailable: nil, protocol.Banned: errRevoked, protocol.Unauthenticated: errRevoked} {
		g.Recheck = func(context.Context, Caller) error { return protocol.Refuse(code, "no") }
		l, err := g.openLine(Caller{ID: "player"})
		require.NoError(t, err)
		l.ping()
		assert.Equal(t, want, context.Cause(l.ctx), code)
	}
}

func TestAReaderThatStallsHoldsUpNobodyAndThenGetsTheLatestView(t *testing.T) {
	const lastVersion, viewBytes = 100, 400 << 10
	ctx, g, url := serveOneTable(t)
	open := func() (*bufio.Reader, io.Closer) {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, url+"/stream", nil)
		require.NoError(t, err)
		reply, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		return bufio.NewReader(reply.Body), reply.Body
	}
	viewsUpTo := func(stream *bufio.Reader, version int) (views int) {
		for line := ""; line != fmt.Sprintf("id: %d\n", version); {
			var err error
			line, err = stream.ReadString('\n')
			require.NoError(t, err)
			if strings.HasPrefix(line, "id: ") {
				views++
			}
		}
		return views
	}
	stalled, stalledBody := open()
	keen, keenBody := open()
	for version := 2; version <= lastVersion; version++ {
		require.NoError(t, g.Bus.PublishFrame(testGame, frameOf(version, viewBytes)))
		viewsUpTo(keen, version)
	}
	assert.Less(t, viewsUpTo(stalled, lastVersion), lastVersion)

	_, _ = stalledBody.Close(), keenBody.Close()
	require.Eventually(t, func() bool {
		g.hub.mu.Lock()
		defer g.hub.mu.Unlock()
		return len(g.hub.tables) == 0
	}, time.Minute, time.Millisecond, "readers that leave are let go")
}
