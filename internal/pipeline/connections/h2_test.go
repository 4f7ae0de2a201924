package connections

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnEventStreamRunsOverHTTP2AndIsToldToReconnect(t *testing.T) {
	all := newTestSet()
	open := func(context.Context, func()) (Feed, error) { return silentTable{}, nil }
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.NoError(t, all.ServeEvents(w, r, player{}, open))
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, http.NoBody)
	require.NoError(t, err)
	reply, err := server.Client().Do(request)
	require.NoError(t, err)
	defer reply.Body.Close()
	require.Equal(t, 2, reply.ProtoMajor)

	stream := bufio.NewReader(reply.Body)
	first, err := stream.ReadString('\n')
	require.NoError(t, err)
	assert.Equal(t, "event: view\n", first)
	all.Drain()
	rest, err := io.ReadAll(stream)
	require.NoError(t, err)
	assert.Equal(t, "id: 1\ndata: {}\n\nevent: reconnect\ndata: {}\n\n", string(rest))
}
