// Package cache is otter, instantiated once. Go compiles a generic type again in every package that can
// reach an instance of it, and for otter that takes seconds each time. So no other package imports it.
package cache

import (
	"context"
	"iter"
	"time"

	"github.com/maypok86/otter/v2"
)

// Options bound a cache. All but Size may be left out.
type Options struct {
	// Size is the most entries or, with Weigh, their greatest total weight.
	Size  uint32
	Weigh func(value any) uint32
	// An entry expires Lifetime after it was written, or IdleTime after it was last used.
	Lifetime, IdleTime time.Duration
	// RefreshAfter is the age at which Get has an entry loaded again, in the background.
	RefreshAfter time.Duration
}

// Cache is safe for concurrent use. Its methods are otter's.
type Cache[Key comparable, Value any] struct{ store }

type loader = func(context.Context, any) (any, error)

// store is an interface so that importers cannot reach otter's types.
type store interface {
	get(ctx context.Context, key any, load loader) (any, error)
	refreshIfDue(ctx context.Context, key any, load loader, patience time.Duration)
	GetIfPresent(key any) (any, bool)
	ComputeIfAbsent(key any, compute func() (any, bool)) (any, bool)
	Set(key, value any) (any, bool)
	Invalidate(key any) (any, bool)
	InvalidateAll()
	All() iter.Seq2[any, any]
}

// New makes an empty cache.
func New[Key comparable, Value any](options Options) *Cache[Key, Value] {
	return &Cache[Key, Value]{newStore(options)}
}

// calmClock has expired entries cleared away twice a minute. Each second, as otter would, a hundred
// caches are most of what an idle server does. An expired entry is never given out, either way.
type calmClock struct{ began time.Time }

func (c calmClock) NowNano() int64 { return c.began.UnixNano() + int64(time.Since(c.began)) }

func (calmClock) Tick(time.Duration) <-chan time.Time { return time.Tick(30 * time.Second) }

type otterStore struct{ *otter.Cache[any, any] }

//go:noinline
func newStore(o Options) store {
	options := &otter.Options[any, any]{MaximumSize: int(o.Size), Logger: &otter.NoopLogger{}, Clock: calmClock{time.Now()}}
	if o.Weigh != nil {
		options.MaximumSize, options.MaximumWeight = 0, uint64(o.Size)
		options.Weigher = func(_, value any) uint32 { return o.Weigh(value) }
	}
	if o.Lifetime > 0 {
		options.ExpiryCalculator = otter.ExpiryWriting[any, any](o.Lifetime)
	}
	if o.IdleTime > 0 {
		options.ExpiryCalculator = otter.ExpiryAccessing[any, any](o.IdleTime)
	}
	if o.RefreshAfter > 0 {
		options.RefreshCalculator = otter.RefreshWriting[any, any](o.RefreshAfter)
	}
	return otterStore{otter.Must(options)}
}

func (s otterStore) get(ctx context.Context, key any, load loader) (any, error) {
	return s.Get(ctx, key, otter.LoaderFunc[any, any](load))
}

func (s otterStore) refreshIfDue(ctx context.Context, key any, load loader, patience time.Duration) {
	if kept, found := s.GetEntry(key); found && kept.RefreshableAfter() <= 0 {
		select {
		case <-s.Refresh(ctx, key, otter.LoaderFunc[any, any](load)):
		case <-time.After(patience):
		}
	}
}

func as[Value any](value any) Value {
	typed, _ := value.(Value)
	return typed
}

func untyped[Key, Value any](load func(context.Context, Key) (Value, error)) loader {
	return func(ctx context.Context, key any) (any, error) { return load(ctx, as[Key](key)) }
}

// Get loads a missing value, once for all who ask meanwhile. It keeps no error, and no value whose key was invalidated meanwhile.
func (c *Cache[Key, Value]) Get(ctx context.Context, key Key, load func(context.Context, Key) (Value, error)) (Value, error) {
	value, err := c.get(ctx, key, untyped(load))
	return as[Value](value), err
}

// RefreshIfDue has a value that is past RefreshAfter loaded again, and waits a little for that.
func (c *Cache[Key, Value]) RefreshIfDue(ctx context.Context, key Key, load func(context.Context, Key) (Value, error), patience time.Duration) {
	c.refreshIfDue(ctx, key, untyped(load), patience)
}

// GetIfPresent never loads.
func (c *Cache[Key, Value]) GetIfPresent(key Key) (Value, bool) {
	value, found := c.store.GetIfPresent(key)
	return as[Value](value), found
}

// GetOrMake makes a missing value, which must be quick.
func (c *Cache[Key, Value]) GetOrMake(key Key, build func() Value) Value {
	value, _ := c.ComputeIfAbsent(key, func() (any, bool) { return build(), false })
	return as[Value](value)
}

// Set keeps a value.
func (c *Cache[Key, Value]) Set(key Key, value Value) { c.store.Set(key, value) }

// Invalidate drops a value.
func (c *Cache[Key, Value]) Invalidate(key Key) { c.store.Invalidate(key) }

// All visits what is kept, in no order.
func (c *Cache[Key, Value]) All() iter.Seq2[Key, Value] {
	return func(yield func(Key, Value) bool) {
		for key, value := range c.store.All() {
			if !yield(as[Key](key), as[Value](value)) {
				return
			}
		}
	}
}
