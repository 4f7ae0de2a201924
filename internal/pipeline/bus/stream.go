package bus

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"time"

	"hellapagos/internal/pipeline/ids"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const traceHeader = "traceparent"

// Message is one stored message.
type Message struct {
	Subject string
	Seq     uint64
	Time    time.Time
	Data    []byte
	Trace   string
}

// Stream is one JetStream stream. Its reads come from the leader, so they are never stale.
type Stream struct {
	conn *Conn
	name string
	// batch is how many messages a Scan asks for at once, or 0 for followBatch.
	batch int
}

// Stream names a stream of the topology.
func (c *Conn) Stream(name string) Stream { return Stream{conn: c, name: name} }

// InBackground is the stream for a reader that is in no hurry. Its small batches hold up no move on the same connection.
func (s Stream) InBackground() Stream {
	s.batch = backgroundBatch
	return s
}

// Name is the one that NATS knows it by.
func (s Stream) Name() string { return s.name }

// Store is the vault's stream. It keeps the last message of each subject "kv.>".
func (c *Conn) Store() Stream { return c.Stream(storeStream) }

// Results is the stream of finished logs' results, with the subjects "result.>".
func (c *Conn) Results() Stream { return c.Stream(resultStream) }

// Chat is the stream of subjects "chat.>", whose messages are kept for ChatRetention.
func (c *Conn) Chat() Stream { return c.Stream(chatStream) }

func (s Stream) handle(ctx context.Context) (jetstream.Stream, error) {
	if cached, ok := s.conn.handles.Load(s.name); ok {
		handle, _ := cached.(jetstream.Stream)
		return handle, nil
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	handle, err := s.conn.js.Stream(ctx, s.name)
	if err == nil {
		s.conn.handles.Store(s.name, handle)
	}
	return handle, err
}

// call runs one bounded request against the stream.
func (s Stream) call(ctx context.Context, request func(context.Context, jetstream.Stream) error) error {
	handle, err := s.handle(ctx)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if err = request(ctx, handle); errors.Is(err, jetstream.ErrMsgNotFound) {
		return ErrNotFound
	}
	return err
}

func (s Stream) publish(ctx context.Context, msg *nats.Msg) (uint64, error) {
	if err := s.admitWrite(); err != nil {
		return 0, err
	}
	if len(msg.Header) == 0 {
		// NATS's checksum covers where the subject ends only in a message that has a header.
		msg.Header = nats.Header{"H": {"1"}}
	}
	type outcome struct {
		seq uint64
		err error
	}
	done := make(chan outcome, 1)
	s.conn.store(msg, func(seq uint64, err error) { done <- outcome{seq, err} })
	select {
	case result := <-done:
		return result.seq, result.err
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

// Append stores a message.
func (s Stream) Append(ctx context.Context, subject string, data []byte) (uint64, error) {
	return s.publish(ctx, &nats.Msg{Subject: subject, Data: data})
}

// AppendAfter stores a message if the subject's last is at lastSeq (0 for none), or gives ErrConflict.
func (s Stream) AppendAfter(ctx context.Context, subject string, data []byte, lastSeq uint64) (uint64, error) {
	return s.publish(ctx, expecting(&nats.Msg{Subject: subject, Data: data}, lastSeq))
}

// Outgoing is a message to store.
type Outgoing struct {
	Subject string
	Data    []byte
	// TTL, of a second or more, has it expire.
	TTL time.Duration
	// After, if set, is the sequence at which the subject must end: 0 for an empty one.
	After *uint64
}

func (w Outgoing) message() *nats.Msg {
	msg := &nats.Msg{Subject: w.Subject, Data: w.Data, Header: nats.Header{}}
	if w.TTL > 0 {
		msg.Header.Set(jetstream.MsgTTLHeader, w.TTL.String())
	}
	if w.After != nil {
		expecting(msg, *w.After)
	}
	return msg
}

// WriteAll stores all of the messages or none. It gives ErrConflict if an After does not hold.
func (s Stream) WriteAll(ctx context.Context, writes ...Outgoing) error {
	batch := ids.New()
	for i, write := range writes {
		msg := write.message()
		if len(writes) > 1 {
			msg.Header.Set("Nats-Batch-Id", batch)
			msg.Header.Set("Nats-Batch-Sequence", strconv.Itoa(i+1))
		}
		if i < len(writes)-1 {
			// If this is lost or refused, so is the commit.
			_ = s.conn.nc.PublishMsg(msg)
			continue
		}
		if len(writes) > 1 {
			msg.Header.Set("Nats-Batch-Commit", "1")
		}
		if _, err := s.publish(ctx, msg); err != nil {
			return err
		}
	}
	return nil
}

// Last is the newest message that matches the filter, or ErrNotFound.
func (s Stream) Last(ctx context.Context, filter string) (Message, error) {
	last, err := s.get(ctx, func(ctx context.Context, handle jetstream.Stream) (*jetstream.RawStreamMsg, error) {
		return handle.GetLastMsgForSubject(ctx, filter)
	})
	if filter == ">" && errors.Is(err, ErrNotFound) {
		// For that filter NATS looks only at the last sequence, whose message may have been removed.
		return s.Last(ctx, "*.>")
	}
	return last, err
}

// Next is the first message after a sequence that matches the filter, or ErrNotFound.
func (s Stream) Next(ctx context.Context, filter string, afterSeq uint64) (Message, error) {
	return s.get(ctx, func(ctx context.Context, handle jetstream.Stream) (*jetstream.RawStreamMsg, error) {
		return handle.GetMsg(ctx, afterSeq+1, jetstream.WithGetMsgSubject(filter))
	})
}

func (s Stream) get(ctx context.Context, read func(context.Context, jetstream.Stream) (*jetstream.RawStreamMsg, error)) (Message, error) {
	var message Message
	err := s.call(ctx, func(ctx context.Context, handle jetstream.Stream) error {
		raw, err := read(ctx, handle)
		if err == nil {
			message = Message{raw.Subject, raw.Sequence, raw.Time, raw.Data, raw.Header.Get(traceHeader)}
		}
		return err
	})
	return message, err
}

// shortReadMessages is how many messages are fetched one by one before a consumer pays for itself. In a cluster
// each consumer takes a vote of all nodes. On one server it costs no more than a few fetches, and every
// tournament game's log is read as it ends.
const shortReadMessages, shortLogOnOneServer = 256, 6

// Read visits, in order, the messages after a sequence that match the filter, until there are no
// more or visit fails. A short read needs no consumer, of which a stream allows only 1,000.
func (s Stream) Read(ctx context.Context, filter string, afterSeq uint64, visit func(Message) error) error {
	return s.read(ctx, filter, afterSeq, shortReadMessages, visit)
}

func (s Stream) read(ctx context.Context, filter string, afterSeq uint64, oneByOne int, visit func(Message) error) error {
	for range oneByOne {
		message, err := s.Next(ctx, filter, afterSeq)
		if errors.Is(err, ErrNotFound) {
			return nil
		}
		if err == nil {
			err = visit(message)
		}
		if err != nil {
			return err
		}
		afterSeq = message.Seq
	}
	return s.Scan(ctx, filter, afterSeq, visit)
}

// Shred removes a message and overwrites its bytes on disk.
func (s Stream) Shred(ctx context.Context, seq uint64) error {
	return s.call(ctx, func(ctx context.Context, handle jetstream.Stream) error {
		return handle.SecureDeleteMsg(ctx, seq)
	})
}

// Delete is a cheap Shred, which leaves the bytes on disk for a while.
func (s Stream) Delete(ctx context.Context, seq uint64) error {
	return s.call(ctx, func(ctx context.Context, handle jetstream.Stream) error { return handle.DeleteMsg(ctx, seq) })
}

// Purge removes the messages that match the filter ("" for all) and lie below a sequence (0 for all).
func (s Stream) Purge(ctx context.Context, filter string, belowSeq uint64) error {
	return s.call(ctx, func(ctx context.Context, handle jetstream.Stream) error {
		return handle.Purge(ctx, jetstream.WithPurgeSubject(filter), jetstream.WithPurgeSequence(belowSeq))
	})
}

// Count is how many messages a subject has.
func (s Stream) Count(ctx context.Context, subject string) (uint64, error) {
	var info struct{ State jetstream.StreamState }
	request, _ := json.Marshal(map[string]string{"subjects_filter": subject})
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	err := s.conn.manage(ctx, "$JS.API.STREAM.INFO."+s.name, request, &info)
	return info.State.Subjects[subject], err
}

// Extent is how much a stream holds.
type Extent struct {
	FirstSeq, LastSeq, Messages, Bytes uint64
}

// Extent asks the stream's leader how much it holds.
func (s Stream) Extent(ctx context.Context) (Extent, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	handle, err := s.conn.js.Stream(ctx, s.name)
	if err != nil {
		return Extent{}, err
	}
	info := handle.CachedInfo()
	if info.Cluster != nil && info.Config.Replicas > 1 && info.Cluster.Leader == "" {
		return Extent{}, errNoStream
	}
	return Extent{info.State.FirstSeq, info.State.LastSeq, info.State.Msgs, info.State.Bytes}, nil
}
