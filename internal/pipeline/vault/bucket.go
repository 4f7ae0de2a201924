// Package vault keeps what must be erasable or secret, and so cannot stand in a log: names, words, keys and codes.
// A value stands alone, as an account does, or belongs to a command and is staged before it.
package vault

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
)

// Bucket is a set of keys with one value each, for data that is no part of the log. A key is IDs
// (see ids.Valid) joined by dots. A value that is replaced stays on disk for a while, so keep
// what must be erasable under a key that is written once, and Shred it.
type Bucket struct {
	stream bus.Stream
	prefix string
}

// NewBucket needs no set-up: all buckets share one stream.
func NewBucket(conn *bus.Conn, name string) Bucket { return Bucket{conn.Store(), "kv." + name + "."} }

func validKey(key string) bool {
	for part := range strings.SplitSeq(key, ".") {
		if !ids.Valid(part) {
			return false
		}
	}
	return true
}

// Get gives a key's value and revision, or ErrNotFound.
func (b Bucket) Get(ctx context.Context, key string) ([]byte, uint64, error) {
	if !validKey(key) {
		return nil, 0, bus.ErrNotFound
	}
	message, err := b.stream.Last(ctx, b.prefix+key)
	return message.Data, message.Seq, err
}

// Last gives the newest value whose key matches a pattern, or ErrNotFound.
func (b Bucket) Last(ctx context.Context, pattern string) ([]byte, error) {
	message, err := b.stream.Last(ctx, b.prefix+pattern)
	return message.Data, err
}

// Value is a write that is yet to be made.
type Value struct{ write bus.Outgoing }

// Value expires after ttl (a second or more), or never if that is 0.
func (b Bucket) Value(key string, data []byte, ttl time.Duration) Value {
	return Value{bus.Outgoing{Subject: b.prefix + key, Data: data, TTL: ttl}}
}

// At makes the write give ErrConflict unless its key is at the revision, which is 0 for a missing key.
func (v Value) At(revision uint64) Value {
	v.write.After = &revision
	return v
}

// store writes all of the values or none.
func store(ctx context.Context, stream bus.Stream, values ...Value) error {
	writes := make([]bus.Outgoing, len(values))
	for i, value := range values {
		if !validKey(value.write.Subject) {
			return errors.New("not a key of the vault")
		}
		writes[i] = value.write
	}
	return stream.WriteAll(ctx, writes...)
}

// Put sets a key.
func (b Bucket) Put(ctx context.Context, key string, data []byte, ttl time.Duration) error {
	return store(ctx, b.stream, b.Value(key, data, ttl))
}

// Create is a Put that gives ErrConflict if the key exists.
func (b Bucket) Create(ctx context.Context, key string, data []byte, ttl time.Duration) error {
	return store(ctx, b.stream, b.Value(key, data, ttl).At(0))
}

// Shred removes a key and overwrites its value on disk. A missing key is no error.
func (b Bucket) Shred(ctx context.Context, key string) error {
	return b.remove(ctx, key, b.stream.Shred)
}

// Delete is a cheap Shred, which leaves the value on disk for a while.
func (b Bucket) Delete(ctx context.Context, key string) error {
	return b.remove(ctx, key, b.stream.Delete)
}

// ShredAll shreds the keys that match a pattern.
func (b Bucket) ShredAll(ctx context.Context, pattern string) error {
	return b.Each(ctx, pattern, 0, func(key string, _ []byte, _ uint64) error { return b.Shred(ctx, key) })
}

func (b Bucket) remove(ctx context.Context, key string, removeAt func(context.Context, uint64) error) error {
	_, revision, err := b.Get(ctx, key)
	if err == nil {
		if err = removeAt(ctx, revision); err != nil {
			// Someone else may have removed it in between.
			if _, _, again := b.Get(ctx, key); errors.Is(again, bus.ErrNotFound) {
				return nil
			}
		}
	}
	if errors.Is(err, bus.ErrNotFound) {
		return nil
	}
	return err
}

// Each visits the keys that match a pattern (">" for all, "a.*" for those under a), in the order
// of their revisions, from after the given one.
func (b Bucket) Each(ctx context.Context, pattern string, afterRevision uint64, visit func(key string, value []byte, revision uint64) error) error {
	return b.stream.Read(ctx, b.prefix+pattern, afterRevision, func(message bus.Message) error {
		return visit(strings.TrimPrefix(message.Subject, b.prefix), message.Data, message.Seq)
	})
}

// Entry is a key of a bucket, with its value.
type Entry struct {
	Key      string
	Value    []byte
	Revision uint64
}

var errEnough = errors.New("read far enough")

// Newest gives up to count of the keys that match a pattern and lie below a revision (0 for all), newest
// first. A stream is read only forwards, so it reads ever longer stretches, each before the last.
func (b Bucket) Newest(ctx context.Context, pattern string, below uint64, count int) ([]Entry, error) {
	if below == 0 {
		last, err := b.stream.Last(ctx, b.prefix+pattern)
		if errors.Is(err, bus.ErrNotFound) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		below = last.Seq + 1
	}
	var found []Entry
	for length := uint64(max(count, 1)); len(found) < count && below > 1; length *= 2 {
		after := below - 1 - min(length, below-1)
		var stretch []Entry
		err := b.Each(ctx, pattern, after, func(key string, value []byte, revision uint64) error {
			if revision >= below {
				return errEnough
			}
			stretch = append(stretch, Entry{key, value, revision})
			return nil
		})
		if err != nil && !errors.Is(err, errEnough) {
			return nil, err
		}
		slices.Reverse(stretch)
		found, below = append(found, stretch...), after+1
	}
	return found[:min(len(found), count)], nil
}
