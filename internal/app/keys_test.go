package app_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/people/account"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func TestKeys(t *testing.T) {
	t.Parallel()
	site := apptest.Start(t)

	t.Run("each scope opens its own", func(t *testing.T) {
		game, players := site.Lobby(2, nil)
		host := players[0]
		reader, _ := host.Key(protocol.ScopeRead)
		player, _ := host.Key(protocol.ScopePlay)
		organiser, _ := host.Key(protocol.ScopeOrganise)
		assert.NotNil(t, reader.View(game).You)

		event := organiser.Host(object{})
		assert.Equal(t, host.ID, event.Overview().Owner.Player)
		for _, refused := range []apptest.Response{
			reader.Post("/v1/games", object{}), organiser.Send(game, object{"type": "add_bot"}), player.Post("/v1/tournaments", object{"name": "Cup"}),
			event.Send("join"), event.As(reader).Send("join"), event.As(player).Send("add_bots"), event.As(reader).Get("/entrants"),
		} {
			assert.Equal(t, "scope_needed", reasonOf(refused.Expect(http.StatusForbidden)))
		}
		event.As(player).Send("join").OK()
		event.Send("add_bots").OK()
		assert.Empty(t, event.RecoveryCode)
		assert.Equal(t, "not_for_keys", reasonOf(event.Send("add_organiser", "player", players[1].ID)))
		event.As(host).Send("add_organiser", "player", players[1].ID).OK()

		for key, want := range map[*apptest.Client]protocol.Code{reader: protocol.Forbidden, organiser: protocol.Forbidden, player: ""} {
			own := key.Socket(game)
			own.Send(object{"type": "say", "text": "Hello"})
			assert.Equal(t, want, own.Next("ack", "error").Code)
			shared := key.Follow("table/" + game)
			shared.Next("view")
			shared.Send(object{"type": "command", "topic": "table/" + game, "command": object{"type": "add_bot"}})
			assert.Equal(t, want, shared.Next("ack", "error").Code)
		}
		assert.Len(t, host.View(game).Seats, 3)
	})

	t.Run("no key reaches a route that no scope names", func(t *testing.T) {
		moderator := site.SignUp("Moderator")
		site.Moderate(sanction.AddModerator, moderator)
		key, _ := moderator.Key(protocol.Scopes...)
		var document struct {
			Paths map[string]map[string]struct {
				Security []any
				Scopes   []string `json:"x-scopes"`
			}
		}
		key.Get("/openapi.json").OK().Into(&document)
		var closed []string
		for path, methods := range document.Paths {
			for method, route := range methods {
				if needsToken := len(route.Security) == 1; needsToken && route.Scopes == nil {
					method = strings.ToUpper(method)
					reply := key.Do(method, regexp.MustCompile(`\{\w+\}`).ReplaceAllString(path, "1"), nil)
					assert.Equal(t, "not_for_keys", reasonOf(reply), "%s %s", method, path)
					closed = append(closed, method+" "+path)
				} else if method != "get" {
					assert.False(t, strings.HasPrefix(path, "/v1/me"), "a key can change the account by %s %s", method, path)
				}
			}
		}
		assert.Subset(t, closed, []string{"GET /v1/me/export", "GET /v1/me/keys", "POST /v1/moderation/actions", "GET /v1/tournaments/{id}/recovery-code"})
		assert.Equal(t, "refused", key.Follow("changes/moderation").Next("refused", "changed").Type)
		moderator.Get("/v1/me").OK()
	})

	t.Run("a key ends with its revocation, a sign-out, a ban or an erasure", func(t *testing.T) {
		owner := site.SignUp("Sara")
		first, id := owner.Key(protocol.ScopeRead)
		second, _ := owner.Key(protocol.ScopeOrganise, protocol.ScopePlay, protocol.ScopePlay)
		var list account.KeyList
		owner.Get("/v1/me/keys").OK().Into(&list)
		require.Len(t, list.Keys, 2)
		assert.Equal(t, []protocol.Scope{protocol.ScopePlay, protocol.ScopeOrganise}, list.Keys[1].Scopes)
		assert.Contains(t, string(owner.Get("/v1/me/export").OK().Body), "My program")

		socket := first.Follow("me")
		site.SignUp("Other").Do(http.MethodDelete, "/v1/me/keys/"+id, nil).Refused(http.StatusNotFound, protocol.NotFound)
		owner.Do(http.MethodDelete, "/v1/me/keys/"+id, nil).Expect(http.StatusNoContent)
		first.Get("/v1/time").Refused(http.StatusUnauthorized, protocol.Unauthenticated)
		var closed error
		for closed == nil {
			_, closed = socket.Read()
		}
		assert.ErrorContains(t, closed, "unauthenticated")

		site.Moderate(sanction.Ban, owner)
		apptest.Until(t, "the ban holds", func() bool { return second.Get("/v1/me").Code() == protocol.Banned })
		site.Moderate(sanction.Unban, owner)
		apptest.Until(t, "the ban is lifted", func() bool { return second.Get("/v1/me").Code() == "" })
		owner.Post("/v1/me/sign-out-others", nil).OK().Into(owner)
		second.Get("/v1/me").Refused(http.StatusUnauthorized, protocol.Unauthenticated)

		third, _ := owner.Key(protocol.ScopeRead)
		third.Get("/v1/me").OK()
		owner.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
		third.Get("/v1/me").Refused(http.StatusUnauthorized, protocol.Unauthenticated)
		assert.NotContains(t, site.Logs.String(), third.Token)
	})

	t.Run("bad input", func(t *testing.T) {
		owner := site.SignUp("Omid")
		owner.Post("/v1/me/keys", object{"name": " ", "scopes": []string{"read"}}).Refused(http.StatusUnprocessableEntity, protocol.BadName)
		for _, scopes := range [][]string{{}, {"read", "admin"}} {
			owner.Post("/v1/me/keys", object{"name": "Bot", "scopes": scopes}).Refused(http.StatusUnprocessableEntity, protocol.BadOption)
		}
		var key *apptest.Client
		for range 20 {
			key, _ = owner.Key(protocol.ScopeRead)
		}
		owner.Post("/v1/me/keys", object{"name": "Bot", "scopes": []string{"read"}}).Refused(http.StatusConflict, protocol.Conflict)
		for _, key.Token = range []string{key.Token + "A", "hpk.", "hpk.>.A", "hpk." + owner.ID} {
			key.Get("/v1/me").Refused(http.StatusUnauthorized, protocol.Unauthenticated)
		}
	})
}
