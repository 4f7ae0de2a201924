package frames

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/testkit/bustest"
)

func TestAReaderThatLagsGetsOnlyTheLatestViewAndIsDroppedForUnreadChat(t *testing.T) {
	h := NewHub(&gateway.Gateway{Bus: bustest.New(t)})
	slow, err := h.add("game", "", func() {})
	require.NoError(t, err)
	var versions []int
	deliver := func() error {
		frame, _, err := slow.News()
		if frame != nil {
			versions = append(versions, frame.Version)
		}
		return err
	}
	for _, version := range []int{1, 2, 1000, 999} {
		slow.table.offer(&Frame{Version: version, OpenChat: true}, false)
	}
	require.NoError(t, deliver())
	require.NoError(t, deliver())
	assert.Equal(t, []int{1000}, versions)

	for range 10 * chatBacklog {
		slow.table.say([]byte("{}"))
	}
	assert.Len(t, slow.chat, chatBacklog+1)
	require.ErrorIs(t, deliver(), gateway.ErrTooSlow)
	slow.Close()
	assert.Empty(t, h.tables)
}
