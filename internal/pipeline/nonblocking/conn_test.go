package nonblocking

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func connectedPair(t *testing.T) (server, client net.Conn) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	client, err = net.Dial("tcp", listener.Addr().String())
	require.NoError(t, err)
	server, err = listener.Accept()
	require.NoError(t, err)
	t.Cleanup(func() { _, _ = server.Close(), client.Close() })
	return server, client
}

func TestAConnGivesTheBytesThatAPlainConnectionWould(t *testing.T) {
	pairs := map[string]func(*testing.T) (net.Conn, net.Conn){
		"a socket":                          connectedPair,
		"a connection that always may wait": func(*testing.T) (net.Conn, net.Conn) { return net.Pipe() },
	}
	for name, pair := range pairs {
		t.Run(name, func(t *testing.T) {
			server, client := pair(t)
			out := New(server, func(err error) { assert.NoError(t, err) })
			source := rand.NewChaCha8([32]byte{1})
			random := rand.New(source)
			var unread bytes.Buffer
			for range 3 {
				// Nobody reads until the kernel is full, and then some more is written.
				for beyond := 0; beyond < 20; {
					data := make([]byte, random.IntN(8000))
					_, _ = source.Read(data)
					unread.Write(data)
					out.Cork()
					_, err := out.Write(data)
					require.NoError(t, err)
					if out.Uncork(random.IntN(2) == 0); out.Clogged() != nil {
						beyond++
					}
				}
				out.Uncork(true)
				got := make([]byte, unread.Len())
				_, err := io.ReadFull(client, got)
				require.NoError(t, err)
				require.True(t, bytes.Equal(unread.Next(len(got)), got))
			}
		})
	}
}

func TestAConnHoldsABoundedAmountForAReaderThatNeverReads(t *testing.T) {
	server, client := connectedPair(t)
	failures := make(chan error, 1)
	out := New(server, func(err error) {
		if err != nil {
			failures <- err
		}
	})
	chunk := make([]byte, 64<<10)
	var err error
	for i := 0; i < 1000 && err == nil; i++ {
		_, err = out.Write(chunk)
	}
	require.ErrorIs(t, err, ErrTooSlow)
	require.NoError(t, client.Close())
	require.Error(t, <-failures)
}
