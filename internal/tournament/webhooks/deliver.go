package webhooks

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/reactor"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/feed"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
	"hellapagos/internal/tournament/texts"
)

const (
	// A receiver that hangs holds a slot until its request times out, so there are many.
	hooksAtOnce = 1000
	// Progress is stored after each burst, so a crash repeats no more than that.
	burstTime = time.Second
	// An idle webhook looks at its tournament no more often than shortestIdle, however many people join.
	shortestIdle, longestIdle = 50 * time.Millisecond, time.Hour
)

// Handlers give each webhook one task, which lasts until its tournament has finished. What is announced
// or ruled after that has a task of its own.
func (s *Service) Handlers() []reactor.Handler {
	handlers := []reactor.Handler{
		reactor.On("deliver-webhook", func(ctx context.Context, cause reactor.Cause[*rules.WebhookAdded]) error {
			return s.deliver(ctx, cause.ID, cause.Event.ID)
		}),
		reactor.When("deliver-webhook", (*rules.Audited).IsPublic, func(ctx context.Context, cause reactor.Cause[*rules.Audited]) error {
			return s.deliverAfterEnd(ctx, cause.ID)
		}),
		// A backup that was under way as the tournament finished has its log from before that, and no task.
		reactor.When("deliver-webhook", (*rules.StatusChanged).Ends, func(ctx context.Context, cause reactor.Cause[*rules.StatusChanged]) error {
			return s.deliverAfterEnd(ctx, cause.ID)
		}),
		reactor.On("deliver-webhook", func(ctx context.Context, cause reactor.Cause[*rules.PutBack]) error {
			return s.deliverAfterEnd(ctx, cause.ID)
		}),
	}
	for i := range handlers {
		handlers[i] = handlers[i].Unawaited().Concurrent(hooksAtOnce)
	}
	return append(handlers,
		reactor.On("shred-webhook", s.shred),
		reactor.On("pass-webhooks-on", passOnAfter[*rules.RepeatPlanned](s)).Unawaited(),
		reactor.On("pass-webhooks-on", passOnAfter[*rules.WebhookAdded](s)).Unawaited(),
	)
}

func (s *Service) shred(ctx context.Context, cause reactor.Cause[*rules.WebhookRemoved]) error {
	return errors.Join(
		s.Texts.Shred(ctx, texts.Ref{Tournament: cause.ID, Key: cause.Event.Key, Author: cause.Event.By}),
		s.progress.Delete(ctx, cause.ID+"."+cause.Event.ID),
	)
}

// peek spares the service's memory a tournament that has nothing to deliver.
func (s *Service) peek(ctx context.Context, tournament string, look func(*rules.State)) error {
	return s.partition.Read(ctx, rules.Log(tournament), func(fold *decider.Fold) error {
		state, _ := fold.State.(*rules.State)
		look(state)
		return nil
	})
}

func (s *Service) deliverAfterEnd(ctx context.Context, tournament string) error {
	var hooks []rules.Webhook
	err := s.peek(ctx, tournament, func(state *rules.State) {
		if state.Ended() {
			hooks = slices.Clone(state.Webhooks)
		}
	})
	results := make([]error, len(hooks))
	var all sync.WaitGroup
	for i, hook := range hooks {
		all.Go(func() {
			defer decider.Contain(&results[i])
			results[i] = s.deliver(ctx, tournament, hook.ID)
		})
	}
	all.Wait()
	return cmp.Or(err, soonest(results))
}

// soonest is the result that has a task run again first: a failure, or else the earliest LaterError.
func soonest(results []error) error {
	var first *reactor.LaterError
	for _, err := range results {
		later, putOff := errors.AsType[reactor.LaterError](err)
		if err != nil && !putOff {
			return err
		}
		if putOff && (first == nil || later.At.Before(first.At)) {
			first = &later
		}
	}
	if first == nil {
		return nil
	}
	return *first
}

// deliver sends a webhook some of what it is owed. It gives nil once the webhook's task is over.
func (s *Service) deliver(ctx context.Context, tournament, id string) error {
	if _, taken := s.delivering.LoadOrStore(id, nil); taken {
		return reactor.LaterError{At: time.Now().Add(burstTime)}
	}
	defer s.delivering.Delete(id)
	var hook rules.Webhook
	var exists, finished, down bool
	var done, length int
	key := tournament + "." + id
	p, err := vault.Load[progress](ctx, s.progress, key)
	unread := s.peek(ctx, tournament, func(state *rules.State) {
		hook, exists = state.Webhook(id)
		finished, down, length = state.Finished(), state.Down, len(state.EventFeed)
		// After a restore, Done may count events that the log has lost, and whose IDs go to new ones.
		done = max(min(p.Done, state.FeedLengthAt(p.DoneAt)), hook.After)
	})
	switch {
	case unread != nil || err != nil:
		return cmp.Or(unread, err)
	case !exists:
		return s.progress.Delete(ctx, key)
	case p.Off, finished && (down || done >= length):
		return nil
	case down || done >= length:
		bus.Pause(ctx, shortestIdle)
		return reactor.LaterError{At: time.Now().Add(longestIdle), OrOnRecord: true}
	case time.Now().Before(p.RetryAt):
		return reactor.LaterError{At: p.RetryAt}
	}
	t, err := s.Open(ctx, tournament)
	if err != nil {
		return err
	}
	to, err := s.receiverOf(ctx, tournament, hook)
	if err != nil || to.URL == "" {
		return err
	}
	return cmp.Or(s.burst(ctx, t, hook, to, done, length), error(reactor.LaterError{At: time.Now()}))
}

// burst sends the events after done, up to last, until one fails or its time is up. It then stores the progress.
func (s *Service) burst(ctx context.Context, t *service.Tournament, hook rules.Webhook, to receiver, done, last int) error {
	var attempts []attempt
	var doneAt time.Time
	for began := time.Now(); done < last && time.Since(began) < burstTime; done++ {
		event, err := feed.Read(ctx, t, done+1)
		if err != nil {
			return err
		}
		if !stillServed(t, hook) {
			break
		}
		if !wants(hook, event) {
			doneAt = event.At
			continue
		}
		outcome, err := s.post(ctx, t, hook, to, event)
		if err != nil {
			return err
		}
		attempts = append(attempts, attempt{deliveryOf(event, outcome), outcome.RetryAfter})
		if !outcome.Accepted() {
			break
		}
		doneAt = event.At
	}
	_, err := vault.Update(ctx, s.progress, t.ID+"."+hook.ID, 0, func(p *progress) error {
		if !doneAt.IsZero() {
			p.Done, p.DoneAt = done, doneAt
			p.moveOn() // Also past an event that failed, and is no longer wanted.
		}
		for _, one := range attempts {
			p.note(one)
		}
		return nil
	})
	return err
}

func stillServed(t *service.Tournament, hook rules.Webhook) (served bool) {
	t.View(func(state *rules.State) {
		_, exists := state.Webhook(hook.ID)
		served = exists && !state.Down
	})
	return served
}

// wants spares a chat the announcements whose words are gone.
func wants(hook rules.Webhook, event protocol.FeedEvent) bool {
	wordless := event.Type == protocol.FeedAnnouncement && event.Data.Text == ""
	return slices.Contains(hook.Types, event.Type) && (hook.Format == protocol.WebhookStandard || !wordless)
}
