package gateway

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"hellapagos/internal/pipeline/telemetry"
	"hellapagos/internal/testkit/bustest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSlowMovesTurnNewcomersAndSpectatorsAwayButNotPlayers(t *testing.T) {
	ctx := t.Context()
	tel, err := telemetry.New(ctx, "test", io.Discard, slog.LevelError)
	require.NoError(t, err)
	g := New(bustest.New(t), Config{MaxConnections: 10}, tel)
	g.config.RateLimit = true
	g.Authenticate = func(context.Context, string) (Caller, error) { return Caller{ID: "player"}, nil }
	for path, newcomer := range map[string]bool{"/v1/move": false, "/v1/create": true} {
		route := Route{Name: path, Method: http.MethodPost, Path: path, Newcomer: newcomer}
		Handle(g, route, func(context.Context, Caller, *struct{}) (*struct{}, error) { return &struct{}{}, nil })
	}
	post := func(path, authorization string) *httptest.ResponseRecorder {
		request, reply := httptest.NewRequestWithContext(ctx, http.MethodPost, path, http.NoBody), httptest.NewRecorder()
		request.Header.Set("Authorization", authorization)
		g.ServeHTTP(reply, request)
		return reply
	}
	for range 100 {
		g.NoteMove("table", time.Millisecond)
		g.NoteMove("table", time.Millisecond)
		g.NoteMove("table", time.Second)
	}
	assert.Equal(t, http.StatusNoContent, post("/v1/create", "").Code, "a few slow tables are no overload")

	for range 200 {
		g.NoteMove("table", time.Second)
	}
	for _, refused := range []*httptest.ResponseRecorder{post("/v1/create", "Bearer token"), post("/v1/move", "")} {
		assert.Equal(t, http.StatusServiceUnavailable, refused.Code)
		assert.NotEmpty(t, refused.Header().Get("Retry-After"))
	}
	assert.Equal(t, http.StatusNoContent, post("/v1/move", "Bearer token").Code)
	assert.Eventually(t, func() bool { return post("/v1/create", "").Code == http.StatusNoContent }, time.Minute, 50*time.Millisecond)
}
