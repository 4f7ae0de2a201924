package app_test

import (
	"fmt"
	"net/http"
	"strconv"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"hellapagos/internal/app/standalone"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func limited(flags *standalone.Serve) { flags.RateLimit = true }

func TestAHallOf500BehindOneAddressSignsUpAndPlays(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, limited)
	var hall errgroup.Group
	hall.SetLimit(4)
	for range 100 {
		hall.Go(func() error {
			game, players := server.Game(5, object{"timers": object{"choose": 600}})
			for _, player := range players {
				player.Socket(game)
				if reply := player.Send(game, choose(1, "build")); reply.Status != http.StatusOK {
					return fmt.Errorf("a move got %s", reply.Body)
				}
			}
			return nil
		})
	}
	require.NoError(t, hall.Wait())
}

func TestOnePlayersFloodIsLimitedAndOthersAreNot(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, limited)
	flooder, neighbour := server.SignUp("Flood"), server.SignUp("Calm")
	var reply apptest.Response
	for range 5000 {
		reply = flooder.Post("/v1/games", nil)
		if reply.Status != http.StatusCreated {
			break
		}
	}
	reply.Refused(http.StatusTooManyRequests, protocol.RateLimited)
	wait, err := strconv.Atoi(reply.Header.Get("Retry-After"))
	require.NoError(t, err)
	assert.Positive(t, wait)
	neighbour.Create(nil)
}

func TestStreamsAreBoundedAndToldToReconnectWhenTheGatewayDrains(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, func(flags *standalone.Serve) { flags.MaxConnections = 2 })
	game, players := server.Lobby(1, nil)
	stream, socket := players[0].Stream("/v1/games/"+game+"/stream"), players[0].Socket(game)
	refused := players[0].Get("/v1/games/" + game + "/stream")
	refused.Refused(http.StatusServiceUnavailable, protocol.Unavailable)
	assert.NotEmpty(t, refused.Header.Get("Retry-After"))

	socket.Next("view")
	stopped := make(chan error)
	go func() { stopped <- server.Stop() }()
	stream.Next("reconnect", nil)
	_, err := socket.Read()
	assert.Equal(t, websocket.StatusServiceRestart, websocket.CloseStatus(err))
	require.NoError(t, <-stopped)
}

func TestOnlyOurOwnPagesAndListedOriginsMayCall(t *testing.T) {
	t.Parallel()
	const friend, stranger = "https://friend.example", "https://stranger.example"
	server := apptest.Start(t, func(flags *standalone.Serve) { flags.AllowedOrigins = []string{friend} })
	game, players := server.Lobby(1, nil)
	for origin, want := range map[string]string{friend: friend, stranger: ""} {
		reply := players[0].Do(http.MethodOptions, "/v1/games", nil, "Origin", origin)
		assert.Equal(t, want, reply.Header.Get("Access-Control-Allow-Origin"))
	}
	for origin, want := range map[string]int{friend: 101, server.URL: 101, stranger: 403} {
		conn, reply, _ := websocket.Dial(t.Context(), server.URL+"/v1/games/"+game+"/socket", //nolint:bodyclose // Dial closes it
			&websocket.DialOptions{HTTPHeader: http.Header{"Origin": {origin}}})
		assert.Equal(t, want, reply.StatusCode, origin)
		if conn != nil {
			require.NoError(t, conn.CloseNow())
		}
	}
}
