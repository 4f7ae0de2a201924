package apptest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
)

// Object is a JSON object.
type Object = map[string]any

// Site is a gateway at a URL, in this process or another.
type Site struct {
	T   testing.TB
	URL string
}

// Client is a player, or a spectator if it has no token.
type Client struct {
	site  *Site
	ID    string `json:"id"`
	Name  string `json:"name"`
	Token string `json:"token"`
}

// Response is a reply that has been read.
type Response struct {
	t      testing.TB
	Status int
	Header http.Header
	Body   []byte
}

// Spectator is a client with no token.
func (s *Site) Spectator() *Client { return &Client{site: s} }

// SignUp makes a guest.
func (s *Site) SignUp(name string) *Client {
	s.T.Helper()
	client := s.Spectator()
	client.Post("/v1/players", Object{"name": name}).Expect(http.StatusCreated).Into(client)
	return client
}

// At is the same player at another gateway.
func (c *Client) At(site *Site) *Client { return &Client{site, c.ID, c.Name, c.Token} }

// Request builds a request. A body that is a string or bytes goes as it is, and any other as JSON.
// headers are pairs of name and value.
func (c *Client) Request(method, path string, body any, headers ...string) *http.Request {
	var data []byte
	switch body := body.(type) {
	case nil:
	case string:
		data = []byte(body)
	case []byte:
		data = body
	default:
		var err error
		data, err = json.Marshal(body)
		assert.NoError(c.site.T, err)
	}
	request, err := http.NewRequestWithContext(c.site.T.Context(), method, c.site.URL+path, bytes.NewReader(data))
	assert.NoError(c.site.T, err)
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	return request
}

// Do sends a Request, from any goroutine. If no reply comes, the status is 0 and the body says why.
func (c *Client) Do(method, path string, body any, headers ...string) Response {
	reply, err := http.DefaultClient.Do(c.Request(method, path, body, headers...))
	if err != nil {
		return Response{t: c.site.T, Body: []byte(err.Error())}
	}
	defer reply.Body.Close()
	data, err := io.ReadAll(reply.Body)
	if err != nil {
		return Response{t: c.site.T, Body: []byte(err.Error())}
	}
	return Response{c.site.T, reply.StatusCode, reply.Header, data}
}

// Get is a Do.
func (c *Client) Get(path string) Response { return c.Do(http.MethodGet, path, nil) }

// Post is a Do.
func (c *Client) Post(path string, body any) Response { return c.Do(http.MethodPost, path, body) }

// Expect fails the test on any other status.
func (r Response) Expect(status int) Response {
	r.t.Helper()
	require.Equal(r.t, status, r.Status, "%s", r.Body)
	return r
}

// OK expects 200.
func (r Response) OK() Response {
	r.t.Helper()
	return r.Expect(http.StatusOK)
}

// Into decodes the body.
func (r Response) Into(value any) {
	r.t.Helper()
	require.NoError(r.t, json.Unmarshal(r.Body, value), "%s", r.Body)
}

// Code is an error's code, or "" for a success.
func (r Response) Code() protocol.Code {
	if r.Status/100 == 2 {
		return ""
	}
	var problem protocol.Refusal
	if json.Unmarshal(r.Body, &problem) != nil {
		return protocol.Unavailable
	}
	return problem.Code
}

// Refused expects an error with the status and the code.
func (r Response) Refused(status int, code protocol.Code) {
	r.t.Helper()
	r.Expect(status)
	require.Equal(r.t, "application/problem+json", r.Header.Get("Content-Type"))
	require.Equal(r.t, code, r.Code(), "%s", r.Body)
}

// Version is that of an accepted command.
func (r Response) Version() int {
	r.t.Helper()
	var stored struct{ Version int }
	r.OK().Into(&stored)
	return stored.Version
}

// Key makes a key with the scopes, and gives the client that holds it, and its ID.
func (c *Client) Key(scopes ...protocol.Scope) (holder *Client, id string) {
	c.site.T.Helper()
	var key struct{ ID, Token string }
	c.Post("/v1/me/keys", Object{"name": "My program", "scopes": scopes}).Expect(http.StatusCreated).Into(&key)
	return &Client{c.site, c.ID, c.Name, key.Token}, key.ID
}
