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
