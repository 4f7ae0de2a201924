package connections

import (
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestACommandInFragmentsIsTakenAndPingsAndACloseAreAnswered(t *testing.T) {
	ctx, conn := dialOneTable(t, silentTable{})
	acks := make(chan string, 1)
	go func() {
		for {
			_, frame, err := conn.Read(ctx)
			if err != nil {
				return
			}
			if strings.Contains(string(frame), `"ack"`) {
				acks <- string(frame)
			}
		}
	}()
	require.NoError(t, conn.Ping(ctx))
	message, err := conn.Writer(ctx, websocket.MessageText)
	require.NoError(t, err)
	_, err = message.Write([]byte(`{"id":`))
	require.NoError(t, err)
	require.NoError(t, conn.Ping(ctx), "between two fragments")
	_, err = message.Write([]byte(`"split"}`))
	require.NoError(t, err)
	require.NoError(t, message.Close())
	assert.JSONEq(t, `{"type": "ack", "id": "split", "version": 2}`, <-acks)
	assert.NoError(t, conn.Close(websocket.StatusNormalClosure, ""))
}

func TestALargeFrameIsRefusedAndAHugeOneClosesTheSocket(t *testing.T) {
	ctx, conn := dialOneTable(t, silentTable{})
	require.NoError(t, conn.Write(ctx, websocket.MessageText, make([]byte, maxSkippedBytes)))
	for _, want := range []string{`"view"`, `"too_large"`} {
		_, frame, err := conn.Read(ctx)
		require.NoError(t, err)
		assert.Contains(t, string(frame), want)
	}
	// The server has read all of this but a byte when it hangs up, so no reset overtakes its status.
	message, err := conn.Writer(ctx, websocket.MessageText)
	require.NoError(t, err)
	for _, length := range []int{maxSkippedBytes, 1} {
		_, err = message.Write(make([]byte, length))
		require.NoError(t, err)
	}
	require.NoError(t, message.Close())
	_, _, err = conn.Read(ctx)
	assert.Equal(t, websocket.StatusMessageTooBig, websocket.CloseStatus(err))
}
