// Package results is the stream that holds one result for each finished log. Its order is the order of
// ratings, and a pruned game has nothing else, so it is as lasting as a log.
//
// NATS keeps every subject in memory, so the results of one partition and kind share a subject. An Index finds one among them.
package results

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	fastjson "github.com/go-json-experiment/json/v1"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
)

// Stored is one log's result.
type Stored struct {
	Format int `json:"format"`
	// FirstSeq and LastSeq bound the log in its event stream.
	FirstSeq uint64          `json:"first_seq"`
	LastSeq  uint64          `json:"last_seq"`
	Result   json.RawMessage `json:"result"`
}

// header tells whose result a message holds.
type header struct {
	ID string `json:"id"`
	// Through is the highest LastSeq of this result and all before it on its subject.
	Through uint64 `json:"through"`
}

func subjectOf(conn *bus.Conn, key decider.Key) string {
	return fmt.Sprintf("result.%d.%s", conn.PartitionOf(key.ID), key.Kind)
}

// keyOf takes the ID that the message's header has.
func keyOf(message bus.Message, id string) decider.Key {
	if key, isOld := oldKeyOf(message); isOld {
		return key
	}
	_, kind, _ := strings.Cut(strings.TrimPrefix(message.Subject, "result."), ".")
	return decider.Key{Kind: kind, ID: id}
}

// Scan visits every result, of any kind of log, in order. One that cannot be read comes with an error.
func Scan(ctx context.Context, conn *bus.Conn, visit func(key decider.Key, result Stored, unreadable error) error) error {
	return conn.Results().Scan(ctx, "", 0, func(message bus.Message) error {
		if bytes.HasPrefix(message.Data, []byte(decider.TombstonePrefix)) {
			return nil
		}
		var read struct {
			header
			Stored
		}
		unreadable := fastjson.Unmarshal(message.Data, &read)
		return visit(keyOf(message, read.ID), read.Stored, unreadable)
	})
}

// Entry is a place in the stream.
type Entry struct {
	Seq uint64
	Key decider.Key
	// Game is nil for another kind of log, and for a result that cannot be read.
	Game *protocol.Result
}

// Follow visits the entries after a sequence until ctx ends. A result that cannot be read is named in the log.
func Follow(ctx context.Context, conn *bus.Conn, afterSeq uint64, visit func(Entry) error) error {
	return conn.Results().Follow(ctx, "", afterSeq, func(message bus.Message) error {
		entry, err := entryOf(message)
		if err != nil {
			conn.Logger().Error("a result cannot be read, and is left out", "stream", conn.Results().Name(), "subject", message.Subject, "error", err)
		}
		return visit(entry)
	}, nil)
}

// KeyAt names the log whose result is at a sequence. It is zero if there is none.
func KeyAt(ctx context.Context, conn *bus.Conn, seq uint64) (decider.Key, error) {
	message, err := conn.Results().Next(ctx, ">", seq-1)
	if errors.Is(err, bus.ErrNotFound) || err == nil && message.Seq != seq {
		return decider.Key{}, nil
	}
	entry, _ := entryOf(message)
	return entry.Key, err
}

func entryOf(message bus.Message) (Entry, error) {
	if keyOf(message, "").Kind != decider.Game {
		return Entry{Seq: message.Seq, Key: keyOf(message, headerOf(message).ID)}, nil
	}
	var read struct {
		header
		Result protocol.Result `json:"result"`
	}
	err := json.Unmarshal(message.Data, &read)
	entry := Entry{Seq: message.Seq, Key: keyOf(message, read.ID)}
	switch {
	case err != nil:
		return entry, fmt.Errorf("result %d: %w", message.Seq, err)
	case read.Result.Game == "" || read.Result.Game != entry.Key.ID:
		return entry, fmt.Errorf("result %d is not of its own game", message.Seq)
	}
	entry.Game = &read.Result
	return entry, nil
}

// headerOf is zero for a message that cannot be read.
func headerOf(message bus.Message) (read header) {
	_ = fastjson.Unmarshal(message.Data, &read)
	return read
}
