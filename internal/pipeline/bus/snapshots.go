package bus

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/klauspost/compress/snappy"

	"hellapagos/internal/pipeline/ids"
)

const snapshotChunkBytes = 512 << 10

// snapshotHead is written last, so a snapshot that was cut short is never read.
type snapshotHead struct {
	Generation string `json:"generation"`
	Sum        []byte `json:"sum"`
}

func snapshotSubject(name, part string) string { return "snapshot." + name + "." + part }

// SaveSnapshot replaces the disposable data, of any size, that is kept under a name (an ID).
func (c *Conn) SaveSnapshot(ctx context.Context, name string, data []byte) error {
	stream := c.Stream(snapshotStream)
	packed := snappy.Encode(nil, data)
	sum := sha256.Sum256(packed)
	head := snapshotHead{ids.New(), sum[:]}
	var firstSeq uint64
	for chunk := range slices.Chunk(packed, snapshotChunkBytes) {
		seq, err := stream.Append(ctx, snapshotSubject(name, head.Generation), chunk)
		if err != nil {
			return err
		}
		if firstSeq == 0 {
			firstSeq = seq
		}
	}
	encoded, _ := json.Marshal(head)
	if _, err := stream.Append(ctx, snapshotSubject(name, "head"), encoded); err != nil {
		return err
	}
	if firstSeq == 1 {
		return nil
	}
	return stream.Purge(ctx, snapshotSubject(name, "*"), firstSeq)
}

// LoadSnapshot gives what was saved under a name, or ErrNotFound if it is missing or damaged.
func (c *Conn) LoadSnapshot(ctx context.Context, name string) ([]byte, error) {
	stream := c.Stream(snapshotStream)
	message, err := stream.Last(ctx, snapshotSubject(name, "head"))
	if err != nil {
		return nil, err
	}
	var head snapshotHead
	if json.Unmarshal(message.Data, &head) != nil || !ids.Valid(head.Generation) {
		return nil, ErrNotFound
	}
	var packed []byte
	err = stream.Read(ctx, snapshotSubject(name, head.Generation), 0, func(chunk Message) error {
		packed = append(packed, chunk.Data...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if sum := sha256.Sum256(packed); !bytes.Equal(sum[:], head.Sum) {
		return nil, ErrNotFound
	}
	data, err := snappy.Decode(nil, packed)
	if err != nil {
		return nil, errors.Join(ErrNotFound, err)
	}
	return data, nil
}

// DropSnapshots throws every snapshot away.
func (c *Conn) DropSnapshots(ctx context.Context) error {
	return c.Stream(snapshotStream).Purge(ctx, snapshotSubject("*", "*"), 0)
}

// epochSubject is in a stream that no backup holds, so a restored installation has a new epoch.
const epochSubject = "snapshot.epoch"

// CacheEpoch is an ID that stays the same until DropCaches or a restore. A cache made under another is void.
func (c *Conn) CacheEpoch(ctx context.Context) (string, error) {
	stream := c.Stream(snapshotStream)
	message, err := stream.Last(ctx, epochSubject)
	if errors.Is(err, ErrNotFound) {
		if _, err = stream.AppendAfter(ctx, epochSubject, []byte(ids.New()), 0); err == nil || errors.Is(err, ErrConflict) {
			message, err = stream.Last(ctx, epochSubject)
		}
	}
	return string(message.Data), err
}

type recentEpoch struct {
	mu     sync.Mutex
	id     string
	readAt time.Time
}

// RecentCacheEpoch is a CacheEpoch that may be half a second old, or "". Each cache of a process looks at it often.
func (c *Conn) RecentCacheEpoch(ctx context.Context) string {
	c.epoch.mu.Lock()
	defer c.epoch.mu.Unlock()
	if time.Since(c.epoch.readAt) > time.Second/2 {
		c.epoch.id, _ = c.CacheEpoch(ctx)
		c.epoch.readAt = time.Now()
	}
	return c.epoch.id
}

// DropCaches has every projector make its caches again, also one that is not running now.
func (c *Conn) DropCaches(ctx context.Context) error {
	return c.Stream(snapshotStream).Purge(ctx, epochSubject, 0)
}
