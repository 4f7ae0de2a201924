package bus

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	fastjson "github.com/go-json-experiment/json/v1"
	"github.com/nats-io/nats.go"
	"golang.org/x/sync/errgroup"

	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
)

const (
	// queryTimeout bounds a query whose context has no deadline.
	queryTimeout = 5 * time.Second
	// answerTimeout bounds the work on one query.
	answerTimeout = 30 * time.Second
	// queriesAtOnce is how many queries of one name a process answers at a time.
	queriesAtOnce = 128
	// repeatAfter is how long a repeatable query goes unanswered before it is asked again.
	repeatAfter = 300 * time.Millisecond
)

// Query is a question that one role asks of another, in JSON. Question and answer each hold up to
// MaxMessageBytes. A *protocol.Refusal crosses as it is, and any other error as Unavailable.
type Query[Question, Answer any] struct {
	Name string
	// Repeatable says that answering twice does no harm. A NATS cluster silently drops a question
	// that is on its way to a process that stops listening, so a repeatable one is asked once more.
	Repeatable bool
}

// Handler answers a query.
type Handler[Question, Answer any] func(context.Context, Question) (Answer, error)

type reply[Answer any] struct {
	Answer  *Answer           `json:"answer,omitempty"`
	Refusal *protocol.Refusal `json:"refusal,omitempty"`
}

func (q Query[Question, Answer]) subject() string { return "query.any." + q.Name }

func (q Query[Question, Answer]) ownerSubject(partition int) string {
	return "query." + strconv.Itoa(partition) + "." + q.Name
}

// Ask puts the question to any process that called Serve.
func (q Query[Question, Answer]) Ask(ctx context.Context, c *Conn, question Question) (Answer, error) {
	return q.ask(ctx, c, q.subject(), question)
}

// AskOwner puts the question to the process that called ServeOwner for the partition.
func (q Query[Question, Answer]) AskOwner(ctx context.Context, c *Conn, partition int, question Question) (Answer, error) {
	return q.ask(ctx, c, q.ownerSubject(partition), question)
}

// AskOwners puts the question to every partition's owner. With an error, it still gives the
// answers that came.
func (q Query[Question, Answer]) AskOwners(ctx context.Context, c *Conn, question Question) ([]Answer, error) {
	answers := make([]Answer, c.Partitions())
	var asking errgroup.Group
	for partition := range answers {
		asking.Go(func() (err error) {
			answers[partition], err = q.AskOwner(ctx, c, partition, question)
			return err
		})
	}
	return answers, asking.Wait()
}

// Serve answers the query until stop is called.
func (q Query[Question, Answer]) Serve(c *Conn, handler Handler[Question, Answer]) (stop func(), err error) {
	return q.serve(c, q.subject(), handler)
}

// ServeOwner answers the query for one partition until stop is called.
func (q Query[Question, Answer]) ServeOwner(c *Conn, partition int, handler Handler[Question, Answer]) (stop func(), err error) {
	return q.serve(c, q.ownerSubject(partition), handler)
}

func (q Query[Question, Answer]) ask(ctx context.Context, c *Conn, subject string, question Question) (answer Answer, err error) {
	if _, bounded := ctx.Deadline(); !bounded {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, queryTimeout)
		defer cancel()
	}
	data, err := json.Marshal(question)
	if err != nil {
		return answer, err
	}
	request := c.nc.RequestWithContext
	if q.Repeatable {
		request = c.requestAndRepeat
	}
	msg, err := untilHeard(ctx, request, subject, data)
	got := reply[Answer]{Answer: &answer}
	if err == nil {
		err = fastjson.Unmarshal(msg.Data, &got)
	}
	if err != nil {
		return answer, fmt.Errorf("query %s: %w", q.Name, err)
	}
	if got.Refusal != nil {
		return answer, got.Refusal
	}
	return answer, nil
}

type requester func(ctx context.Context, subject string, data []byte) (*nats.Msg, error)

// untilHeard outlasts the moment in which nobody listens, while a partition changes hands.
func untilHeard(ctx context.Context, request requester, subject string, data []byte) (*nats.Msg, error) {
	for {
		msg, err := request(ctx, subject, data)
		if !errors.Is(err, nats.ErrNoResponders) || !Pause(ctx, retryPause/2) {
			return msg, err
		}
	}
}

// requestAndRepeat gives whichever answer comes first, so a slow one is not lost by asking again.
func (c *Conn) requestAndRepeat(ctx context.Context, subject string, data []byte) (*nats.Msg, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var second atomic.Pointer[nats.Msg]
	repeat := time.AfterFunc(repeatAfter, func() {
		if msg, err := untilHeard(ctx, c.nc.RequestWithContext, subject, data); err == nil {
			second.Store(msg)
			cancel()
		}
	})
	defer repeat.Stop()
	first, err := c.nc.RequestWithContext(ctx, subject, data)
	if msg := second.Load(); msg != nil {
		return msg, nil
	}
	return first, err
}

func (q Query[Question, Answer]) serve(c *Conn, subject string, handler Handler[Question, Answer]) (func(), error) {
	slots := make(chan struct{}, queriesAtOnce)
	subscription, err := c.nc.QueueSubscribe(subject, "answer", func(msg *nats.Msg) {
		c.answering.Add(1)
		slots <- struct{}{}
		go func() {
			defer c.answering.Add(-1)
			defer func() { <-slots }()
			data, err := q.answer(msg.Data, handler)
			if err != nil {
				if _, refused := errors.AsType[*protocol.Refusal](err); !refused {
					c.log.Warn("a query failed", "query", q.Name, "error", err)
				}
				data, _ = json.Marshal(reply[Answer]{Refusal: protocol.AsRefusal(err)})
			}
			_ = msg.Respond(data)
		}()
	})
	if err != nil {
		return nil, fmt.Errorf("serve %s: %w", q.Name, err)
	}
	// Draining answers what has already arrived.
	return func() { _ = subscription.Drain() }, nil
}

func (q Query[Question, Answer]) answer(data []byte, handler Handler[Question, Answer]) (_ []byte, err error) {
	defer decider.Contain(&err)
	var question Question
	if fastjson.Unmarshal(data, &question) != nil {
		return nil, protocol.Refuse(protocol.Malformed, "not a %s query", q.Name)
	}
	ctx, cancel := context.WithTimeout(context.Background(), answerTimeout)
	defer cancel()
	answer, err := handler(ctx, question)
	if err != nil {
		return nil, err
	}
	if data, err = json.Marshal(reply[Answer]{Answer: &answer}); len(data) > MaxMessageBytes {
		return nil, fmt.Errorf("the answer takes %d bytes", len(data))
	}
	return data, err
}
