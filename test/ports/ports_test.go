//go:build linux

package ports

import (
	"context"
	"net"
	"net/netip"
	"os/exec"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func pairOf(address string) int {
	return (int(netip.MustParseAddrPort(address).Port()) - firstPort) / 2
}

func TestAnAddressIsNotGivenAgainWhileItsProgramIsDown(t *testing.T) {
	first, err := Reserve()
	require.NoError(t, err)
	runtime.GC()

	second, err := reserveFrom(pairOf(first))
	require.NoError(t, err)
	assert.NotEqual(t, first, second)
}

func TestAPortThatIsListenedOnIsPassedOver(t *testing.T) {
	busy, err := Reserve()
	require.NoError(t, err)
	listener, err := net.Listen("tcp", busy)
	require.NoError(t, err)
	defer listener.Close()
	// Without its claim, the listener is like that of a program that knows nothing of the pairs.
	require.NoError(t, claims[len(claims)-1].Close())

	address, err := reserveFrom(pairOf(busy))
	require.NoError(t, err)
	assert.NotEqual(t, busy, address)
}

func TestAnAddressIsFreeAtOnceWhileChildrenStart(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	var starter sync.WaitGroup
	defer starter.Wait()
	defer stop()
	starter.Go(func() {
		for ctx.Err() == nil {
			assert.NoError(t, exec.Command("true").Run())
		}
	})

	for range 500 {
		address, err := Reserve()
		require.NoError(t, err)
		listener, err := net.Listen("tcp", address)
		require.NoError(t, err)
		require.NoError(t, listener.Close())
	}
}
