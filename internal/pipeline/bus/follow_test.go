package bus_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/testkit/bustest"
)

func TestAScanEndsEvenIfItsLastMessageIsRemovedUnderIt(t *testing.T) {
	t.Parallel()
	// That is more than a consumer fetches ahead.
	const messages = 1200
	ctx, chat := t.Context(), bustest.New(t).Chat()
	for i := range messages {
		_, err := chat.Append(ctx, "chat.a", []byte(strconv.Itoa(i)))
		require.NoError(t, err)
	}
	read := 0
	require.NoError(t, chat.Scan(ctx, "", 0, func(bus.Message) error {
		read++
		if read == 1 {
			return chat.Shred(ctx, messages)
		}
		return nil
	}))
	assert.Equal(t, messages-1, read)
}

func TestAScanReadsAStreamWhoseNewestMessageWasRemoved(t *testing.T) {
	t.Parallel()
	stream := bustest.New(t).Chat()
	var seqs []uint64
	for range 3 {
		seq, err := stream.Append(t.Context(), "chat.room", []byte("line"))
		require.NoError(t, err)
		seqs = append(seqs, seq)
	}
	require.NoError(t, stream.Delete(t.Context(), seqs[2]))
	var read []uint64
	require.NoError(t, stream.Scan(t.Context(), "", 0, func(message bus.Message) error {
		read = append(read, message.Seq)
		return nil
	}))
	assert.Equal(t, seqs[:2], read)
}
