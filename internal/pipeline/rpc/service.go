package rpc

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	fastjson "github.com/go-json-experiment/json/v1"
	"github.com/nats-io/nats.go"

	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
)

const (
	// answerTimeout bounds the work on one request.
	answerTimeout = 30 * time.Second
	// An endpoint works on handledAtOnce requests, and refuses more than maxInHand.
	handledAtOnce = 128
	maxInHand     = 16384
	// A write's answer is kept for a copy of the request that crosses it on the way.
	keptAnswers    = 10_000
	keptAnswersFor = 10 * time.Second
)

// Service is the requests that a feature answers, each with its handler.
type Service []Endpoint

// Handler answers a request.
type Handler[Question, Answer any] func(context.Context, Question) (Answer, error)

// Endpoint is a request together with its handler.
type Endpoint struct {
	name   string
	writes bool
	handle func(ctx context.Context, question []byte) (answer []byte, err error)
}

// By pairs the read with its handler.
func (r Read[Question, Answer]) By(handler Handler[Question, Answer]) Endpoint {
	return Endpoint{name: r.Name, handle: handler.inJSON}
}

// By pairs the write with its handler.
func (w Write[Question, Answer]) By(handler Handler[Question, Answer]) Endpoint {
	return Endpoint{name: w.name(), writes: true, handle: handler.inJSON}
}

func (handler Handler[Question, Answer]) inJSON(ctx context.Context, data []byte) (_ []byte, err error) {
	defer decider.Contain(&err)
	var question Question
	if fastjson.Unmarshal(data, &question) != nil {
		return nil, protocol.Refuse(protocol.Malformed, "the request cannot be read")
	}
	answer, err := handler(ctx, question)
	if err != nil {
		return nil, err
	}
	data, err = fastjson.Marshal(reply[Answer]{Answer: &answer})
	if len(data) > MaxMessageBytes {
		return nil, fmt.Errorf("the answer takes %d bytes", len(data))
	}
	return data, err
}

type replySubjectKey struct{}

// RequestID is the same for every copy of the Write that a handler was called for, and cannot be
// guessed. Anywhere else it is a new ID.
func RequestID(ctx context.Context) string {
	if replySubject, ok := ctx.Value(replySubjectKey{}).(string); ok {
		return ids.Derive(replySubject)
	}
	return ids.New()
}

// Start answers those who Ask, until stop is called. Requests that have arrived by then are still answered.
func (s Service) Start(c Conn) (stop func(), err error) { return s.start(c, anyProcess) }

// StartOwner is Start for those who AskOwner of the partition.
func (s Service) StartOwner(c Conn, partition int) (stop func(), err error) {
	return s.start(c, strconv.Itoa(partition))
}

// RunOwner is StartOwner until ctx ends.
func (s Service) RunOwner(ctx context.Context, c Conn, partition int) error {
	stop, err := s.StartOwner(c, partition)
	if err == nil {
		<-ctx.Done()
		stop()
	}
	return err
}

func (s Service) start(c Conn, owner string) (func(), error) {
	var stops []func()
	stop := func() {
		for _, stopOne := range stops {
			stopOne()
		}
	}
	peer := c.Peer()
	for _, endpoint := range s {
		l, subject := &listener{Endpoint: endpoint, peer: peer, slots: make(chan struct{}, handledAtOnce)}, requestSubject(owner, endpoint.name)
		subscription, err := peer.nc.QueueSubscribe(subject, "answer", l.receive)
		if err != nil {
			stop()
			return nil, fmt.Errorf("serve %s: %w", endpoint.name, err)
		}
		if !endpoint.writes {
			peer.ownReads.Store(subject, l)
		}
		stops = append(stops, func() {
			peer.ownReads.CompareAndDelete(subject, l)
			_ = subscription.Drain()
		})
	}
	return stop, nil
}

// listener is a started endpoint.
type listener struct {
	Endpoint
	peer   *Peer
	slots  chan struct{}
	inHand atomic.Int32
}

// receive never waits, so that it sees a second copy while the first is still in hand.
func (l *listener) receive(request *nats.Msg) {
	if _, inHand := l.peer.handling.LoadOrStore(request.Reply, nil); inHand {
		return
	}
	l.peer.answering.Add(1)
	go func() {
		defer l.peer.answering.Add(-1)
		defer l.peer.handling.Delete(request.Reply)
		_ = request.Respond(l.answer(request.Reply, request.Data))
	}()
}

// askDirectly spares a read two crossings of the bus. As there, its work goes on if the asker gives up, since others may share it.
func (l *listener) askDirectly(ctx context.Context, question []byte) ([]byte, error) {
	answered := make(chan []byte, 1)
	go func() { answered <- l.answer("", question) }()
	select {
	case answer := <-answered:
		return answer, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *listener) answer(replySubject string, question []byte) []byte {
	answer, err := l.work(replySubject, question)
	if err != nil {
		if _, refused := errors.AsType[*protocol.Refusal](err); !refused {
			l.peer.log.Warn("a request failed", "request", l.name, "error", err)
		}
		answer, _ = fastjson.Marshal(reply[struct{}]{Refusal: protocol.AsRefusal(err)})
	}
	return answer
}

func (l *listener) work(replySubject string, question []byte) ([]byte, error) {
	defer l.inHand.Add(-1)
	if l.inHand.Add(1) > maxInHand {
		return nil, protocol.Refuse(protocol.Unavailable, "the server is too busy; try again")
	}
	l.slots <- struct{}{}
	defer func() { <-l.slots }()
	ctx, cancel := context.WithTimeout(context.Background(), answerTimeout)
	defer cancel()
	if !l.writes {
		return l.handle(ctx, question)
	}
	if answer, kept := l.peer.keptAnswers.GetIfPresent(replySubject); kept {
		return answer, nil
	}
	answer, err := l.handle(context.WithValue(ctx, replySubjectKey{}, replySubject), question)
	if err == nil {
		l.peer.keptAnswers.Set(replySubject, answer)
	}
	return answer, err
}
