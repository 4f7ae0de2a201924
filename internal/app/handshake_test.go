package app_test

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/testkit/apptest"
)

func TestASocketThatSendsItsFirstCommandWithItsHandshakeIsAnswered(t *testing.T) {
	server := apptest.Start(t)
	game, _ := server.Lobby(1, nil)
	conn, err := net.Dial("tcp", strings.TrimPrefix(server.URL, "http://"))
	require.NoError(t, err)
	defer conn.Close()
	require.NoError(t, conn.SetDeadline(time.Now().Add(apptest.Patience)))

	// The frame is longer than a socket's own buffer, and its mask is zero.
	command := fmt.Sprintf("%-1000s", `{"type":"join","id":"early"}`)
	_, err = fmt.Fprintf(conn, "GET /v1/games/%s/socket HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer %s\r\n"+
		"Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"+
		"\x81\xfe\x03\xe8\x00\x00\x00\x00%s", game, server.SignUp("Early").Token, command)
	require.NoError(t, err)

	reader := bufio.NewReader(conn)
	reply, err := http.ReadResponse(reader, nil)
	require.NoError(t, err)
	defer reply.Body.Close()
	require.Equal(t, http.StatusSwitchingProtocols, reply.StatusCode)
	for heard := ""; !strings.Contains(heard, `{"type":"ack","id":"early"`); {
		heard, err = reader.ReadString('}')
		require.NoError(t, err)
	}
}
