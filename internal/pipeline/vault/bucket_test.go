package vault_test

import (
	"errors"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/testkit/bustest"
)

func TestPagingBackThroughABucketReadsEachKeyAboutOnce(t *testing.T) {
	t.Parallel()
	const keys, page = 1000, 20
	ctx, server := t.Context(), bustest.Server(t)
	bucket := vault.NewBucket(bustest.Connect(t, server), "test")
	for i := range keys {
		require.NoError(t, bucket.Put(ctx, "mine."+strconv.Itoa(i), nil, 0))
		if i%3 == 0 {
			require.NoError(t, bucket.Put(ctx, "other."+strconv.Itoa(i), nil, 0))
		}
	}
	nc, err := nats.Connect("", nats.InProcessServer(server))
	require.NoError(t, err)
	defer nc.Close()
	_, err = nc.SubscribeSync("_INBOX.>")
	require.NoError(t, err)
	require.NoError(t, nc.Flush())

	next := keys - 1
	for below := uint64(0); ; {
		var entries []vault.Entry
		entries, err = bucket.Newest(ctx, "mine.*", below, page)
		require.NoError(t, err)
		if len(entries) == 0 {
			break
		}
		for _, entry := range entries {
			require.Equal(t, "mine."+strconv.Itoa(next), entry.Key)
			next, below = next-1, entry.Revision
		}
	}
	assert.Equal(t, -1, next)
	require.NoError(t, nc.Flush())
	read := nc.Stats().InMsgs
	assert.True(t, keys <= read && read < 4*keys, "%d messages were read", read)
}

func TestBucketWritesAreConditionalAndKeysStayKeys(t *testing.T) {
	t.Parallel()
	ctx, bucket := t.Context(), vault.NewBucket(bustest.New(t), "test")
	require.NoError(t, bucket.Create(ctx, "a.b", []byte("one"), 0))
	require.ErrorIs(t, bucket.Create(ctx, "a.b", []byte("two"), 0), bus.ErrConflict)
	var adding sync.WaitGroup
	for range 8 {
		adding.Go(func() {
			_, err := vault.Update(ctx, bucket, "count", 0, func(count *int) error { *count++; return nil })
			assert.NoError(t, err)
		})
	}
	adding.Wait()
	count, err := vault.Load[int](ctx, bucket, "count")
	require.NoError(t, err)
	assert.Equal(t, 8, count, "no update overwrites another")

	for _, key := range []string{"a.*", ">", "a b", ""} {
		_, _, err = bucket.Get(ctx, key)
		require.ErrorIs(t, err, bus.ErrNotFound, key)
		require.Error(t, bucket.Put(ctx, key, nil, 0), key)
	}
	require.NoError(t, bucket.Shred(ctx, "a.b"))
	require.NoError(t, bucket.Shred(ctx, "a.b"))
	_, _, err = bucket.Get(ctx, "a.b")
	require.ErrorIs(t, err, bus.ErrNotFound)

	require.NoError(t, bucket.Put(ctx, "brief", []byte("x"), time.Second))
	require.Eventually(t, func() bool {
		_, _, err := bucket.Get(ctx, "brief")
		return errors.Is(err, bus.ErrNotFound)
	}, 30*time.Second, 50*time.Millisecond)
}

func TestValuesThatBelongTogetherAreStoredAllOrNone(t *testing.T) {
	t.Parallel()
	ctx, bucket := t.Context(), vault.NewBucket(bustest.New(t), "test")
	require.NoError(t, bucket.Put(ctx, "taken", []byte(`"theirs"`), 0))
	attempts, gaveUp := 0, errors.New("gave up")
	_, err := vault.UpdateWith(ctx, bucket, "count", 0, func(count *int) ([]vault.Value, error) {
		*count, attempts = 1, attempts+1
		if attempts > 1 {
			return nil, gaveUp
		}
		return []vault.Value{bucket.Value("free", nil, 0), bucket.Value("taken", []byte(`"ours"`), 0).At(0)}, nil
	})
	require.ErrorIs(t, err, gaveUp)
	keys := func() (keys []string) {
		entries, err := bucket.Newest(ctx, ">", 0, 10)
		require.NoError(t, err)
		for _, entry := range entries {
			keys = append(keys, entry.Key)
		}
		return keys
	}
	assert.Equal(t, []string{"taken"}, keys())

	_, err = vault.UpdateWith(ctx, bucket, "count", 0, func(*int) ([]vault.Value, error) {
		return []vault.Value{bucket.Value("free", nil, time.Hour).At(0)}, nil
	})
	require.NoError(t, err)
	assert.Equal(t, []string{"count", "free", "taken"}, keys())
}
