package bus

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/klauspost/compress/s2"
	"github.com/nats-io/nats-server/v2/server/archive"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"hellapagos/internal/pipeline/decider"
)

const (
	// catchUpRounds is how often a subject may come up short before that is taken for damage.
	catchUpRounds = 5
	// maxListedDeletions keeps an answer that lists them all to some 10 MB.
	maxListedDeletions = 1_000_000
)

// CopyOut writes the whole stream up to the cut, or fails. It uses the server's own form, which keeps sequences and times.
//
// NATS's snapshot passes over two kinds of message in silence: one that fails its checksum, and one that
// is replaced before its turn. So the messages are counted against the stream's index.
func (s Stream) CopyOut(ctx context.Context, cut Cut, to io.Writer) (Description, error) {
	snapshot, description, err := s.openSnapshot(ctx)
	if err != nil {
		return description, err
	}
	defer snapshot.close()
	compressed := s2.NewWriter(to)
	copied := &streamCopy{stream: s, to: archive.NewWriter(compressed), cutSeq: cut.LastSeq(s.name), bySubject: map[string]uint64{}}
	err = copied.takeSnapshot(archive.NewReader(s2.NewReader(snapshot)))
	if err == nil && copied.messages < copied.began.Msgs {
		err = copied.catchUp(ctx)
	}
	if err == nil {
		err = copied.requireNoneLost(ctx)
	}
	if err == nil {
		// An empty entry ends an archive.
		err = copied.to.WriteHeader(&archive.Header{})
	}
	return description, errors.Join(err, compressed.Close())
}

// streamCopy is an archive that is being written, and the tally of what it holds.
type streamCopy struct {
	stream Stream
	to     *archive.Writer
	// Messages after cutSeq are counted, and left out.
	cutSeq uint64
	// began is the stream's state as the snapshot started.
	began     jetstream.StreamState
	messages  uint64
	bySubject map[string]uint64
	lastSeq   uint64
}

func (c *streamCopy) add(header *archive.Header, content []byte) error {
	if header.Sequence > 0 {
		c.messages++
		c.bySubject[header.Name]++
		c.lastSeq = max(c.lastSeq, header.Sequence)
	}
	// A later tombstone stays, as the records that it stands for may be gone already.
	if header.Sequence > c.cutSeq && !bytes.HasPrefix(content[header.HeaderSize:], []byte(decider.TombstonePrefix)) {
		return nil
	}
	if err := c.to.WriteHeader(header); err != nil || len(content) == 0 {
		return err
	}
	_, err := c.to.Write(content)
	return err
}

// takeSnapshot copies every entry but the last, empty one. The first is the stream's state.
func (c *streamCopy) takeSnapshot(snapshot *archive.Reader) error {
	for {
		header, err := snapshot.Next()
		if err != nil {
			return fmt.Errorf("read NATS's snapshot: %w", err)
		}
		if header.Name == "" {
			c.lastSeq = c.began.LastSeq
			return nil
		}
		content, err := io.ReadAll(snapshot)
		if err == nil && header.Sequence == 0 {
			content, err = c.takeState(content)
			header.PayloadSize = int64(len(content))
		}
		if err == nil {
			err = c.add(header, content)
		}
		if err != nil {
			return err
		}
	}
}

// takeState notes the stream's state, and gives it as it was at the cut.
func (c *streamCopy) takeState(encoded []byte) ([]byte, error) {
	if err := json.Unmarshal(encoded, &c.began); err != nil || c.began.LastSeq <= c.cutSeq {
		return encoded, err
	}
	state := c.began
	state.LastSeq = max(c.cutSeq+1, state.FirstSeq) - 1
	state.Msgs = min(state.Msgs, state.LastSeq+1-state.FirstSeq)
	return json.Marshal(state)
}

// catchUp adds what was written since the snapshot began, until the copy has as many messages of each
// subject as the stream. A subject that stays short has a message that cannot be read.
func (c *streamCopy) catchUp(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, copyTimeout)
	defer cancel()
	handle, err := c.stream.conn.js.Stream(ctx, c.stream.name)
	if err != nil {
		return err
	}
	info, err := handle.Info(ctx, jetstream.WithSubjectFilter(">"))
	if err != nil {
		return err
	}
	wanted := info.State.Subjects
	for range catchUpRounds {
		if err := c.takeNewer(ctx); err != nil {
			return err
		}
		for subject, count := range wanted {
			if c.bySubject[subject] >= count {
				delete(wanted, subject)
			} else if wanted[subject], err = c.stream.Count(ctx, subject); err != nil {
				return err
			}
		}
		if len(wanted) == 0 {
			return nil
		}
	}
	return fmt.Errorf("it is damaged: records of %d subjects cannot be read", len(wanted))
}

func (c *streamCopy) takeNewer(ctx context.Context) error {
	for {
		m, err := c.stream.messageAfter(ctx, c.lastSeq)
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			return nil
		}
		if err != nil {
			return err
		}
		header := &archive.Header{
			Name: m.Subject, Sequence: m.Seq, Timestamp: m.Time.UnixNano(), HeaderSize: int64(len(m.Hdrs)), PayloadSize: int64(len(m.Data)),
		}
		if err := c.add(header, append(m.Hdrs, m.Data...)); err != nil {
			return err
		}
	}
}

// rawMessage has its headers as they are stored.
type rawMessage struct {
	Subject    string
	Seq        uint64
	Time       time.Time
	Hdrs, Data []byte
}

func (s Stream) messageAfter(ctx context.Context, seq uint64) (rawMessage, error) {
	var next struct{ Message rawMessage }
	request, _ := json.Marshal(map[string]any{"seq": seq + 1, "next_by_subj": ">"})
	err := s.conn.manage(ctx, "$JS.API.STREAM.MSG.GET."+s.name, request, &next)
	return next.Message, err
}

// requireNoneLost fails if NATS has found damage itself, and no longer counts the messages. It tells
// of those only together with every deleted sequence.
func (c *streamCopy) requireNoneLost(ctx context.Context) error {
	if c.began.NumDeleted > maxListedDeletions {
		return nil
	}
	var info struct {
		State struct{ Lost struct{ Msgs []uint64 } }
	}
	if err := c.stream.conn.manage(ctx, "$JS.API.STREAM.INFO."+c.stream.name, []byte(`{"deleted_details": true}`), &info); err != nil {
		return err
	}
	if lost := len(info.State.Lost.Msgs); lost > 0 {
		return fmt.Errorf("it is damaged: NATS has dropped %d records", lost)
	}
	return nil
}

// snapshotReader reads the chunks in which NATS sends a snapshot.
type snapshotReader struct {
	ctx    context.Context
	chunks *nats.Subscription
	unread []byte
}

func (s Stream) openSnapshot(ctx context.Context) (*snapshotReader, Description, error) {
	var description Description
	chunks, err := s.conn.nc.SubscribeSync(nats.NewInbox())
	if err != nil {
		return nil, description, err
	}
	snapshot := &snapshotReader{ctx: ctx, chunks: chunks}
	request, _ := json.Marshal(map[string]any{
		"deliver_subject": chunks.Subject, "no_consumers": true, "chunk_size": copyChunkBytes, "window_size": copyWindowBytes,
	})
	if err := s.conn.manage(ctx, "$JS.API.STREAM.SNAPSHOT."+s.name, request, &description); err != nil {
		snapshot.close()
		return nil, description, err
	}
	return snapshot, description, nil
}

func (r *snapshotReader) Read(into []byte) (int, error) {
	if len(r.unread) == 0 {
		if err := r.nextChunk(); err != nil {
			return 0, err
		}
	}
	size := copy(into, r.unread)
	r.unread = r.unread[size:]
	return size, nil
}

func (r *snapshotReader) nextChunk() error {
	ctx, cancel := context.WithTimeout(r.ctx, time.Minute)
	defer cancel()
	chunk, err := r.chunks.NextMsgWithContext(ctx)
	if err != nil {
		return err
	}
	if status := chunk.Header.Get("Status"); status != "" && status != "204" {
		return fmt.Errorf("NATS gave up: %s %s", status, chunk.Header.Get("Description"))
	}
	r.unread = chunk.Data
	switch {
	case len(chunk.Data) == 0:
		return io.EOF
	case chunk.Reply != "":
		return chunk.Respond(nil)
	}
	return nil
}

func (r *snapshotReader) close() { _ = r.chunks.Unsubscribe() }
