package gateway

import (
	"io"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"hellapagos/internal/protocol"
)

func TestAnUploadMayTakeAnyTimeButMayNotTrickle(t *testing.T) {
	for bytesPerSecond, want := range map[int]protocol.Code{minUploadBytesPerSecond: "", 10: protocol.Malformed} {
		synctest.Test(t, func(t *testing.T) {
			client, server := net.Pipe()
			sent := make(chan struct{})
			go func() {
				defer close(sent)
				defer client.Close()
				for range 600 {
					<-time.After(time.Second)
					_, _ = client.Write(make([]byte, bytesPerSecond))
				}
			}()
			_, err := io.Copy(io.Discard, &pacedBody{ReadCloser: server, setDeadline: server.SetReadDeadline, grace: bodyReadTimeout})
			assert.Equal(t, want, protocol.CodeOf(err))
			_ = server.Close()
			<-sent
		})
	}
}
