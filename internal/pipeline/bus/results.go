package bus

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

// StoredResult is one message of the results stream.
type StoredResult struct {
	Format int `json:"format"`
	// FirstSeq and LastSeq bound the game's log in its event stream.
	FirstSeq uint64          `json:"first_seq"`
	LastSeq  uint64          `json:"last_seq"`
	Result   json.RawMessage `json:"result"`
}

// Results is the stream of finished games, with the subjects "result.KIND.ID".
func (c *Conn) Results() Stream { return c.Stream(resultStream) }

func resultSubject(key decider.Key) string { return "result." + key.Kind + "." + key.ID }

// StoreResult adds a finished log's result, unless it is there already.
func (c *Conn) StoreResult(ctx context.Context, key decider.Key, result StoredResult) error {
	result.Format = c.Installation().Format
	data, err := json.Marshal(result)
	if err != nil {
		return err
	}
	if _, err = c.Results().AppendAfter(ctx, resultSubject(key), data, 0); errors.Is(err, ErrConflict) {
		// The rival write may only be in flight, and could still fail.
		_, err = c.Results().Last(ctx, resultSubject(key))
	}
	return err
}

// ScanResults visits every result, of any kind of log, in order. One that cannot be read comes with an error.
func (c *Conn) ScanResults(ctx context.Context, visit func(key decider.Key, result StoredResult, unreadable error) error) error {
	return c.Results().Scan(ctx, "", 0, func(message Message) error {
		kind, id, _ := strings.Cut(strings.TrimPrefix(message.Subject, "result."), ".")
		var result StoredResult
		unreadable := json.Unmarshal(message.Data, &result)
		return visit(decider.Key{Kind: kind, ID: id}, result, unreadable)
	})
}

// GameResult is a finished game's result, or ErrNotFound.
func (c *Conn) GameResult(ctx context.Context, game string) (protocol.Result, error) {
	if !ids.Valid(game) {
		return protocol.Result{}, ErrNotFound
	}
	message, err := c.Results().Last(ctx, resultSubject(decider.Key{Kind: decider.Game, ID: game}))
	if err != nil {
		return protocol.Result{}, err
	}
	return gameResultOf(message)
}

// GameResultAt is the game's result that FollowGameResults gave with this sequence, or ErrNotFound.
func (c *Conn) GameResultAt(ctx context.Context, seq uint64) (protocol.Result, error) {
	message, err := c.Results().Next(ctx, ">", seq-1)
	if err != nil {
		return protocol.Result{}, err
	}
	if message.Seq != seq || !strings.HasPrefix(message.Subject, resultSubject(decider.Key{Kind: decider.Game})) {
		return protocol.Result{}, ErrNotFound
	}
	return gameResultOf(message)
}

// FollowGameResults reads finished games in the order that defines ratings, as Stream.Follow does.
// A result that cannot be read stays in the stream, and is named in the log.
func (c *Conn) FollowGameResults(ctx context.Context, afterSeq uint64, visit func(seq uint64, result protocol.Result) error, caughtUp func() error) error {
	return c.Results().Follow(ctx, "", afterSeq, func(message Message) error {
		if !strings.HasPrefix(message.Subject, resultSubject(decider.Key{Kind: decider.Game})) {
			return nil
		}
		result, err := gameResultOf(message)
		if err != nil {
			c.log.Error("a result cannot be read, and is left out", "stream", resultStream, "subject", message.Subject, "error", err)
			return nil
		}
		return visit(message.Seq, result)
	}, caughtUp)
}

// ServeFromResults follows the games' results until ctx ends, and answers a singleton's service once it has caught up.
func (c *Conn) ServeFromResults(ctx context.Context, service rpc.Service, afterSeq uint64, visit func(seq uint64, result protocol.Result) error) error {
	stop := func() {}
	defer func() { stop() }()
	err := c.FollowGameResults(ctx, afterSeq, visit, func() error {
		stopService, err := service.StartOwner(c, 0)
		if err == nil {
			stop = stopService
		}
		return err
	})
	if ctx.Err() != nil {
		return nil
	}
	return err
}

func gameResultOf(message Message) (protocol.Result, error) {
	var stored struct {
		Result protocol.Result `json:"result"`
	}
	if err := json.Unmarshal(message.Data, &stored); err != nil {
		return protocol.Result{}, fmt.Errorf("result %d: %w", message.Seq, err)
	}
	if message.Subject != resultSubject(decider.Key{Kind: decider.Game, ID: stored.Result.Game}) {
		return protocol.Result{}, fmt.Errorf("result %d is not of its subject's game", message.Seq)
	}
	return stored.Result, nil
}
