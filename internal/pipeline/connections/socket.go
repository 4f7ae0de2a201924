package connections

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"math"
	"net"
	"net/http"
	"time"

	"github.com/coder/websocket"
	fastjson "github.com/go-json-experiment/json/v1"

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
)

// socket is a connection's WebSocket.
type socket struct {
	*connection
	conn *websocket.Conn
	// fields names the field that holds each event's data.
	fields map[string]string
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

func (*socket) appendTail(buffer []byte) []byte { return append(buffer, '}') }

func (s *socket) sendPing() error { return s.send([]byte(`{"type":"ping"}`)) }

// send writes a whole text message. The library's way to that takes three locks made of channels, and costs
// as much as half the system call. Its own control frames are single writes too, so none is split.
func (s *socket) send(message []byte) error {
	const finalText, lengthIn2Bytes, lengthIn8Bytes = 0x81, 126, 127
	head := append(make([]byte, 0, 10), finalText)
	switch length := len(message); {
	case length < lengthIn2Bytes:
		head = append(head, byte(length))
	case length <= math.MaxUint16:
		head = binary.BigEndian.AppendUint16(append(head, lengthIn2Bytes), uint16(length))
	default:
		head = binary.BigEndian.AppendUint64(append(head, lengthIn8Bytes), uint64(length))
	}
	return s.out.WriteAll(head, message)
}

// listen takes one command at a time, which keeps a client's order and bounds its work.
func (s *socket) listen() error {
	return s.eachFrame(func([]byte) bool { return true }, func(frame []byte) { s.command("", frame) })
}

// eachFrame lends take each frame, cut off one byte past MaxFrameBytes. One that looks like a command waits for the tick unread.
func (s *socket) eachFrame(looksLikeCommand func([]byte) bool, take func([]byte)) error {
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
		if looksLikeCommand(data.Bytes()) {
			s.set.config.AwaitTick()
		}
		// A socket that is being closed, as after a ban, takes no more commands.
		if err := cmp.Or(err, context.Cause(s.ctx)); err != nil {
			return err
		}
		s.set.onWorker(func() { take(data.Bytes()) })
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
	encoded, _ := fastjson.Marshal(&answer)
	s.write(func() (bool, error) {
		s.commanding = false
		return answer.Code != "" || answer.Version <= commander.Delivered(), s.send(encoded)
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
	s.commanding = true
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
