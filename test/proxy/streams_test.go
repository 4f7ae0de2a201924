//go:build system

package proxy_test

import (
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/internal/tournament/broadcast"
)

// reach reads up to a version. Nothing but pings follows the view that it waits for, and they
// would not fill nginx's buffer in the time that a test waits: a buffered view never comes.
func reach(t *testing.T, stream *apptest.Events, version int) (first int) {
	t.Helper()
	var view protocol.View
	for view.Version < version {
		stream.Next("view", &view)
		if first == 0 {
			first = view.Version
		}
	}
	require.Equal(t, version, view.Version)
	return first
}

func TestStreamsPassThroughNginxUnbufferedAndResumeAfterACut(t *testing.T) {
	server := apptest.StartWithClock(t, func() time.Time { return time.Now().Add(time.Minute) })
	proxy := startNginx(t, server.URL)

	plan := apptest.Swiss(1, 3)
	plan["caster_delay"], plan["timers"] = 60, apptest.Object{"choose": 3600, "vote": 3600}
	cup := proxy.SignUp("Host").Host(plan)
	var link broadcast.Link
	cup.Post("/caster-links", nil).Expect(http.StatusCreated).Into(&link)
	var players []*apptest.Client
	for _, name := range []string{"Sara", "Omid", "Lena"} {
		players = append(players, server.SignUp(name))
		cup.As(players[len(players)-1]).Send("join").OK()
	}
	summons := players[0].At(proxy.Site).Stream("/v1/me/stream")
	cup.Send("start").OK()
	var table struct{ Game string }
	summons.Next("table", &table)
	game := table.Game
	version := func() int { return server.Spectator().View(game).Version }

	open := func(headers ...string) []*apptest.Events {
		return []*apptest.Events{
			proxy.Spectator().Stream("/v1/games/"+game+"/stream", headers...),
			players[0].At(proxy.Site).Stream("/v1/games/"+game+"/stream", headers...),
			proxy.Spectator().Stream("/v1/tournaments/"+cup.ID+"/stream", headers...),
			proxy.Spectator().Stream("/v1/tournaments/"+cup.ID+"/feed", append(headers, broadcast.LinkHeader, link.Secret)...),
		}
	}
	playAndHear := func(streams []*apptest.Events, player *apptest.Client) {
		player.Move(game)
		for _, stream := range streams {
			reach(t, stream, version())
		}
	}
	streams := open()
	for _, stream := range streams {
		require.Contains(t, stream.Header.Get("Server"), "nginx")
		reach(t, stream, version())
	}
	playAndHear(streams, players[0])

	proxy.kill()
	for _, stream := range streams {
		apptest.Until(t, "the stream breaks", func() bool {
			_, err := stream.Read()
			return err != nil
		})
	}
	lastHeard := version()
	players[1].Move(game)
	players[2].Move(game)
	proxy.start()

	streams = open("Last-Event-ID", strconv.Itoa(lastHeard))
	var missed broadcast.Moves
	streams[3].Next("moves", &missed)
	assert.Len(t, missed.Moves, 3, "the phase that closed during the cut")
	for _, stream := range streams {
		assert.GreaterOrEqual(t, reach(t, stream, lastHeard+2), lastHeard, "a stream never goes back")
	}
	playAndHear(streams, players[0])
}
