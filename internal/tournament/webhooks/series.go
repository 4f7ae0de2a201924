package webhooks

import (
	"cmp"
	"context"
	"slices"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/reactor"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
)

const (
	passOnAhead = 10 * time.Minute
	// lookAgain is how long a task waits for the next tournament to be created, or for an attempt to be made.
	lookAgain = 2 * time.Second
)

func passOnAfter[Event any](s *Service) func(context.Context, reactor.Cause[Event]) error {
	return func(ctx context.Context, cause reactor.Cause[Event]) error { return s.passOn(ctx, cause.ID) }
}

// passOn gives the next of a series this tournament's webhooks. It waits until this one ends or the next is about
// to start, by when a receiver has shown whether it is alive. Otherwise a dead one would get a new day each time.
// If the next has begun or ended by then, its copy is sent what it has missed, and is passed on in turn.
func (s *Service) passOn(ctx context.Context, tournament string) error {
	var hooks []rules.Webhook
	var due time.Time
	err := s.peek(ctx, tournament, func(state *rules.State) {
		if state.Next != nil && !state.Down {
			hooks = slices.Clone(state.Webhooks)
		}
		if state.Next != nil && !state.Ended() {
			due = state.Next.Start.Add(-passOnAhead)
		}
	})
	if err != nil || len(hooks) == 0 {
		return err
	}
	if time.Now().Before(due) {
		return reactor.LaterError{At: due, OrOnRecord: true}
	}
	t, err := s.OpenFold(ctx, tournament)
	if err != nil {
		return err
	}
	next, err := service.Ask(ctx, s.Bus, service.Overview, service.Question{Tournament: t.Key.NextID()})
	if protocol.CodeOf(err) == protocol.NotFound {
		return reactor.LaterError{At: time.Now().Add(lookAgain)}
	}
	if err != nil {
		return err
	}
	results := make([]error, len(hooks))
	for i, hook := range hooks {
		results[i] = s.passOneOn(ctx, tournament, next.ID, hook)
	}
	return soonest(results)
}

func (s *Service) passOneOn(ctx context.Context, tournament, next string, hook rules.Webhook) error {
	to, unread := s.receiverOf(ctx, tournament, hook)
	p, err := vault.Load[progress](ctx, s.progress, tournament+"."+hook.ID)
	if err := cmp.Or(unread, err); err != nil || to.URL == "" || p.Off {
		return err
	}
	if p.Failures > 0 {
		return reactor.LaterError{At: time.Now().Add(max(time.Until(p.RetryAt), 0) + lookAgain)}
	}
	copied := addition{
		ID: ids.Derive(next, hook.ID), Secret: to.Secret, Since: cmp.Or(hook.Since, hook.Added),
		NewWebhook: protocol.NewWebhook{URL: to.URL, Format: hook.Format, Types: hook.Types},
	}
	_, err = service.Ask(ctx, s.Bus, addQuery, service.Request[addition]{Tournament: next, By: hook.By, Body: copied})
	return protocol.UnlessRefused(err) // Whoever added it may be no organiser there.
}

func removedCopies(conn *bus.Conn) vault.Bucket { return vault.NewBucket(conn, "webhook-removed") }

// KeepRemoved is for a restore. A series would otherwise make a copy again that was made and removed after the backup.
func KeepRemoved(ctx context.Context, conn *bus.Conn, tournament, id string) error {
	return removedCopies(conn).Put(ctx, tournament+"."+id, []byte("true"), 0)
}

// checkCopy keeps a series from adding a webhook that was removed, or an address that an organiser has added by hand.
func (s *Service) checkCopy(ctx context.Context, t *service.Tournament, added addition) error {
	if added.Secret == "" {
		return nil
	}
	if removed, err := vault.Load[bool](ctx, removedCopies(s.Bus), t.ID+"."+added.ID); err != nil || removed {
		return cmp.Or(err, rules.ErrNoWebhook)
	}
	var hooks []rules.Webhook
	t.View(func(state *rules.State) { hooks = slices.Clone(state.Webhooks) })
	for _, hook := range hooks {
		if to, err := s.receiverOf(ctx, t.ID, hook); err != nil || to.URL == added.URL {
			return cmp.Or(err, protocol.Refuse(protocol.Conflict, "the tournament has a webhook with that address already"))
		}
	}
	return nil
}
