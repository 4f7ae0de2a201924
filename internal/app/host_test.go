package app_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

var claimHost = object{"type": "claim_host"}

func hostedBy(player *apptest.Client) func(protocol.View) bool {
	return func(view protocol.View) bool {
		seat, _ := view.Seat(player.ID)
		return seat.Host && view.HostClaim == nil
	}
}

func pausedGame(server *apptest.Server) (game string, players []*apptest.Client) {
	game, players = server.Lobby(3, object{"timers": object{"choose": 600}})
	players[0].Send(game, object{"type": "start"}).OK()
	players[0].Send(game, object{"type": "pause"}).OK()
	return game, players
}

func TestAClaimOutlastsARestartAndEndsWhenTheHostShowsUp(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	game, players := pausedGame(server)
	host, claimant := players[0], players[1]
	claimant.Send(game, claimHost).OK()
	server.Restart()
	for _, showUp := range []func(){
		func() { host.View(game) },
		func() { host.Send(game, sayText("here")).OK() },
		func() { host.Socket(game) },
	} {
		claimant.Send(game, claimHost).OK()
		require.NotNil(t, players[2].View(game).HostClaim)
		showUp()
		claimant.Await(game, hostedBy(host))
	}
	claimant.Send(game, claimHost).OK()
	claimant.Await(game, hostedBy(host))
}

// It waits out the claim's real minute, beside the other tests.
func TestAClaimPassesTheRoleThroughARestart(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	paused, players := pausedGame(server)
	lobby, guests := server.Lobby(3, nil)
	players[2].Send(paused, claimHost).OK()
	guests[2].Send(lobby, claimHost).OK()
	due := guests[2].View(lobby).HostClaim.Due
	server.Restart()
	<-time.After(time.Until(due) - 5*time.Second)
	assert.NotNil(t, guests[2].View(lobby).HostClaim)
	players[2].Await(paused, hostedBy(players[2]))
	guests[2].Await(lobby, hostedBy(guests[2]))
	players[2].Send(paused, object{"type": "resume"}).OK()
	guests[2].Send(lobby, object{"type": "start"}).OK()
}

func TestAnErasedHostPassesTheRoleOnAndAnAwayOneIsStoodInFor(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	game, players := pausedGame(server)
	players[2].Send(game, claimHost).OK()
	players[0].Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	players[1].Await(game, hostedBy(players[2]))

	link := object{"player": players[2].ID}
	players[1].Post("/v1/games/"+game+"/seat-links", link).Refused(http.StatusForbidden, protocol.NotHost)
	players[2].Send(game, object{"type": "leave"}).OK()
	server.SignUp("Stranger").Post("/v1/games/"+game+"/seat-links", link).Refused(http.StatusForbidden, protocol.NotHost)
	players[1].Post("/v1/games/"+game+"/seat-links", link).OK()
}
