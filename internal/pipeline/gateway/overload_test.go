package gateway

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestSlowMovesTurnNewcomersAndSpectatorsAwayButNotPlayers(t *testing.T) {
	ctx, g, _ := serveOneTable(t)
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
		g.NoteMove(time.Millisecond)
		g.NoteMove(time.Millisecond)
		g.NoteMove(time.Second)
	}
	assert.Equal(t, http.StatusNoContent, post("/v1/create", "").Code, "a few slow tables are no overload")

	for range 200 {
		g.NoteMove(time.Second)
	}
	for _, refused := range []*httptest.ResponseRecorder{post("/v1/create", "Bearer token"), post("/v1/move", "")} {
		assert.Equal(t, http.StatusServiceUnavailable, refused.Code)
		assert.NotEmpty(t, refused.Header().Get("Retry-After"))
	}
	assert.Equal(t, http.StatusNoContent, post("/v1/move", "Bearer token").Code)
	assert.Eventually(t, func() bool { return post("/v1/create", "").Code == http.StatusNoContent }, time.Minute, 50*time.Millisecond)
}
