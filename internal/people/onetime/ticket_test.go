package onetime_test

import (
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/people/onetime"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/bustest"
)

func TestTypingIsForgiven(t *testing.T) {
	for _, typed := range []string{"ab10x7", " AB1-0X7\n", "ABlOX7", "abi ox۷", "AB١٠X7", "ＡＢ１０Ｘ７", "\u200eAB10X7"} {
		assert.Equal(t, onetime.Key("AB10X7"), onetime.Key(typed), typed)
	}
	assert.NotEqual(t, onetime.Key("AB10X7"), onetime.Key("AB10X8"))
}

func TestOneOfManyClaimantsWinsAndMayRetry(t *testing.T) {
	tickets := onetime.Store[string]{Bucket: vault.NewBucket(bustest.New(t), "test"), Lifetime: time.Hour}
	issued, err := tickets.Issue(t.Context(), "a seat")
	require.NoError(t, err)
	_, err = tickets.Peek(t.Context(), issued.Code, "a preview")
	require.NoError(t, err)

	var winners atomic.Int32
	var claimants sync.WaitGroup
	for i := range 16 {
		claimants.Go(func() {
			if _, err := tickets.Claim(t.Context(), issued.Code, strconv.Itoa(i)); err != nil {
				assert.Equal(t, protocol.NotFound, protocol.CodeOf(err))
				return
			}
			winners.Add(1)
			grant, err := tickets.Claim(t.Context(), issued.Code, strconv.Itoa(i))
			assert.NoError(t, err)
			assert.Equal(t, "a seat", grant)
		})
	}
	claimants.Wait()
	assert.EqualValues(t, 1, winners.Load())
}

func TestTicketsExpireAndOnlyHashesAreStored(t *testing.T) {
	tickets := onetime.Store[string]{Bucket: vault.NewBucket(bustest.New(t), "test"), Lifetime: 2 * time.Second}
	issued, err := tickets.Issue(t.Context(), "a seat")
	require.NoError(t, err)
	stored, _, err := tickets.Bucket.Get(t.Context(), onetime.Key(issued.Code))
	require.NoError(t, err)
	assert.NotContains(t, string(stored), issued.Code)

	require.Eventually(t, func() bool {
		_, err := tickets.Peek(t.Context(), issued.Code, "late")
		return protocol.CodeOf(err) == protocol.NotFound
	}, 30*time.Second, 50*time.Millisecond)
	assert.False(t, time.Now().Before(issued.ExpiresAt))
}
