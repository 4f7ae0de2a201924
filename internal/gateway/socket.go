package gateway

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"

	"hellapagos/internal/bus"
	"hellapagos/internal/protocol"
)

const (
	subprotocol = "hellapagos.v1"
	// maxSkippedBytes is the largest frame that is refused with an error. A larger one closes the socket.
	maxSkippedBytes = 16 * MaxBodyBytes
	closeTimeout    = 250 * time.Millisecond
)

// CommandFunc carries out a signed-in caller's command, and gives the version at which it was stored.
type CommandFunc func(ctx context.Context, caller Caller, game string, command protocol.Command) (int, error)

// socket is one WebSocket at one table. One goroutine reads commands, and one writes views.
type socket struct {
	gateway *Gateway
	conn    *websocket.Conn
	stream  *stream
	viewer  *viewer
	command CommandFunc
}

// ServeTableSocket answers with a WebSocket that takes commands, and gives a table's views and chat.
func (g *Gateway) ServeTableSocket(w http.ResponseWriter, r *http.Request, game string, command CommandFunc) error {
	if !strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		return protocol.Refuse(protocol.Malformed, "this route is a WebSocket")
	}
	if !g.allowsOrigin(r) {
		return protocol.Refuse(protocol.Forbidden, "this origin is not allowed")
	}
	s := &socket{gateway: g, command: command}
	var err error
	// The socket outlives the request, so that the HTTP server's goroutine and buffers are let go.
	if s.stream, err = g.streams.open(context.Background(), CallerOf(r.Context())); err != nil {
		return err
	}
	if s.viewer, err = g.hub.watch(r.Context(), game, s.stream.caller.ID); err != nil {
		g.streams.close(s.stream)
		return err
	}
	// Accept's own check of the origin is skipped, as ours is above.
	if s.conn, err = websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{subprotocol}, InsecureSkipVerify: true}); err != nil {
		s.release()
		return nil //nolint:nilerr // Accept has answered
	}
	s.conn.SetReadLimit(maxSkippedBytes)
	go s.run()
	return nil
}

func (s *socket) release() {
	s.gateway.hub.remove(s.viewer)
	s.gateway.streams.close(s.stream)
}

func (s *socket) run() {
	defer s.release()
	open := s.gateway.Telemetry.Connections.WithLabelValues("websocket")
	open.Inc()
	defer open.Dec()
	// The current view goes out before any command is read.
	err := s.deliver()
	if err == nil {
		go func() { s.stream.end(s.readCommands()) }()
		err = s.gateway.pump(s.stream, s.viewer.wake, s.deliver, func() error { return s.write([]byte(`{"type":"ping"}`)) })
	}
	switch {
	case errors.Is(err, errDraining):
		s.close(websocket.StatusServiceRestart, "reconnect")
	case errors.Is(err, errRevoked):
		s.close(websocket.StatusPolicyViolation, string(protocol.Unauthenticated))
	default:
		_ = s.conn.CloseNow()
	}
}

// close leaves a peer that does not answer, such as a sleeping phone, to time out by itself.
// Waiting for it would add five seconds to every restart.
func (s *socket) close(status websocket.StatusCode, reason string) {
	ctx, closed := context.WithTimeout(context.Background(), closeTimeout)
	go func() {
		defer closed()
		_ = s.conn.Close(status, reason)
	}()
	<-ctx.Done()
}

func (s *socket) deliver() error {
	borrowed, _ := buffers.Get().(*[]byte)
	defer buffers.Put(borrowed)
	return s.viewer.deliver(func(frame *bus.Frame) error {
		*borrowed = append(frame.AppendView(append((*borrowed)[:0], `{"type":"view","view":`...), s.viewer.player), '}')
		return s.write(*borrowed)
	}, func(message []byte) error {
		*borrowed = append(append(append((*borrowed)[:0], `{"type":"chat","message":`...), message...), '}')
		return s.write(*borrowed)
	})
}

func (s *socket) write(frame []byte) error {
	ctx, cancel := context.WithTimeout(context.Background(), writeTimeout)
	defer cancel()
	return s.conn.Write(ctx, websocket.MessageText, frame)
}

type socketAnswer struct {
	Type       string        `json:"type"`
	ID         string        `json:"id"`
	Version    int           `json:"version,omitempty"`
	Code       protocol.Code `json:"code,omitempty"`
	Detail     string        `json:"detail,omitempty"`
	RetryAfter int           `json:"retry_after,omitempty"`
}

// readCommands takes one command at a time, which keeps a client's order and bounds its work.
func (s *socket) readCommands() error {
	for {
		_, reader, err := s.conn.Reader(context.Background())
		if err != nil {
			return err
		}
		data, err := io.ReadAll(io.LimitReader(reader, MaxBodyBytes+1))
		if err == nil && len(data) > MaxBodyBytes {
			_, err = io.Copy(io.Discard, reader)
		}
		// A socket that is being closed, as after a ban, takes no more commands.
		if err = cmp.Or(err, context.Cause(s.stream.ctx)); err != nil {
			return err
		}
		answer, _ := json.Marshal(s.answer(data))
		if err := s.write(answer); err != nil {
			return err
		}
	}
}

func (s *socket) answer(data []byte) socketAnswer {
	caller := s.stream.caller
	command, err := parseCommand(data)
	if caller.ID == "" && err == nil {
		err = errNoToken
	}
	if limited := s.gateway.players.Allow(s.stream.holder()); limited != nil {
		err = limited
	}
	var version int
	if err == nil {
		version, err = s.command(s.stream.ctx, caller, s.viewer.table.game, command)
	}
	if err == nil {
		return socketAnswer{Type: "ack", ID: command.ID, Version: version}
	}
	problem := problemOf(err)
	answer := socketAnswer{Type: "error", ID: command.ID, Code: problem.Code, Detail: problem.Detail}
	if problem.Code == protocol.RateLimited {
		answer.RetryAfter = int(problem.wait/time.Second) + 1
	}
	return answer
}

// parseCommand gives the command's ID even with an error, if it can be read.
func parseCommand(data []byte) (protocol.Command, error) {
	var command protocol.Command
	if len(data) > MaxBodyBytes {
		return command, protocol.Refuse(protocol.TooLarge, "a frame holds at most %d bytes", MaxBodyBytes)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&command); err != nil {
		return command, protocol.Refuse(protocol.Malformed, "not a command: %v", err)
	}
	if len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		return command, protocol.Refuse(protocol.Malformed, "a frame holds one command")
	}
	return command, nil
}
