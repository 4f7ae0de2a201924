package tables_test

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

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/people/chat"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/pipeline/telemetry"
	"hellapagos/internal/play/frames"
	"hellapagos/internal/play/tables"
	"hellapagos/internal/testkit/bustest"
)

const testGame = "game"

func frameOf(version, padding int) *frames.Frame {
	return &frames.Frame{
		Version: version, Public: fmt.Appendf(nil, `{"version":%d,"padding":"%*s"}`, version, padding, ""),
		// This seats the readers, who have no ID, so that each frame is for them at once.
		Seats: []frames.Seat{{You: []byte("{}")}},
	}
}

// serveOneTable publishes no frame by itself.
func serveOneTable(t *testing.T) (ctx context.Context, g *gateway.Gateway, url string) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	conn := bustest.New(t)
	tel, err := telemetry.New(ctx, "test", io.Discard, slog.LevelError)
	require.NoError(t, err)
	stop, err := rpc.Service{frames.Current.By(func(context.Context, frames.Question) (*frames.Frame, error) {
		return frameOf(1, 0), nil
	})}.StartOwner(conn, conn.PartitionOf(testGame))
	require.NoError(t, err)
	t.Cleanup(stop)
	g = gateway.New(conn, gateway.Config{MaxConnections: 10}, tel)
	hub := frames.NewHub(g)
	go hub.Run(ctx)
	tables.Mount(g, hub, chat.Mount(g))
	server := httptest.NewServer(g)
	t.Cleanup(server.Close)
	return ctx, g, server.URL
}

func TestAReaderThatStallsHoldsUpNobodyAndThenGetsTheLatestView(t *testing.T) {
	const lastVersion, viewBytes = 100, 400 << 10
	ctx, g, url := serveOneTable(t)
	open := func() (*bufio.Reader, io.Closer) {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, url+"/v1/games/"+testGame+"/stream", nil)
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
		require.NoError(t, frames.Publish(g.Bus, testGame, frameOf(version, viewBytes)))
		viewsUpTo(keen, version)
	}
	assert.Less(t, viewsUpTo(stalled, lastVersion), lastVersion)

	_, _ = stalledBody.Close(), keenBody.Close()
	require.Eventually(t, func() bool {
		return testutil.ToFloat64(g.Telemetry.Connections.WithLabelValues("sse")) == 0
	}, time.Minute, time.Millisecond, "readers that leave are let go")
}
