package connections

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	fastjson "github.com/go-json-experiment/json/v1"

	"hellapagos/internal/pipeline/problem"
	"hellapagos/internal/protocol"
)

const (
	// maxTopics is how many topics one connection follows at a time.
	maxTopics     = 32
	maxTopicBytes = 200
	// spreadPerStream sets how long a crowd takes to come back after a restart.
	spreadPerStream = 500 * time.Microsecond
	maxSpread       = 20 * time.Second
)

// ServeTopicsSocket answers with a WebSocket whose reader chooses its topics. It returns an error only if it has written nothing.
func (all *Set) ServeTopicsSocket(w http.ResponseWriter, r *http.Request, reader Reader) error {
	c, err := all.open(reader)
	if err != nil {
		return err
	}
	s := &socket{webSocket: webSocket{connection: c}}
	s.accept(w, r, topicsSocket{s})
	return nil
}

// ServeTopicsEvents is ServeTopicsSocket as server-sent events, for the topics that the body names.
func (all *Set) ServeTopicsEvents(w http.ResponseWriter, r *http.Request, reader Reader) error {
	var asked struct {
		Topics []string `json:"topics"`
		Moved  bool     `json:"moved"`
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return err
	}
	if err := protocol.DecodeJSON(body, &asked); err != nil {
		return protocol.Refuse(protocol.Malformed, "not a list of topics: %v", err)
	}
	if len(asked.Topics) > maxTopics {
		return errTooManyTopics
	}
	c, err := all.open(reader)
	if err == nil {
		c.serveEvents(w, r, topicsStream{eventSpeaker{c}, asked.Topics, asked.Moved})
	}
	return err
}

// ErrNoTopic refuses a topic that does not exist.
var ErrNoTopic = protocol.Refuse(protocol.NotFound, "there is no such topic")

var errTooManyTopics = protocol.Refuse(protocol.TooLarge, "a connection follows at most %d topics", maxTopics)

// subscribe starts a topic's feed afresh. It does not wait, so that a slow topic holds up no move.
func (c *connection) subscribe(topic string, moved bool) {
	s := &subscription{topic: topic, moved: moved, opened: make(chan struct{})}
	err := c.reader.AllowFrame()
	c.mu.Lock()
	c.dropTopic(topic)
	switch {
	case err != nil:
	case len(topic) > maxTopicBytes:
		err = ErrNoTopic
	case len(c.subscriptions) >= maxTopics:
		err = errTooManyTopics
	default:
		c.subscriptions = append(c.subscriptions, s)
	}
	c.mu.Unlock()
	if err != nil {
		c.write(func() (bool, error) { return true, c.sendRefusal(topic, err) })
		return
	}
	open := func(ctx context.Context, notify func()) (Feed, error) { return c.reader.OpenTopic(ctx, topic, notify) }
	startOnWorker(func() {
		if err := c.openFeed(c.ctx, s, open); err != nil {
			c.write(func() (bool, error) { return true, c.refuse(s, err) })
		}
	})
}

// subscriptionTo needs the connection's lock.
func (c *connection) subscriptionTo(topic string) *subscription {
	for _, s := range c.subscriptions {
		if s.topic == topic {
			return s
		}
	}
	return nil
}

// dropTopic needs the connection's lock. It leaves the old list whole, for whoever is ranging over it.
func (c *connection) dropTopic(topic string) {
	dropped := c.subscriptionTo(topic)
	if dropped == nil {
		return
	}
	if dropped.feed != nil {
		dropped.feed.Close()
	}
	c.subscriptions = slices.DeleteFunc(slices.Clone(c.subscriptions), func(s *subscription) bool { return s == dropped })
}

// refuse ends one subscription, and tells the reader why. It needs the connection's lock.
func (c *connection) refuse(s *subscription, cause error) error {
	if !slices.Contains(c.subscriptions, s) {
		return nil
	}
	c.dropTopic(s.topic)
	return c.sendRefusal(s.topic, cause)
}

func (c *connection) sendRefusal(topic string, cause error) error {
	worded := problem.Of(cause)
	data, _ := json.Marshal(struct {
		*problem.Problem
		RetryAfter int `json:"retry_after,omitempty"`
	}{worded, int(worded.Wait().Round(time.Second) / time.Second)})
	return Events{speaker: c.speaker, topic: topic}.Send("refused", "", data)
}

// appendFrameHead begins {"type": EVENT, "topic": TOPIC, "data": DATA}.
func appendFrameHead(buffer []byte, topic, event string) []byte {
	buffer = append(append(append(buffer, `{"type":"`...), event...), `","topic":`...)
	buffer, _ = jsontext.AppendQuote(buffer, topic)
	return append(buffer, `,"data":`...)
}

func (c *connection) pingFrame() []byte {
	spread := min(time.Duration(c.set.Total())*spreadPerStream, maxSpread)
	return fmt.Appendf(nil, `{"type":"ping","spread_ms":%d}`, spread.Milliseconds())
}

// topicsSocket is a socket whose reader chooses what it carries.
type topicsSocket struct{ *socket }

func (topicsSocket) appendHead(buffer []byte, topic, event, _ string) []byte {
	return appendFrameHead(buffer, topic, event)
}

func (s topicsSocket) sendPing() error { return s.send(s.pingFrame()) }

func (s topicsSocket) listen() error {
	s.write(func() (bool, error) { return true, s.sendPing() })
	looksLikeCommand := func(data []byte) bool { return bytes.Contains(data, []byte(`"command"`)) }
	return s.eachFrame(looksLikeCommand, func(data []byte) {
		var frame struct {
			Type    string          `json:"type"`
			Topic   string          `json:"topic"`
			Command json.RawMessage `json:"command"`
			Moved   bool            `json:"moved"`
		}
		err := jsonv2.Unmarshal(data, &frame, fastjson.DefaultOptionsV1(), jsonv2.RejectUnknownMembers(true))
		switch {
		case len(data) > MaxFrameBytes:
			s.answer(refusalOf("", nil, errLargeFrame), nil)
		case err == nil && frame.Type == "command":
			s.command(frame.Topic, frame.Command)
		case err == nil && frame.Type == "subscribe":
			s.subscribe(frame.Topic, frame.Moved)
		case err == nil && frame.Type == "hidden":
			s.hidden.Store(true)
		case err == nil && frame.Type == "unsubscribe":
			s.mu.Lock()
			defer s.mu.Unlock()
			s.dropTopic(frame.Topic)
		default:
			s.answer(refusalOf("", nil, protocol.Refuse(protocol.Malformed, `a frame is JSON with a "type" of subscribe, unsubscribe, command or hidden, a "topic", and no other field but "command" or "moved"`)), nil)
		}
	})
}

// topicsStream gives a topicsSocket's frames as events, where WebSockets are blocked.
type topicsStream struct {
	eventSpeaker
	topics []string
	moved  bool
}

const frameEvent = "event: frame\ndata: "

func (topicsStream) appendHead(buffer []byte, topic, event, _ string) []byte {
	return appendFrameHead(append(buffer, frameEvent...), topic, event)
}

func (topicsStream) appendTail(buffer []byte) []byte { return append(buffer, "}\n\n"...) }

func (s topicsStream) sendPing() error {
	return s.send(fmt.Appendf(nil, "%s%s\n\n", frameEvent, s.pingFrame()))
}

func (s topicsStream) listen() error {
	s.write(func() (bool, error) { return true, s.sendPing() })
	for _, topic := range s.topics {
		s.subscribe(topic, s.moved)
	}
	return s.eventSpeaker.listen()
}
