package rpc

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	fastjson "github.com/go-json-experiment/json/v1"
	"github.com/nats-io/nats.go"
	"golang.org/x/sync/errgroup"

	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
)

const (
	// askTimeout bounds a request whose context has no deadline.
	askTimeout = 5 * time.Second
	// A NATS cluster silently drops a request that is on its way to a process that stops listening.
	// So one that has no answer is sent again, first after these waits and then ever more rarely.
	resendReadAfter  = 300 * time.Millisecond
	resendWriteAfter = time.Second
	// unheardPause is the wait while nobody listens, as when a partition changes hands.
	unheardPause = 50 * time.Millisecond
)

// Read is a request from one role to another that changes nothing. Question and answer are JSON, each
// of up to MaxMessageBytes. A *protocol.Refusal crosses as it is, and any other error as Unavailable.
type Read[Question, Answer any] struct{ Name string }

// Write is like a Read, but changes something. After a handover two processes may each handle the
// same one, so its handler must make the change only once: RequestID is the same both times.
type Write[Question, Answer any] struct{ Name string }

// name keeps a write from a process of another format, which could pass over a part of it. While a
// cluster's roles are being replaced, the write waits instead.
func (w Write[Question, Answer]) name() string { return w.Name + "." + strconv.Itoa(events.Format) }

// Request is a Read or a Write.
type Request[Question, Answer any] interface {
	AskOwner(ctx context.Context, c Conn, partition int, question Question) (Answer, error)
}

// Ask puts the question to any process that has started a Service with it.
func (r Read[Question, Answer]) Ask(ctx context.Context, c Conn, question Question) (Answer, error) {
	return ask[Answer](ctx, c, requestSubject(anyProcess, r.Name), question, resendReadAfter)
}

// AskOwner puts the question to the process that has started a Service with it for the partition.
func (r Read[Question, Answer]) AskOwner(ctx context.Context, c Conn, partition int, question Question) (Answer, error) {
	return ask[Answer](ctx, c, requestSubject(strconv.Itoa(partition), r.Name), question, resendReadAfter)
}

// AskOwners asks every partition's owner. With an error, it still gives the answers that came.
func (r Read[Question, Answer]) AskOwners(ctx context.Context, c Conn, question Question) ([]Answer, error) {
	answers := make([]Answer, c.Partitions())
	var asking errgroup.Group
	for partition := range answers {
		asking.Go(func() (err error) {
			answers[partition], err = r.AskOwner(ctx, c, partition, question)
			return err
		})
	}
	return answers, asking.Wait()
}

// Ask has the change made by any process that has started a Service with it.
func (w Write[Question, Answer]) Ask(ctx context.Context, c Conn, question Question) (Answer, error) {
	return ask[Answer](ctx, c, requestSubject(anyProcess, w.name()), question, resendWriteAfter)
}

// AskOwner has the change made by the process that has started a Service with it for the partition.
func (w Write[Question, Answer]) AskOwner(ctx context.Context, c Conn, partition int, question Question) (Answer, error) {
	return ask[Answer](ctx, c, requestSubject(strconv.Itoa(partition), w.name()), question, resendWriteAfter)
}

const anyProcess = "any"

func requestSubject(owner, name string) string { return "query." + owner + "." + name }

type reply[Answer any] struct {
	Answer  *Answer           `json:"answer,omitempty"`
	Refusal *protocol.Refusal `json:"refusal,omitempty"`
}

func ask[Answer any](ctx context.Context, c Conn, subject string, question any, resendAfter time.Duration) (answer Answer, err error) {
	if _, bounded := ctx.Deadline(); !bounded {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, askTimeout)
		defer cancel()
	}
	data, err := fastjson.Marshal(question)
	if err != nil {
		return answer, err
	}
	if own, isHere := c.Peer().ownReads.Load(subject); isHere {
		data, err = own.(*listener).askDirectly(ctx, data)
	} else {
		data, err = c.Peer().sendUntilAnswered(ctx, subject, data, resendAfter)
	}
	got := reply[Answer]{Answer: &answer}
	if err == nil {
		err = fastjson.Unmarshal(data, &got)
	}
	if err != nil {
		return answer, fmt.Errorf("ask %s: %w", subject, err)
	}
	if got.Refusal != nil {
		return answer, got.Refusal
	}
	return answer, nil
}

// sendUntilAnswered gives every copy of a request the same reply subject, which is what identifies it.
func (p *Peer) sendUntilAnswered(ctx context.Context, subject string, data []byte, resendAfter time.Duration) ([]byte, error) {
	replySubject, replies := p.replyInbox+ids.New(), make(chan []byte, 2)
	p.asking.Store(replySubject, replies)
	defer p.asking.Delete(replySubject)
	if err := p.nc.PublishRequest(subject, replySubject, data); err != nil {
		return nil, err
	}
	resend := time.NewTimer(resendAfter)
	defer resend.Stop()
	for {
		select {
		case answer := <-replies:
			if len(answer) > 0 {
				return answer, nil
			}
			// NATS itself sends an empty reply when nobody listens.
			resend.Reset(unheardPause)
		case <-resend.C:
			if err := p.nc.PublishRequest(subject, replySubject, data); errors.Is(err, nats.ErrConnectionClosed) {
				return nil, err
			}
			resendAfter = min(2*resendAfter, 2*time.Second)
			resend.Reset(resendAfter)
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (p *Peer) hearReplies() error {
	_, err := p.nc.Subscribe(p.replyInbox+"*", func(msg *nats.Msg) {
		asker, _ := p.asking.Load(msg.Subject)
		replies, _ := asker.(chan []byte)
		select {
		case replies <- msg.Data:
		default:
		}
	})
	return err
}
