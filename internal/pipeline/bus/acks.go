package bus

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	fastjson "github.com/go-json-experiment/json/v1"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

var (
	// ErrConflict says that a write's expected sequence did not hold. On a replicated stream it
	// may only mean that another write was in flight.
	ErrConflict = errors.New("the subject has changed")
	// ErrNotFound says that there is no such message or key.
	ErrNotFound = errors.New("not found")

	errNoAck    = errors.New("the stream did not answer in time")
	errNoStream = errors.New("the stream is not being served")
)

// waiters hands each answer to whoever holds its ticket, once.
type waiters[T any] struct {
	mu      sync.Mutex
	last    uint64
	waiting map[uint64]T
}

func (w *waiters[T]) add(waiter T) uint64 {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.waiting == nil {
		w.waiting = map[uint64]T{}
	}
	w.last++
	w.waiting[w.last] = waiter
	return w.last
}

func (w *waiters[T]) take(ticket uint64) (T, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	waiter, ok := w.waiting[ticket]
	delete(w.waiting, ticket)
	return waiter, ok
}

func (c *Conn) hearAcks() error {
	_, err := c.nc.Subscribe(c.ackInbox+"*", func(msg *nats.Msg) {
		ticket, _ := strconv.ParseUint(strings.TrimPrefix(msg.Subject, c.ackInbox), 10, 64)
		if done, ok := c.acks.take(ticket); ok {
			done(msg)
		}
	})
	return err
}

// store publishes to a stream, and calls done exactly once with the outcome. done must not block.
func (c *Conn) store(msg *nats.Msg, done func(seq uint64, err error)) {
	var timeout atomic.Pointer[time.Timer]
	ticket := c.acks.add(func(ack *nats.Msg) {
		timeout.Load().Stop()
		done(c.readAck(ack))
	})
	fail := func(err error) {
		if _, ok := c.acks.take(ticket); ok {
			done(0, err)
		}
	}
	timeout.Store(time.AfterFunc(requestTimeout, func() { fail(errNoAck) }))
	msg.Reply = c.ackInbox + strconv.FormatUint(ticket, 10)
	if err := c.nc.PublishMsg(msg); err != nil {
		timeout.Load().Stop()
		fail(err)
	}
}

func (c *Conn) readAck(msg *nats.Msg) (uint64, error) {
	if len(msg.Data) == 0 {
		return 0, errNoStream
	}
	var ack struct {
		Stream string              `json:"stream"`
		Seq    uint64              `json:"seq"`
		Error  *jetstream.APIError `json:"error"`
	}
	if err := fastjson.Unmarshal(msg.Data, &ack); err != nil {
		return 0, fmt.Errorf("read an acknowledgement: %w", err)
	}
	switch {
	case ack.Error == nil:
		if c.onStored != nil {
			c.onStored(ack.Stream, ack.Seq)
		}
		return ack.Seq, nil
	case ack.Error.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequence,
		ack.Error.ErrorCode == jetstream.JSErrCodeStreamWrongLastSequenceConstant:
		return 0, ErrConflict
	default:
		return 0, ack.Error
	}
}

// errorCode is the code with which the server refused, or 0 for any other error.
func errorCode(err error) jetstream.ErrorCode {
	if api, ok := errors.AsType[*jetstream.APIError](err); ok {
		return api.ErrorCode
	}
	return 0
}

func expecting(msg *nats.Msg, lastSeq uint64) *nats.Msg {
	if msg.Header == nil {
		msg.Header = nats.Header{}
	}
	msg.Header.Set(jetstream.ExpectedLastSubjSeqHeader, strconv.FormatUint(lastSeq, 10))
	return msg
}
