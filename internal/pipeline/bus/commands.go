package bus

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	fastjson "github.com/go-json-experiment/json/v1"
	"github.com/nats-io/nats.go"

	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
)

const (
	// verdictTimeout is how long a sender waits before it calls the outcome unknown.
	verdictTimeout = 5 * time.Second
	// A partition is taken to be working for trustedMillis after it has accepted a command.
	trustedMillis = 1000
)

// Command is a command on its way to a coordinator.
type Command struct {
	Key decider.Key `json:"-"`
	// System sends it on a subject that no gateway can publish to.
	System bool `json:"-"`
	// Essential has it taken even when storage is full. It is for what stops harm or frees room, such as a
	// cancellation, a ban or an erasure. A refused command takes room too, so check the sender's right first.
	Essential bool `json:"-"`
	// By is the sending player. With an ID, the command has one effect however often it is sent.
	By string `json:"by,omitempty"`
	ID string `json:"id,omitempty"`
	// Type repeats the body's, for metrics.
	Type  string          `json:"type"`
	Body  json.RawMessage `json:"body,omitempty"`
	Trace string          `json:"trace,omitempty"`
	// Stage names the values that were put in the vault for it. They are swept unless it is on its stream when it Expires.
	Stage   string    `json:"stage,omitempty"`
	Expires time.Time `json:"expires,omitzero"`

	// Node and Ticket say who waits for the verdict. Send sets them.
	Node   string `json:"node,omitempty"`
	Ticket uint64 `json:"ticket,omitempty"`
	// Seq and Time are the command's place on its stream, once it is read from there.
	Seq  uint64    `json:"-"`
	Time time.Time `json:"-"`
}

// GameCommand wraps an order for a table. With no player it is the service's own.
func GameCommand(game, player string, order protocol.Order) Command {
	id := order.ID
	order.ID = ""
	body, _ := fastjson.Marshal(&order)
	return Command{
		Key: decider.Key{Kind: decider.Game, ID: game}, System: player == "",
		By: player, ID: id, Type: string(order.Type), Body: body,
	}
}

func subjectOf(prefix string, partition int, key decider.Key) string {
	return prefix + "." + strconv.Itoa(partition) + "." + key.Kind + "." + key.ID
}

func keyOf(subject string) decider.Key {
	_, rest, _ := strings.Cut(subject, ".")
	_, rest, _ = strings.Cut(rest, ".")
	kind, id, _ := strings.Cut(rest, ".")
	return decider.Key{Kind: kind, ID: id}
}

func commandMessage(partition int, command Command) (*nats.Msg, error) {
	if !ids.Valid(command.Key.ID) {
		return nil, protocol.Refuse(protocol.NotFound, "no such %s", command.Key.Kind)
	}
	// The body is JSON already, and the encoder would parse it again.
	body := command.Body
	command.Body = nil
	data, err := fastjson.Marshal(&command)
	if err != nil {
		return nil, fmt.Errorf("encode a %s command: %w", command.Type, err)
	}
	if len(body) > 0 {
		data = slices.Concat(data[:len(data)-1], []byte(`,"body":`), body, []byte("}"))
	}
	if len(data) > MaxMessageBytes {
		return nil, protocol.Refuse(protocol.TooLarge, "a command holds at most %d bytes", MaxMessageBytes)
	}
	prefix := "cmd"
	if command.System {
		prefix = "sys"
	}
	return &nats.Msg{Subject: subjectOf(prefix, partition, command.Key), Data: data}, nil
}

// Send gives the version at which the command was stored, or a *protocol.Refusal. After any
// other error, or the code Unavailable, the outcome is unknown.
func (c *Conn) Send(ctx context.Context, command Command) (int, error) {
	end := c.trace(ctx, &command)
	version, err := c.send(ctx, command)
	end(err)
	return version, err
}

func (c *Conn) send(ctx context.Context, command Command) (int, error) {
	if err := c.admitCommand(command); err != nil {
		return 0, err
	}
	verdicts := make(chan Verdict, 1)
	command.Node = c.node
	command.Ticket = c.verdicts.add(func(verdict Verdict) { verdicts <- verdict })
	defer c.verdicts.take(command.Ticket)
	partition := c.PartitionOf(command.Key.ID)
	msg, err := commandMessage(partition, command)
	if err != nil {
		return 0, err
	}
	acceptedAt := &c.acceptedAt[partition%len(c.acceptedAt)]
	c.submit(msg, command.Ticket, time.Now().UnixMilli()-acceptedAt.Load() < trustedMillis)
	timeout := time.NewTimer(verdictTimeout)
	defer timeout.Stop()
	select {
	case verdict := <-verdicts:
		if verdict.Refusal != nil {
			return 0, verdict.Refusal
		}
		acceptedAt.Store(time.Now().UnixMilli())
		return verdict.Version, nil
	case <-timeout.C:
		return 0, protocol.AsRefusal(errNoAck)
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

// submit has the stream say if it cannot take a command, unless it is in this process and is known to be working.
// The acknowledgement would cost a busy server more than the rules do, and the verdict follows it at once.
func (c *Conn) submit(msg *nats.Msg, ticket uint64, isWorking bool) {
	fail := func(_ uint64, err error) {
		if err != nil {
			c.deliver(Verdict{Ticket: ticket, Refusal: protocol.AsRefusal(err)})
		}
	}
	if c.InProcess() && isWorking {
		fail(0, c.nc.PublishMsg(msg))
	} else {
		c.store(msg, fail)
	}
}

// Post sends a command and waits for nothing. The caller sends it again if it has no effect.
func (c *Conn) Post(command Command) error {
	end := c.trace(context.Background(), &command)
	err := c.post(command)
	end(err)
	return err
}

func (c *Conn) post(command Command) error {
	if err := c.admitCommand(command); err != nil {
		return err
	}
	msg, err := commandMessage(c.PartitionOf(command.Key.ID), command)
	if err != nil {
		return err
	}
	return c.nc.PublishMsg(msg)
}
