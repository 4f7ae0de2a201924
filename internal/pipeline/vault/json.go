package vault

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"hellapagos/internal/pipeline/bus"
)

// Load reads a key's JSON. A missing key gives the zero value. No error quotes what is stored.
func Load[Stored any](ctx context.Context, b Bucket, key string) (Stored, error) {
	value, _, err := LoadAt[Stored](ctx, b, key)
	return value, err
}

// LoadAt is a Load that gives the revision too.
func LoadAt[Stored any](ctx context.Context, b Bucket, key string) (value Stored, revision uint64, err error) {
	data, revision, err := b.Get(ctx, key)
	switch {
	case errors.Is(err, bus.ErrNotFound):
		return value, 0, nil
	case err == nil && json.Unmarshal(data, &value) != nil:
		return value, 0, fmt.Errorf("the stored value of %s%s is damaged", b.prefix, key)
	}
	return value, revision, err
}

// Update stores what edit makes of a key's JSON, and gives it. If someone else writes in between, edit
// is called again with their value. Nothing is written if edit fails or changes nothing.
func Update[Stored any](ctx context.Context, b Bucket, key string, ttl time.Duration, edit func(*Stored) error) (Stored, error) {
	return UpdateWith(ctx, b, key, ttl, func(value *Stored) ([]Value, error) { return nil, edit(value) })
}

// UpdateWith is an Update that stores the values which edit gives in the same atomic batch.
func UpdateWith[Stored any](ctx context.Context, b Bucket, key string, ttl time.Duration, edit func(*Stored) ([]Value, error)) (Stored, error) {
	for {
		value, revision, err := LoadAt[Stored](ctx, b, key)
		if err != nil {
			return value, err
		}
		before, _ := json.Marshal(value)
		others, err := edit(&value)
		if err != nil {
			return value, err
		}
		after, err := json.Marshal(value)
		if err != nil || bytes.Equal(before, after) && len(others) == 0 {
			return value, err
		}
		if err := store(ctx, b.stream, append(others, b.Value(key, after, ttl).At(revision))...); !errors.Is(err, bus.ErrConflict) {
			return value, err
		}
	}
}
