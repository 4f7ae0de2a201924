// Package results is the stream that holds one result for each finished log. Its order is the order of
// ratings, and a pruned game has nothing else, so it is as lasting as a log.
package results

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
)

// Stored is one message of the stream.
type Stored struct {
	Format int `json:"format"`
	// FirstSeq and LastSeq bound the log in its event stream.
	FirstSeq uint64          `json:"first_seq"`
	LastSeq  uint64          `json:"last_seq"`
	Result   json.RawMessage `json:"result"`
}

func subjectOf(key decider.Key) string { return "result." + key.Kind + "." + key.ID }

func keyOf(message bus.Message) decider.Key {
	kind, id, _ := strings.Cut(strings.TrimPrefix(message.Subject, "result."), ".")
	return decider.Key{Kind: kind, ID: id}
}

// Store adds a finished log's result, unless it is there already.
func Store(ctx context.Context, conn *bus.Conn, key decider.Key, result Stored) error {
	result.Format = conn.Installation().Format
	data, err := json.Marshal(result)
	if err != nil {
		return err
	}
	if _, err = conn.Results().AppendAfter(ctx, subjectOf(key), data, 0); errors.Is(err, bus.ErrConflict) {
		// The rival write may only be in flight, and could still fail.
		_, err = conn.Results().Last(ctx, subjectOf(key))
	}
	return err
}

// Scan visits every result, of any kind of log, in order. One that cannot be read comes with an error.
func Scan(ctx context.Context, conn *bus.Conn, visit func(key decider.Key, result Stored, unreadable error) error) error {
	return conn.Results().Scan(ctx, "", 0, func(message bus.Message) error {
		var result Stored
		unreadable := json.Unmarshal(message.Data, &result)
		return visit(keyOf(message), result, unreadable)
	})
}

// OfGame is a finished game's result, or bus.ErrNotFound.
func OfGame(ctx context.Context, conn *bus.Conn, game string) (protocol.Result, error) {
	if !ids.Valid(game) {
		return protocol.Result{}, bus.ErrNotFound
	}
	message, err := conn.Results().Last(ctx, subjectOf(decider.Key{Kind: decider.Game, ID: game}))
	if err != nil {
		return protocol.Result{}, err
	}
	return gameResultOf(message)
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
		entry := Entry{Seq: message.Seq, Key: keyOf(message)}
		if entry.Key.Kind != decider.Game {
			return visit(entry)
		}
		if result, err := gameResultOf(message); err == nil {
			entry.Game = &result
		} else {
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
	return keyOf(message), err
}

func gameResultOf(message bus.Message) (protocol.Result, error) {
	var stored struct {
		Result protocol.Result `json:"result"`
	}
	if err := json.Unmarshal(message.Data, &stored); err != nil {
		return protocol.Result{}, fmt.Errorf("result %d: %w", message.Seq, err)
	}
	if message.Subject != subjectOf(decider.Key{Kind: decider.Game, ID: stored.Result.Game}) {
		return protocol.Result{}, fmt.Errorf("result %d is not of its subject's game", message.Seq)
	}
	return stored.Result, nil
}
