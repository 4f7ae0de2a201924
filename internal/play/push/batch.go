package push

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/reactor"
)

const (
	// A batch goes in parts, and asks before each who is still to be told.
	partSize = 2500
	// Those whose push failed get another after firstRetry, and then after twice as long each time.
	firstRetry = 2 * time.Second
	maxRetries = 8
	// A batch that its task has left, as when the partition changed hands, is forgotten.
	forgetAfter = 30 * time.Minute
)

// batch is how far a SendOnce has come. It is in memory only, so after a crash some get a push again, which replaces the first.
type batch struct {
	running sync.Mutex
	forget  *time.Timer
	// deliveries has those who have had their turn, by player.
	deliveries map[string]*delivery
	retries    int
	retryAt    time.Time
}

// SendOnce is the reactor's work for one occasion, which the parts of a key name. due gives the messages that the present
// state calls for, at most one a player. However many those are, the vault gets one note, when all are done.
func (s *Service) SendOnce(ctx context.Context, due func() ([]Message, error), key ...string) error {
	keys, err := s.loadKeys(ctx)
	if err != nil || keys == nil {
		return err
	}
	id := ids.Derive(key...)
	b := s.batchOf(id)
	if !b.running.TryLock() {
		return reactor.LaterError{At: time.Now().Add(firstRetry)}
	}
	defer b.running.Unlock()
	b.forget.Reset(forgetAfter)
	if time.Now().Before(b.retryAt) {
		return reactor.LaterError{At: b.retryAt}
	}
	if _, _, err = s.sent.Get(ctx, id); errors.Is(err, bus.ErrNotFound) {
		err = s.advance(ctx, keys, id, b, due)
	}
	if err == nil {
		b.forget.Stop()
		s.batches.Delete(id)
	}
	return err
}

func (s *Service) batchOf(id string) *batch {
	fresh := &batch{deliveries: map[string]*delivery{}, forget: time.AfterFunc(forgetAfter, func() { s.batches.Delete(id) })}
	kept, known := s.batches.LoadOrStore(id, fresh)
	if known {
		fresh.forget.Stop()
	}
	b, _ := kept.(*batch)
	return b
}

// advance sends the next part. It gives nil once there is no more to do.
func (s *Service) advance(ctx context.Context, keys *siteKeys, id string, b *batch, due func() ([]Message, error)) error {
	all, err := due()
	if err != nil || len(all) == 0 {
		return err
	}
	crowd, deadline := len(all), all[0].Deadline
	untold := slices.DeleteFunc(all, func(message Message) bool {
		_, hadTurn := b.deliveries[message.Player]
		return hadTurn
	})
	if part := untold[:min(len(untold), partSize)]; len(part) > 0 {
		deliveries, err := s.send(ctx, keys, part, crowd)
		if err != nil {
			return err
		}
		for i, message := range part {
			b.deliveries[message.Player] = &deliveries[i]
		}
	}
	if len(untold) > partSize {
		return reactor.LaterError{At: time.Now()}
	}
	// Asked first, so that a straggler that fails just now is not missed.
	straggling := b.has(underWay)
	if b.retries < maxRetries && b.has(failed) {
		b.retryFailed()
		return reactor.LaterError{At: b.retryAt}
	}
	if straggling {
		return reactor.LaterError{At: time.Now().Add(firstRetry)}
	}
	return s.sent.Put(ctx, id, []byte("{}"), ttlUntil(deadline))
}

func (b *batch) has(wanted outcome) bool {
	for _, d := range b.deliveries {
		if d.outcome() == wanted {
			return true
		}
	}
	return false
}

// retryFailed gives those whose push failed another turn.
func (b *batch) retryFailed() {
	maps.DeleteFunc(b.deliveries, func(_ string, d *delivery) bool { return d.outcome() == failed })
	b.retryAt = time.Now().Add(firstRetry << b.retries)
	b.retries++
}
