package app_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/people/onetime"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/play/invite"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func shortCode(asker *apptest.Client, game string) string {
	var given invite.Code
	asker.Post("/v1/games/"+game+"/code", nil).OK().Into(&given)
	return given.Code
}

func destination(reply apptest.Response) string {
	var found invite.Destination
	reply.OK().Into(&found)
	return found.Game
}

func TestAShortCodeLeadsToItsTable(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	host, guest := server.SignUp("Sara"), server.Spectator()
	game := host.Create(nil)
	code := shortCode(host, game)
	require.Len(t, code, 6)
	assert.Equal(t, code, shortCode(host, game))
	assert.Equal(t, game, destination(guest.Get("/v1/codes/"+url.PathEscape(strings.ToLower(code[:3]+" "+code[3:])))))
	guest.Get("/v1/codes/UUUUUU").Refused(http.StatusNotFound, protocol.NotFound)
	host.Post("/v1/games/nowhere/code", nil).Refused(http.StatusNotFound, protocol.NotFound)

	require.NoError(t, vault.NewBucket(server.Bus, "code").Put(t.Context(), onetime.Key(code), []byte(`{"game": "another"}`), 0))
	second := shortCode(host, game)
	assert.Equal(t, game, destination(guest.Get("/v1/codes/"+second)))
	assert.Equal(t, "another", destination(guest.Get("/v1/codes/"+code)), "a code that is taken stays so")
}

func TestASeatLinkGivesALostSeatBackOnce(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	game, players := server.Lobby(3, nil)
	host, lost, other := players[0], players[1], players[2]
	host.Send(game, object{"type": "start"}).OK()
	seat := lost.View(game).You.Seat
	path, about := "/v1/games/"+game+"/seat-links", object{"player": lost.ID}
	host.Post(path, about).Refused(http.StatusConflict, protocol.Conflict)
	lost.Send(game, object{"type": "leave"}).OK()
	other.Post(path, about).Refused(http.StatusForbidden, protocol.NotHost)
	var offer onetime.Ticket
	host.Post(path, about).OK().Into(&offer)
	assert.Empty(t, filesHolding(t, server.Flags.Data, offer.Code))

	claim := func(by *apptest.Client) apptest.Response {
		return by.Post("/v1/seat-links/claim", object{"code": offer.Code})
	}
	claim(server.Spectator()).Refused(http.StatusUnauthorized, protocol.Unauthenticated)
	claim(host).Refused(http.StatusConflict, protocol.Conflict)
	claim(server.SignUp(other.Name)).Refused(http.StatusConflict, protocol.NameTaken)

	found := server.SignUp(lost.Name)
	assert.Equal(t, game, destination(claim(found)))
	assert.Equal(t, game, destination(claim(found)), "a retry")
	claim(server.SignUp("Late")).Refused(http.StatusNotFound, protocol.NotFound)

	view := found.View(game)
	assert.Equal(t, seat, view.You.Seat)
	assert.Nil(t, lost.View(game).You)
	assert.Equal(t, 1, other.View(game).Seats[seat].Reclaimed)
	found.Send(game, choose(view.Step, "build")).OK()
}

func TestNobodyWaitsForAnErasedPlayerOrGetsTheirSeat(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	game, players := server.Lobby(3, object{"options": object{"max_rounds": 1}})
	host, erased := players[0], players[1]
	host.Send(game, object{"type": "start"}).OK()
	erased.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	host.Post("/v1/games/"+game+"/seat-links", object{"player": erased.ID}).Refused(http.StatusConflict, protocol.Conflict)
	server.Finish(game, host, players[2])
	var rematch struct{ ID string }
	host.Post("/v1/games/"+game+"/rematch", nil).OK().Into(&rematch)
	assert.Equal(t, 1, host.View(rematch.ID).Awaited)
}
