// Package hooktest is a receiver of webhooks, on loopback. It verifies them as Standard Webhooks says, with
// the standard library alone, and so shares no code with the sender.
package hooktest

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Hang is the status of a receiver that never answers.
const Hang = -1

// Receiver keeps the deliveries that it has accepted.
type Receiver struct {
	URL string
	t   testing.TB

	mu       sync.Mutex
	status   int
	attempts int
	accepted []delivery
}

type delivery struct {
	header http.Header
	body   []byte
}

// Start listens until the test ends.
func Start(t testing.TB) *Receiver {
	r := &Receiver{t: t, status: http.StatusNoContent}
	server := httptest.NewServer(http.HandlerFunc(r.receive))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	r.URL = server.URL + "/hooks/a-secret-path"
	return r
}

// Answer sets the status of the deliveries to come.
func (r *Receiver) Answer(status int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.status = status
}

// Attempts counts the requests so far.
func (r *Receiver) Attempts() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.attempts
}

func (r *Receiver) receive(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	r.mu.Lock()
	status := r.status
	r.attempts++
	if err == nil && status/100 == 2 {
		r.accepted = append(r.accepted, delivery{request.Header, body})
	}
	r.mu.Unlock()
	if status == Hang {
		<-request.Context().Done()
		return
	}
	w.WriteHeader(status)
}

// Bodies verifies the accepted deliveries, and gives their bodies in order. Like any receiver, it drops one whose ID it has seen.
func (r *Receiver) Bodies(secret string) (bodies []string) {
	r.t.Helper()
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
	require.NoError(r.t, err)
	r.mu.Lock()
	accepted := slices.Clone(r.accepted)
	r.mu.Unlock()
	seen := map[string]bool{}
	for _, one := range accepted {
		id, timestamp := one.header.Get("Webhook-Id"), one.header.Get("Webhook-Timestamp")
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(id + "." + timestamp + "." + string(one.body)))
		require.Equal(r.t, "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)), one.header.Get("Webhook-Signature"))
		seconds, _ := strconv.ParseInt(timestamp, 10, 64)
		require.WithinDuration(r.t, time.Now(), time.Unix(seconds, 0), 5*time.Minute)
		if !seen[id] {
			seen[id], bodies = true, append(bodies, string(one.body))
		}
	}
	return bodies
}
