//go:build system

package proxy_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/testkit/apptest"
	"hellapagos/test/nginx"
)

func TestTheManualsCacheSharesAChannelAndLetsAnErasureThrough(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	origin, err := url.Parse(server.URL)
	require.NoError(t, err)
	var reached atomic.Int64
	counter := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		reached.Add(1)
		r.SetURL(origin)
	}})
	defer counter.Close()
	viewer := startProxy(t, func(address string) (string, error) { return nginx.ManualsCache("../..", address, counter.URL) }).Spectator()
	cup, sara := server.SignUp("Host").Host(apptest.Swiss(1, 3)), server.SignUp("Sara")
	cup.As(sara).Send("join").OK()
	channel := "/v1/tournaments/" + cup.ID + "/channel"

	began := time.Now()
	for range 200 {
		reply := viewer.Get(channel).OK()
		require.Contains(t, string(reply.Body), "Sara")
		require.Equal(t, "*", reply.Header.Get("Access-Control-Allow-Origin"))
	}
	assert.LessOrEqual(t, reached.Load(), 1+int64(time.Since(began)/time.Second))

	sara.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	apptest.Until(t, "the name has left the cache", func() bool { return !strings.Contains(string(viewer.Get(channel).OK().Body), "Sara") })
	viewer.Get("/v1/tournaments/" + cup.ID).Expect(http.StatusNotFound)
}
