package connections

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"time"

	fastjson "github.com/go-json-experiment/json/v1"

	"hellapagos/internal/pipeline/problem"
	"hellapagos/internal/protocol"
)

// socket gives events over a WebSocket, and takes commands.
type socket struct {
	webSocket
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
	s := &socket{webSocket{connection: c}, fields}
	s.accept(w, r, s)
	return nil
}

func (s *socket) appendHead(buffer []byte, _, event, _ string) []byte {
	buffer = append(append(append(buffer, `{"type":"`...), event...), `","`...)
	return append(append(buffer, s.fields[event]...), `":`...)
}

func (*socket) appendTail(buffer []byte) []byte { return append(buffer, '}') }

func (s *socket) sendPing() error { return s.send([]byte(`{"type":"ping"}`)) }

// listen takes one command at a time, which keeps a client's order and bounds its work.
func (s *socket) listen() error {
	return s.eachFrame(func([]byte) bool { return true }, func(frame []byte) { s.command("", frame) })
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
