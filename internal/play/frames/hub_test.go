package frames

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/connections"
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
	require.ErrorIs(t, deliver(), connections.ErrTooSlow)
	slow.Close()
	assert.Empty(t, h.tables)
}

func TestMovesThatOvertakeTheirFrameWaitForIt(t *testing.T) {
	h := NewHub(&gateway.Gateway{Bus: bustest.New(t)})
	v, err := h.add("game", "", func() {})
	require.NoError(t, err)
	defer v.Close()
	seen := func() string {
		frame, _, _ := v.News()
		return string(frame.View(""))
	}
	v.table.offerMoves(&Moves{Since: 4, Version: 6, BySeat: [][]byte{nil, []byte("{}")}})
	v.table.offer(&Frame{Version: 3, Public: []byte(`{"version":3,"seats":[{"moved":true,"a":1},{"moved":false,"a":1}]}`)}, true)
	assert.Contains(t, seen(), `"version":3`, "they do not follow this one")
	v.table.offer(&Frame{Version: 5, Public: []byte(`{"version":5,"seats":[{"moved":false,"a":1},{"moved":false,"a":1}]}`)}, true)
	assert.JSONEq(t, `{"version":6,"seats":[{"moved":false,"a":1},{"moved":true,"a":1}]}`, seen())
}

func TestSpectatorsAreToldAFewTimesASecondAndOfTheLastChange(t *testing.T) {
	h := NewHub(&gateway.Gateway{Bus: bustest.New(t)})
	told := make(chan struct{}, 1000)
	v, err := h.add("game", "", func() { told <- struct{}{} })
	require.NoError(t, err)
	defer v.Close()
	began := time.Now()
	for version := 1; version <= 3; version++ {
		v.table.offer(&Frame{Version: version}, false)
		<-told
		frame, _, _ := v.News()
		assert.Equal(t, version, frame.Version)
	}
	assert.GreaterOrEqual(t, time.Since(began), 2*sweepPause)
}
