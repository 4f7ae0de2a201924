package follow

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/gateway"
)

// watchTimeout outlasts the first reading of a large tournament's log.
const watchTimeout = 30 * time.Second

// Hub is a gateway's side of a topic. It has one subscription for each key that has readers.
type Hub[K Key, P any, R Reader] struct {
	Gateway *gateway.Gateway
	Topic   Topic[K, P]
	// Pace says over how long to spread the telling of a change among a key's readers, or Never.
	Pace func(key K, told, latest *P, readers int) time.Duration
	// Tell brings some readers up to date. For one key, only one call runs at a time.
	Tell func(ctx context.Context, key K, latest *P, readers []R)

	// mu also guards each subscription's users.
	mu            sync.Mutex
	subscriptions map[K]*subscription[K, P, R]
}

// subscription keeps the latest picture of one key for its audience.
type subscription[K Key, P any, R Reader] struct {
	hub      *Hub[K, P, R]
	key      K
	audience *audience[P, R]
	users    int
	ctx      context.Context
	stop     func()
	asking   singleflight.Group

	mu  sync.Mutex
	has stamp
	// epoch is the gateway's NameEpoch when it last asked for a fresh picture.
	epoch uint64
}

// Join returns once there is a picture for the reader, who is soon told it, or with the projector's refusal.
func (h *Hub[K, P, R]) Join(ctx context.Context, key K, reader R) (leave func(), _ error) {
	s, err := h.use(key)
	if err != nil {
		return nil, err
	}
	if err := s.freshen(ctx); err != nil {
		h.release(s)
		return nil, err
	}
	member := s.audience.add(reader)
	return func() {
		s.audience.remove(member)
		h.release(s)
	}, nil
}

func (h *Hub[K, P, R]) use(key K) (*subscription[K, P, R], error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if s := h.subscriptions[key]; s != nil {
		s.users++
		return s, nil
	}
	s := &subscription[K, P, R]{hub: h, key: key, users: 1}
	s.audience = newAudience[P, R](func(told, latest *P, readers int) time.Duration { return h.Pace(key, told, latest, readers) })
	unsubscribe, err := h.Topic.pushes().Subscribe(h.Gateway.Bus, subjectOf(key), s.take)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	s.ctx, s.stop = ctx, func() { cancel(); unsubscribe() }
	go s.keepWatching()
	go s.audience.keepTelling(ctx, func(latest *P, readers []R) { h.Tell(ctx, key, latest, readers) })
	if h.subscriptions == nil {
		h.subscriptions = map[K]*subscription[K, P, R]{}
	}
	h.subscriptions[key] = s
	return s, nil
}

func (h *Hub[K, P, R]) release(s *subscription[K, P, R]) {
	h.mu.Lock()
	defer h.mu.Unlock()
	s.users--
	if s.users == 0 {
		s.stop()
		delete(h.subscriptions, s.key)
	}
}

// take passes over a picture that a later one has overtaken.
func (s *subscription[K, P, R]) take(u update) {
	s.mu.Lock()
	defer s.mu.Unlock()
	picture := new(P)
	overtaken := u.Stamp.Run == s.has.Run && u.Stamp.Number <= s.has.Number
	if !overtaken && json.Unmarshal(u.Picture, picture) == nil {
		s.has = u.Stamp
		s.audience.show(picture)
	}
}

func (s *subscription[K, P, R]) keepWatching() {
	for bus.Tick(s.ctx, WatchInterval) {
		_ = s.freshen(s.ctx) // What fails is tried again at the next tick.
		s.mu.Lock()
		has := s.has
		s.mu.Unlock()
		_ = s.watch(has)
	}
}

func (s *subscription[K, P, R]) watch(has stamp) error {
	ctx, cancel := context.WithTimeout(s.ctx, watchTimeout)
	defer cancel()
	conn := s.hub.Gateway.Bus
	answer, err := s.hub.Topic.watches().AskOwner(ctx, conn, conn.PartitionOf(s.key.LogID()), watch[K]{s.key, has})
	if err == nil && answer.Picture != nil {
		s.take(answer)
	}
	return err
}

// freshen has a picture drawn if there is none, or if it may hold a name that has been erased since.
// All who come meanwhile share the one request.
func (s *subscription[K, P, R]) freshen(ctx context.Context) error {
	epoch := s.hub.Gateway.NameEpoch()
	s.mu.Lock()
	fresh := s.has != (stamp{}) && s.epoch >= epoch
	s.mu.Unlock()
	if fresh {
		return nil
	}
	asked := s.asking.DoChan(fmt.Sprint(epoch), func() (any, error) {
		err := s.watch(stamp{})
		if err == nil {
			s.mu.Lock()
			s.epoch = max(s.epoch, epoch)
			s.mu.Unlock()
		}
		return s, err
	})
	select {
	case answer := <-asked:
		return answer.Err
	case <-ctx.Done():
		return ctx.Err()
	}
}
