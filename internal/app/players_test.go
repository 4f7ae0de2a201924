package app_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app/standalone"
	"hellapagos/internal/people/onetime"
	"hellapagos/internal/people/token"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

// renewed is the same player with the token that a route gives.
func renewed(player *apptest.Client, path string) *apptest.Client {
	fresh := *player
	player.Post(path, nil).OK().Into(&fresh)
	return &fresh
}

func awaitClosed(socket *apptest.Socket) error {
	for {
		if _, err := socket.Read(); err != nil {
			return err
		}
	}
}

func TestNamesOfAnyScriptSitDownAndLookalikesDoNot(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	for _, bad := range []string{"", "  ", "\u200c", "\u3164", "\u202eSara", strings.Repeat("a", 101)} {
		server.Spectator().Post("/v1/players", object{"name": bad}).Refused(http.StatusUnprocessableEntity, protocol.BadName)
	}
	host := server.SignUp("Sara")
	game := host.Create(object{"bots": []string{"easy"}})
	seated := []string{"Sara", host.View(game).Seats[1].Name}
	for _, name := range []string{"علی\u200cرضا کریمی", "李小龙", "👩\u200d🚀", "Sarah"} {
		server.SignUp(name).Send(game, object{"type": "join"}).OK()
		seated = append(seated, name)
	}
	for _, name := range []string{"SARA", "Ｓａｒａ", "S\u0430r\u0430", "علي رضا كريمي", seated[1]} {
		server.SignUp(name).Send(game, object{"type": "join"}).Refused(http.StatusConflict, protocol.NameTaken)
	}
	var shown []string
	for _, seat := range host.View(game).Seats {
		shown = append(shown, seat.Name)
	}
	assert.Equal(t, seated, shown)
}

func TestKeyRotationSignsNobodyOut(t *testing.T) {
	t.Parallel()
	oldKey, newKey := token.NewKey(), token.NewKey()
	server := apptest.Start(t, func(flags *standalone.Serve) { flags.TokenKey = []string{oldKey} })
	before := server.SignUp("Sara")
	game := before.Create(nil)

	server.Flags.TokenKey = []string{newKey, oldKey}
	server.Restart()
	require.NotNil(t, before.View(game).You)
	after := renewed(before, "/v1/me/token")

	server.Flags.TokenKey = []string{newKey}
	server.Restart()
	require.NotNil(t, after.View(game).You)
	before.Get("/v1/me").Refused(http.StatusUnauthorized, protocol.Unauthenticated)
}

func TestAnIdentityMovesToAnotherDeviceWhichSignsTheFirstOut(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	phone := server.SignUp("سارا")
	game := phone.Create(nil)
	server.Spectator().Post("/v1/me/transfers", nil).Refused(http.StatusUnauthorized, protocol.Unauthenticated)
	var offer onetime.Ticket
	phone.Post("/v1/me/transfers", nil).OK().Into(&offer)
	assert.Empty(t, filesHolding(t, server.Flags.Data, offer.Code))

	laptop := server.Spectator()
	laptop.Post("/v1/transfers/claim", object{"code": strings.ToLower(offer.Code)}).OK().Into(laptop)
	assert.JSONEq(t, fmt.Sprintf(`{"id": %q, "name": "سارا"}`, phone.ID), string(laptop.Get("/v1/me").OK().Body))
	server.Spectator().Post("/v1/transfers/claim", object{"code": offer.Code}).Refused(http.StatusNotFound, protocol.NotFound)

	socket := phone.Socket(game)
	laptop = renewed(laptop, "/v1/me/sign-out-others")
	phone.Get("/v1/me").Refused(http.StatusUnauthorized, protocol.Unauthenticated)
	require.ErrorContains(t, awaitClosed(socket), "unauthenticated")

	server.Restart()
	phone.Get("/v1/me").Refused(http.StatusUnauthorized, protocol.Unauthenticated)
	assert.NotNil(t, laptop.View(game).You)
}

func TestTheHostMayCallACommandCreate(t *testing.T) {
	t.Parallel()
	host := apptest.Start(t).SignUp("Sara")
	game := host.Create(nil)
	host.Send(game, object{"id": "create", "type": "add_bot"}).OK()
	assert.Len(t, host.View(game).Seats, 2)
}
