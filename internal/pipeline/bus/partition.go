package bus

import (
	"context"
	"strings"

	fastjson "github.com/go-json-experiment/json/v1"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ids"
)

// Partition is one command stream and one event stream.
type Partition struct {
	Number   int
	Commands Stream
	Events   Stream
	conn     *Conn
}

// Partition names a partition's streams.
func (c *Conn) Partition(number int) Partition {
	return Partition{number, c.Stream(commandStream(number)), c.Stream(eventStream(number)), c}
}

// codeStreamFull is the server's code for a message that its stream has no room for.
const codeStreamFull jetstream.ErrorCode = 10077

// Post puts a command on this partition, and calls whenFull later if there was no room. whenFull must not block.
func (p Partition) Post(command Command, whenFull func()) {
	msg, err := commandMessage(p.Number, command)
	if err != nil || p.conn.admitCommand(command) != nil {
		return
	}
	p.conn.store(msg, func(_ uint64, err error) {
		if errorCode(err) == codeStreamFull {
			whenFull()
		}
	})
}

// FollowCommands reads the command stream in order. A message that is no command, or is on the
// wrong partition, comes with an empty Key, so that the reader sees every sequence.
func (p Partition) FollowCommands(ctx context.Context, afterSeq uint64, visit func(Command) error) error {
	return p.Commands.Follow(ctx, "", afterSeq, func(message Message) error {
		var command Command
		if fastjson.Unmarshal(message.Data, &command) == nil {
			key := keyOf(message.Subject)
			command.System = strings.HasPrefix(message.Subject, "sys.")
			if ids.Valid(key.ID) && (command.System || command.By != "" && p.conn.PartitionOf(key.ID) == p.Number) {
				command.Key = key
			}
		}
		command.Seq, command.Time = message.Seq, message.Time
		return visit(command)
	}, nil)
}

// Append stores a record if the log's last is still at lastSeq. It calls done once, which must not block.
func (p Partition) Append(key decider.Key, record []byte, trace string, lastSeq uint64, done func(seq uint64, err error)) {
	msg := expecting(&nats.Msg{Subject: subjectOf("evt", p.Number, key), Data: record}, lastSeq)
	if trace != "" {
		msg.Header.Set(traceHeader, trace)
	}
	p.conn.store(msg, done)
}

// AppendAlone is an Append that waits, for a migration or a restore, during which no coordinator runs.
func (c *Conn) AppendAlone(ctx context.Context, key decider.Key, record []byte, lastSeq uint64) (uint64, error) {
	events, subject := c.placeOf(key)
	return events.AppendAfter(ctx, subject, record, lastSeq)
}

func storedOf(message Message) decider.Stored {
	return decider.Stored{Key: keyOf(message.Subject), Seq: message.Seq, Data: message.Data, Time: message.Time, Trace: message.Trace}
}

// FollowRecords reads the event stream in order, as Stream.Follow does.
func (p Partition) FollowRecords(ctx context.Context, afterSeq uint64, visit func(decider.Stored) error, caughtUp func() error) error {
	return p.Events.Follow(ctx, "", afterSeq, func(message Message) error { return visit(storedOf(message)) }, caughtUp)
}

// ScanRecords reads the event stream in order, to its end.
func (p Partition) ScanRecords(ctx context.Context, afterSeq uint64, visit func(decider.Stored) error) error {
	return p.Events.Scan(ctx, "", afterSeq, func(message Message) error { return visit(storedOf(message)) })
}
