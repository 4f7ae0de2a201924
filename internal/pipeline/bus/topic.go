package bus

import (
	"context"
	"fmt"
	"slices"
	"strings"

	fastjson "github.com/go-json-experiment/json/v1"
	"github.com/nats-io/nats.go"

	"hellapagos/internal/pipeline/ids"
)

// EveryKey subscribes to all keys of a topic.
const EveryKey = "*"

// Topic is news, in JSON, for whoever listens now. It is not stored, and may be lost. Gateways
// can hear topics, and cannot publish them.
type Topic[News any] struct {
	Name string
}

func (t Topic[News]) subject(key string) string { return "view." + t.Name + "." + key }

// Publish sends news under a key, which is an ID.
func (t Topic[News]) Publish(c *Conn, key string, news News) error {
	if !ids.Valid(key) {
		return fmt.Errorf("not a key of the topic %s", t.Name)
	}
	return c.publishJSON(t.subject(key), news)
}

// Subscribe calls hear, in order, with the news under a key or EveryKey, until stop is called.
func (t Topic[News]) Subscribe(c *Conn, key string, hear func(News)) (stop func(), err error) {
	if key != EveryKey && !ids.Valid(key) {
		return nil, ErrNotFound
	}
	return subscribeJSON(c, t.subject(key), hear)
}

func (c *Conn) publishJSON(subject string, value any) error {
	data, err := fastjson.Marshal(value)
	if err != nil {
		return err
	}
	return c.nc.Publish(subject, data)
}

func (c *Conn) subscribe(subject string, hear func([]byte)) (stop func(), err error) {
	subscription, err := c.nc.Subscribe(subject, func(msg *nats.Msg) { hear(msg.Data) })
	if err != nil {
		return nil, fmt.Errorf("subscribe: %w", err)
	}
	return func() { _ = subscription.Unsubscribe() }, nil
}

func subscribeJSON[T any](c *Conn, subject string, hear func(T)) (stop func(), err error) {
	return c.subscribe(subject, func(data []byte) {
		var value T
		if fastjson.Unmarshal(data, &value) == nil {
			hear(value)
		}
	})
}

// RawTopic is a Topic whose news the feature encodes itself.
type RawTopic Topic[[]byte]

// Publish sends news under a key, which is an ID. It keeps no hold of the bytes.
func (t RawTopic) Publish(c *Conn, key string, news []byte) error {
	subject := Topic[[]byte](t).subject(key)
	listener, isHere := c.onlyListeners.Load(subject)
	if !isHere {
		return c.nc.Publish(subject, news)
	}
	select {
	case listener.(*Listener).news <- &nats.Msg{Subject: subject, Data: slices.Clone(news)}:
		return nil
	default:
		return nats.ErrSlowConsumer
	}
}

// listenerBacklog is how much news may wait for a Listener before any is dropped.
const listenerBacklog = 1 << 16

// Listener hears any number of a topic's keys on one goroutine. A subscription of their own would hold one for each.
type Listener struct {
	topic Topic[[]byte]
	conn  *Conn
	news  chan *nats.Msg
}

// NewListener has no key yet.
func (t RawTopic) NewListener(c *Conn) *Listener {
	return &Listener{Topic[[]byte](t), c, make(chan *nats.Msg, listenerBacklog)}
}

// Add subscribes to a key, which is an ID, until stop is called.
func (l *Listener) Add(key string) (stop func(), err error) {
	subject := l.topic.subject(key)
	subscription, err := l.conn.nc.ChanSubscribe(subject, l.news)
	if err != nil {
		return nil, fmt.Errorf("subscribe: %w", err)
	}
	if l.conn.InProcess() {
		// No other gateway can reach such a server, so this process's news need not pass through it.
		l.conn.onlyListeners.Store(subject, l)
	}
	return func() {
		l.conn.onlyListeners.Delete(subject)
		_ = subscription.Unsubscribe()
	}, nil
}

// Run calls hear with the news, in order, until ctx ends.
func (l *Listener) Run(ctx context.Context, hear func(key string, news []byte)) {
	prefix := l.topic.subject("")
	for {
		select {
		case msg := <-l.news:
			hear(strings.TrimPrefix(msg.Subject, prefix), msg.Data)
		case <-ctx.Done():
			return
		}
	}
}
