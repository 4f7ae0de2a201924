package bus_test

import (
	"strconv"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/testkit/bustest"
)

func TestPagingBackThroughABucketReadsEachKeyAboutOnce(t *testing.T) {
	t.Parallel()
	const keys, page = 1000, 20
	ctx, server := t.Context(), bustest.Server(t)
	bucket := bustest.Connect(t, server).Bucket("test")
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
		var entries []bus.Entry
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
