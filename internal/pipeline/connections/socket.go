package connections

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
	"time"

	"github.com/coder/websocket"

	"hellapagos/internal/pipeline/nonblocking"
	"hellapagos/internal/pipeline/problem"
	"hellapagos/internal/protocol"
)

const (
	subprotocol = "hellapagos.v1"
	// MaxFrameBytes is the most that a client's frame holds.
	MaxFrameBytes = 64 << 10
	// maxSkippedBytes is the largest frame that is refused with an error. A larger one closes the socket.
	maxSkippedBytes = 16 * MaxFrameBytes
	// A socket's own buffers hold a usual command, and a control frame.
	socketReadBytes, socketWriteBytes = 256, 128
	// ackDelay is how long an ack waits to share a write with the view that shows its command.
	ackDelay = 20 * time.Millisecond
)

// socket is a connection's WebSocket.
type socket struct {
	*connection
	conn *websocket.Conn
	// fields names the field that holds each event's data.
	fields map[string]string
	// lateView sends an ack that has waited in vain. The connection's lock guards it.
	lateView *time.Timer
}

// ServeSocket answers with a WebSocket that gives a feed's events, each as {"type": EVENT, FIELD: DATA},
// and passes it commands. It returns an error only if it has written nothing.
func (all *Set) ServeSocket(w http.ResponseWriter, r *http.Request, reader Reader, open Open, fields map[string]string) error {
	c, err := all.openOn(r.Context(), reader, open)
	if err != nil {
		return err
	}
	s := &socket{connection: c, fields: fields}
	s.accept(w, r, s)
	return nil
}

// accept answers the request, whether or not it can be upgraded.
func (s *socket) accept(w http.ResponseWriter, r *http.Request, speaker speaker) {
	// The library's own check of the origin is skipped, as the gateway has made ours.
	conn, err := websocket.Accept(upgrade{w, s.connection}, r, &websocket.AcceptOptions{Subprotocols: []string{subprotocol}, InsecureSkipVerify: true})
	if err != nil {
		s.end(err)
		return
	}
	s.conn = conn
	conn.SetReadLimit(maxSkippedBytes)
	s.start("websocket", speaker)
}

// upgrade hands the WebSocket library a connection that never blocks, and buffers far smaller than the HTTP server's.
type upgrade struct {
	http.ResponseWriter
	connection *connection
}

func (u upgrade) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, held, err := http.NewResponseController(u.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	u.connection.attach(conn)
	// The library takes over what is buffered, and then reads from the connection.
	early, _ := held.Peek(held.Reader.Buffered())
	reader := bufio.NewReaderSize(bytes.NewReader(early), max(socketReadBytes, len(early)))
	_, _ = reader.Peek(len(early))
	return u.connection.out, bufio.NewReadWriter(reader, bufio.NewWriterSize(u.connection.out, socketWriteBytes)), held.Flush()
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

func (s *socket) appendHead(buffer []byte, _, event, _ string) []byte {
	buffer = append(append(append(buffer, `{"type":"`...), event...), `","`...)
	return append(append(buffer, s.fields[event]...), `":`...)
}

// appendTail also calls off the wait of an ack, which the event takes along.
func (s *socket) appendTail(buffer []byte) []byte {
	s.stopAwaitingView()
	return append(buffer, '}')
}

func (s *socket) sendPing() error { return s.send([]byte(`{"type":"ping"}`)) }

func (s *socket) send(frame []byte) error {
	return s.conn.Write(context.Background(), websocket.MessageText, frame)
}

// listen takes one command at a time, which keeps a client's order and bounds its work.
func (s *socket) listen() error {
	return s.eachFrame(func(frame []byte) { s.command("", frame) })
}

// eachFrame lends take each frame, cut off one byte past MaxFrameBytes.
func (s *socket) eachFrame(take func([]byte)) error {
	for {
		_, frame, err := s.conn.Reader(context.Background())
		if err != nil {
			return err
		}
		borrowed := nonblocking.Borrow()
		data := bytes.NewBuffer(*borrowed)
		_, err = data.ReadFrom(io.LimitReader(frame, MaxFrameBytes+1))
		if err == nil && data.Len() > MaxFrameBytes {
			_, err = io.Copy(io.Discard, frame)
		}
		// A socket that is being closed, as after a ban, takes no more commands.
		if err := cmp.Or(err, context.Cause(s.ctx)); err != nil {
			return err
		}
		take(data.Bytes())
		*borrowed = data.Bytes()
		nonblocking.GiveBack(borrowed)
	}
}

type socketAnswer struct {
	Type       string        `json:"type"`
	Topic      string        `json:"topic,omitempty"`
	ID         string        `json:"id"`
	Version    int           `json:"version,omitempty"`
	Code       protocol.Code `json:"code,omitempty"`
	Detail     string        `json:"detail,omitempty"`
	RetryAfter int           `json:"retry_after,omitempty"`
	protocol.Cause
}

var errLargeFrame = protocol.Refuse(protocol.TooLarge, "a frame holds at most %d bytes", MaxFrameBytes)

// command passes a command to the topic's feed, and answers it.
func (s *socket) command(topic string, body []byte) {
	var commander Commander
	answer, err := socketAnswer{Type: "ack", Topic: topic}, s.reader.AllowCommand()
	if err == nil && len(body) > MaxFrameBytes {
		err = errLargeFrame
	}
	if err == nil {
		commander, err = s.commander(topic)
	}
	if err == nil {
		answer.ID, answer.Version, err = commander.Command(s.ctx, body)
	}
	if err != nil {
		answer = refusalOf(topic, body, err)
	}
	s.answer(answer, commander)
}

// answer holds an ack back for a moment, to share a write with the view that shows its command.
func (s *socket) answer(answer socketAnswer, commander Commander) {
	encoded, _ := json.Marshal(answer)
	s.write(func() (bool, error) {
		shown := answer.Code != "" || answer.Version <= commander.Delivered()
		if !shown {
			s.awaitView()
		}
		return shown, s.send(encoded)
	})
	// A reader that is behind is waited for, so that it cannot pile answers up.
	if clog := s.out.Clogged(); clog != nil {
		<-clog
	}
}

var errNoTable = protocol.Refuse(protocol.Conflict, "subscribe to a table before you send it commands")

// commander waits for a topic that is still being opened.
func (s *socket) commander(topic string) (Commander, error) {
	s.mu.Lock()
	subscribed := s.subscriptionTo(topic)
	s.mu.Unlock()
	if subscribed == nil {
		return nil, errNoTable
	}
	<-subscribed.opened
	if commander, ok := subscribed.feed.(Commander); ok {
		return commander, nil
	}
	return nil, cmp.Or[error](subscribed.refusal, errNoTable)
}

func (s *socket) awaitView() {
	s.stopAwaitingView()
	s.lateView = time.AfterFunc(ackDelay, s.push)
}

// stopAwaitingView lets go of the timer. To reset one, the runtime would look through every connection's.
func (s *socket) stopAwaitingView() {
	if s.lateView != nil {
		s.lateView.Stop()
		s.lateView = nil
	}
}

// refusalOf names the command by its ID, if that much of it can be read.
func refusalOf(topic string, command []byte, err error) socketAnswer {
	var named struct {
		ID string `json:"id"`
	}
	_ = json.NewDecoder(bytes.NewReader(command)).Decode(&named)
	worded := problem.Of(err)
	answer := socketAnswer{Type: "error", Topic: topic, ID: named.ID, Code: worded.Code, Detail: worded.Detail, Cause: worded.Cause}
	if worded.Code == protocol.RateLimited || worded.Wait() > 0 {
		answer.RetryAfter = int(worded.Wait()/time.Second) + 1
	}
	return answer
}
