package bus

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"hellapagos/internal/pipeline/ids"
)

// Bucket is a set of keys with one value each, for data that is no part of the log. A key is IDs
// (see ids.Valid) joined by dots. A value that is replaced stays on disk for a while, so keep
// what must be erasable under a key that is written once, and Shred it.
type Bucket struct {
	stream Stream
	prefix string
}

// Bucket needs no set-up: all buckets share one stream.
func (c *Conn) Bucket(name string) Bucket { return Bucket{c.Stream(storeStream), "kv." + name + "."} }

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
		return nil, 0, ErrNotFound
	}
	message, err := b.stream.Last(ctx, b.prefix+key)
	return message.Data, message.Seq, err
}

// Put sets a key, which expires after ttl (a second or more), or never if that is 0.
func (b Bucket) Put(ctx context.Context, key string, value []byte, ttl time.Duration) error {
	return b.write(ctx, key, b.message(key, value, ttl))
}

// Create is a Put that gives ErrConflict if the key exists.
func (b Bucket) Create(ctx context.Context, key string, value []byte, ttl time.Duration) error {
	return b.putAt(ctx, key, value, ttl, 0)
}

// putAt is a Put that gives ErrConflict unless the key is at the revision.
func (b Bucket) putAt(ctx context.Context, key string, value []byte, ttl time.Duration, revision uint64) error {
	return b.write(ctx, key, expecting(b.message(key, value, ttl), revision))
}

// Load reads a key's JSON. A missing key gives the zero value. No error quotes what is stored.
func Load[Value any](ctx context.Context, b Bucket, key string) (Value, error) {
	value, _, err := loadAt[Value](ctx, b, key)
	return value, err
}

func loadAt[Value any](ctx context.Context, b Bucket, key string) (value Value, revision uint64, err error) {
	data, revision, err := b.Get(ctx, key)
	switch {
	case errors.Is(err, ErrNotFound):
		return value, 0, nil
	case err == nil && json.Unmarshal(data, &value) != nil:
		return value, 0, fmt.Errorf("the stored value of %s%s is damaged", b.prefix, key)
	}
	return value, revision, err
}

// Update stores what edit makes of a key's JSON, and gives it. If someone else writes in between, edit
// is called again with their value. Nothing is written if edit fails or changes nothing.
func Update[Value any](ctx context.Context, b Bucket, key string, ttl time.Duration, edit func(*Value) error) (Value, error) {
	for {
		value, revision, err := loadAt[Value](ctx, b, key)
		if err != nil {
			return value, err
		}
		before, _ := json.Marshal(value)
		if err := edit(&value); err != nil {
			return value, err
		}
		after, err := json.Marshal(value)
		if err != nil || bytes.Equal(before, after) {
			return value, err
		}
		if err := b.putAt(ctx, key, after, ttl, revision); !errors.Is(err, ErrConflict) {
			return value, err
		}
	}
}

func (b Bucket) message(key string, value []byte, ttl time.Duration) *nats.Msg {
	msg := &nats.Msg{Subject: b.prefix + key, Data: value}
	if ttl > 0 {
		msg.Header = nats.Header{jetstream.MsgTTLHeader: {ttl.String()}}
	}
	return msg
}

func (b Bucket) write(ctx context.Context, key string, msg *nats.Msg) error {
	if !validKey(key) {
		return fmt.Errorf("not a key of %s", b.prefix)
	}
	_, err := b.stream.publish(ctx, msg)
	return err
}

// Shred removes a key and overwrites its value on disk. A missing key is no error.
func (b Bucket) Shred(ctx context.Context, key string) error {
	return b.remove(ctx, key, b.stream.Shred)
}

// Delete is a cheap Shred, which leaves the value on disk for a while.
func (b Bucket) Delete(ctx context.Context, key string) error {
	return b.remove(ctx, key, func(ctx context.Context, revision uint64) error {
		return b.stream.call(ctx, func(ctx context.Context, handle jetstream.Stream) error {
			return handle.DeleteMsg(ctx, revision)
		})
	})
}

func (b Bucket) remove(ctx context.Context, key string, removeAt func(context.Context, uint64) error) error {
	_, revision, err := b.Get(ctx, key)
	if err == nil {
		if err = removeAt(ctx, revision); err != nil {
			// Someone else may have removed it in between.
			if _, _, again := b.Get(ctx, key); errors.Is(again, ErrNotFound) {
				return nil
			}
		}
	}
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

// Each visits the keys that match a pattern (">" for all, "a.*" for those under a), in the order
// of their revisions, from after the given one.
func (b Bucket) Each(ctx context.Context, pattern string, afterRevision uint64, visit func(key string, value []byte, revision uint64) error) error {
	return b.stream.Read(ctx, b.prefix+pattern, afterRevision, func(message Message) error {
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
		if errors.Is(err, ErrNotFound) {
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
