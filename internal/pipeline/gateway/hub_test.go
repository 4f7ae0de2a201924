package gateway

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/testkit/bustest"
)

func TestAReaderThatLagsGetsOnlyTheLatestViewAndIsDroppedForUnreadChat(t *testing.T) {
	h := newHub(bustest.New(t), nil)
	slow, err := h.add("game", "", func() {})
	require.NoError(t, err)
	var versions []int
	deliver := func() error {
		return slow.deliver(func(frame *bus.Frame) error {
			versions = append(versions, frame.Version)
			return nil
		}, func([]byte) error { return nil })
	}
	for _, version := range []int{1, 2, 1000, 999} {
		slow.table.offer(&bus.Frame{Version: version, OpenChat: true}, false)
	}
	require.NoError(t, deliver())
	require.NoError(t, deliver())
	assert.Equal(t, []int{1000}, versions)

	for range 10 * chatBacklog {
		slow.table.say([]byte("{}"))
	}
	assert.Len(t, slow.chat, chatBacklog+1)
	require.ErrorIs(t, deliver(), errTooSlow)
	h.remove(slow)
	assert.Empty(t, h.tables)
}
