package gateway

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/protocol"
)

const (
	subprotocol = "hellapagos.v1"
	// maxSkippedBytes is the largest frame that is refused with an error. A larger one closes the socket.
	maxSkippedBytes = 16 * MaxBodyBytes
	// A socket's own buffers hold a usual command, and a control frame.
	socketReadBytes, socketWriteBytes = 256, 128
	// ackDelay is how long an ack waits to share a write with the view that shows its command.
	ackDelay = 20 * time.Millisecond
)

// CommandFunc carries out a signed-in caller's command, and gives the version at which it was stored.
type CommandFunc func(ctx context.Context, caller Caller, game string, command protocol.Command) (int, error)

// socket is one WebSocket at one table.
type socket struct {
	*line
	conn    *websocket.Conn
	viewer  *viewer
	command CommandFunc
	// lateView sends an ack that has waited in vain. The line's lock guards it.
	lateView *time.Timer
}

// ServeTableSocket answers with a WebSocket that takes commands, and gives a table's views and chat.
func (g *Gateway) ServeTableSocket(w http.ResponseWriter, r *http.Request, game string, command CommandFunc) error {
	if !strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		return protocol.Refuse(protocol.Malformed, "this route is a WebSocket")
	}
	if !g.allowsOrigin(r) {
		return protocol.Refuse(protocol.Forbidden, "this origin is not allowed")
	}
	l, v, err := g.watchOnLine(r, game)
	if err != nil {
		return err
	}
	s := &socket{line: l, viewer: v, command: command}
	// Accept's own check of the origin is skipped, as ours is above.
	options := &websocket.AcceptOptions{Subprotocols: []string{subprotocol}, InsecureSkipVerify: true}
	if s.conn, err = websocket.Accept(upgrade{w, l}, r, options); err != nil {
		g.hub.remove(v)
		g.streams.close(l.stream)
		return nil //nolint:nilerr // Accept has answered
	}
	s.conn.SetReadLimit(maxSkippedBytes)
	l.start("websocket", s, func() { g.hub.remove(v) })
	return nil
}

// upgrade hands the WebSocket library a line's outlet, and buffers far smaller than the HTTP server's.
type upgrade struct {
	http.ResponseWriter
	line *line
}

func (u upgrade) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, held, err := http.NewResponseController(u.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	u.line.attach(conn)
	// The library takes over what is buffered, and then reads from the connection.
	early, _ := held.Peek(held.Reader.Buffered())
	reader := bufio.NewReaderSize(bytes.NewReader(early), max(socketReadBytes, len(early)))
	_, _ = reader.Peek(len(early))
	return u.line.out, bufio.NewReadWriter(reader, bufio.NewWriterSize(u.line.out, socketWriteBytes)), held.Flush()
}

func (s *socket) hangUp(cause error) {
	switch {
	case errors.Is(cause, errDraining):
		s.close(websocket.StatusServiceRestart, "reconnect")
	case errors.Is(cause, errRevoked):
		s.close(websocket.StatusPolicyViolation, string(protocol.Unauthenticated))
	default:
		_ = s.conn.CloseNow()
	}
}

// close leaves a peer that does not answer to time out by itself, which takes five seconds.
func (s *socket) close(status websocket.StatusCode, reason string) {
	ctx, closed := context.WithTimeout(context.Background(), closeTimeout)
	go func() {
		defer closed()
		_ = s.conn.Close(status, reason)
	}()
	<-ctx.Done()
}

func (s *socket) sendNews() error {
	if s.lateView != nil {
		s.lateView.Stop()
	}
	borrowed := borrow()
	defer buffers.Put(borrowed)
	return s.viewer.deliver(func(frame *bus.Frame) error {
		*borrowed = append(frame.AppendView(append((*borrowed)[:0], `{"type":"view","view":`...), s.viewer.player), '}')
		return s.send(*borrowed)
	}, func(message []byte) error {
		*borrowed = append(append(append((*borrowed)[:0], `{"type":"chat","message":`...), message...), '}')
		return s.send(*borrowed)
	})
}

func (s *socket) sendPing() error { return s.send([]byte(`{"type":"ping"}`)) }

func (s *socket) send(frame []byte) error {
	return s.conn.Write(context.Background(), websocket.MessageText, frame)
}

// sendAnswer waits for a reader that is behind, so that it cannot pile answers up.
func (s *socket) sendAnswer(answer socketAnswer) {
	encoded, _ := json.Marshal(answer)
	s.write(func() (flush bool, _ error) {
		switch flush = answer.Version <= s.viewer.sent.Version; {
		case flush:
		case s.lateView == nil:
			s.lateView = time.AfterFunc(ackDelay, s.push)
		default:
			s.lateView.Reset(ackDelay)
		}
		return flush, s.send(encoded)
	})
	if clog := s.out.clogged(); clog != nil {
		<-clog
	}
}

type socketAnswer struct {
	Type       string        `json:"type"`
	ID         string        `json:"id"`
	Version    int           `json:"version,omitempty"`
	Code       protocol.Code `json:"code,omitempty"`
	Detail     string        `json:"detail,omitempty"`
	RetryAfter int           `json:"retry_after,omitempty"`
}

// listen takes one command at a time, which keeps a client's order and bounds its work.
func (s *socket) listen() error {
	for {
		_, reader, err := s.conn.Reader(context.Background())
		if err == nil {
			err = s.take(reader)
		}
		if err != nil {
			return err
		}
	}
}

func (s *socket) take(frame io.Reader) error {
	borrowed := borrow()
	data := bytes.NewBuffer(*borrowed)
	_, err := data.ReadFrom(io.LimitReader(frame, MaxBodyBytes+1))
	if err == nil && data.Len() > MaxBodyBytes {
		_, err = io.Copy(io.Discard, frame)
	}
	command, fault := parseCommand(data.Bytes())
	*borrowed = data.Bytes()
	buffers.Put(borrowed)
	// A socket that is being closed, as after a ban, takes no more commands.
	if err = cmp.Or(err, context.Cause(s.ctx)); err == nil {
		s.sendAnswer(s.answer(command, fault))
	}
	return err
}

func (s *socket) answer(command protocol.Command, err error) socketAnswer {
	caller := s.caller
	if caller.ID == "" && err == nil {
		err = errNoToken
	}
	if limited := s.gateway.players.Allow(s.holder()); limited != nil {
		err = limited
	}
	var version int
	if err == nil {
		version, err = s.command(s.ctx, caller, s.viewer.table.game, command)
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
		return command, protocol.Refuse(protocol.Malformed, "not a command: %v", protocol.PlainJSONError(err))
	}
	if len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		return command, protocol.Refuse(protocol.Malformed, "a frame holds one command")
	}
	return command, nil
}
