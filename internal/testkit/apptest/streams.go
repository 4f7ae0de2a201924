package apptest

import (
	"bufio"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
)

// Event is one server-sent event.
type Event struct {
	Name, ID, Data string
}

// Events is an open event stream.
type Events struct {
	t      testing.TB
	lines  *bufio.Reader
	Header http.Header
}

// Stream opens an event stream, which lasts until the test ends or Patience runs out.
func (c *Client) Stream(path string, headers ...string) *Events {
	t := c.site.T
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	t.Cleanup(cancel)
	reply, err := http.DefaultClient.Do(c.Request(http.MethodGet, path, nil, headers...).WithContext(ctx))
	require.NoError(t, err)
	t.Cleanup(func() { _ = reply.Body.Close() })
	require.Equal(t, http.StatusOK, reply.StatusCode)
	return &Events{t, bufio.NewReader(reply.Body), reply.Header}
}

// Read gives the next event of any name.
func (e *Events) Read() (event Event, _ error) {
	for {
		line, err := e.lines.ReadString('\n')
		field, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": ")
		switch {
		case err != nil || line == "\n":
			return event, err
		case field == "event":
			event.Name = value
		case field == "id":
			event.ID = value
		case field == "data":
			event.Data = value
		}
	}
}

// Next skips to the next event of a name, and decodes it into value unless that is nil.
func (e *Events) Next(name string, value any) Event {
	e.t.Helper()
	for {
		event, err := e.Read()
		require.NoError(e.t, err, "waiting for a %s event", name)
		if event.Name == name {
			if value != nil {
				require.NoError(e.t, json.Unmarshal([]byte(event.Data), value))
			}
			return event
		}
	}
}

// Frame is any frame that a socket gives.
type Frame struct {
	Detail  string
	Type    string
	ID      string
	Version int
	Code    protocol.Code
	View    protocol.View
	Message protocol.Message
	// Topic and Data are for /v1/socket.
	Topic string
	Data  json.RawMessage
}

// Socket is an open WebSocket.
type Socket struct {
	t    testing.TB
	Conn *websocket.Conn
}

// Socket connects to a table as a browser does.
func (c *Client) Socket(game string) *Socket { return c.dial("/v1/games/" + game + "/socket") }

// Follow opens a page's one socket, and subscribes to the topics.
func (c *Client) Follow(topics ...string) *Socket {
	socket := c.dial("/v1/socket")
	for _, topic := range topics {
		socket.Send(Object{"type": "subscribe", "topic": topic})
	}
	return socket
}

func (c *Client) dial(path string) *Socket {
	t := c.site.T
	t.Helper()
	offers := []string{"hellapagos.v1"}
	if c.Token != "" {
		offers = append(offers, "bearer."+c.Token)
	}
	conn, _, err := websocket.Dial(t.Context(), c.site.URL+path, &websocket.DialOptions{Subprotocols: offers}) //nolint:bodyclose // Dial closes it
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.CloseNow() })
	return &Socket{t, conn}
}

// Send writes a string as it is, and anything else as JSON.
func (s *Socket) Send(command any) {
	s.t.Helper()
	data, err := json.Marshal(command)
	if text, raw := command.(string); raw {
		data = []byte(text)
	}
	require.NoError(s.t, err)
	require.NoError(s.t, s.Conn.Write(s.t.Context(), websocket.MessageText, data))
}

// Read gives the next frame of any type.
func (s *Socket) Read() (frame Frame, _ error) {
	ctx, cancel := context.WithTimeout(s.t.Context(), Patience)
	defer cancel()
	_, data, err := s.Conn.Read(ctx)
	if err == nil {
		err = json.Unmarshal(data, &frame)
	}
	return frame, err
}

// Next skips to the next frame of one of the types.
func (s *Socket) Next(types ...string) Frame {
	s.t.Helper()
	return s.skipTo("a frame of "+strings.Join(types, " or "), func(frame Frame) bool { return slices.Contains(types, frame.Type) })
}

// NextData skips to the next frame of a type whose data passes.
func NextData[Data any](s *Socket, kind string, passes func(Data) bool) (found Data) {
	s.t.Helper()
	s.skipTo("a frame of "+kind+" that passes", func(frame Frame) bool {
		if frame.Type != kind {
			return false
		}
		var data Data
		require.NoError(s.t, json.Unmarshal(frame.Data, &data))
		found = data
		return passes(data)
	})
	return found
}

func (s *Socket) skipTo(what string, wanted func(Frame) bool) Frame {
	s.t.Helper()
	// Pings keep Read from ever giving up.
	deadline := time.Now().Add(Patience)
	for {
		frame, err := s.Read()
		require.NoError(s.t, err, "waiting for %s", what)
		if wanted(frame) {
			return frame
		}
		require.True(s.t, time.Now().Before(deadline), "gave up waiting for %s. The last was %s: %s", what, frame.Type, frame.Data)
	}
}
