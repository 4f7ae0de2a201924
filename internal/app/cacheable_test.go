package app_test

import (
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app/standalone"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/internal/tournament/broadcast"
)

// readCacheable gives the body of a reply that a shared cache may keep. It reads no other, so a stream does not hold it up.
func readCacheable(t *testing.T, client *apptest.Client, path string, headers ...string) (body string, cacheable bool) {
	t.Helper()
	reply, err := http.DefaultClient.Do(client.Request(http.MethodGet, path, nil, headers...))
	require.NoError(t, err)
	defer reply.Body.Close()
	if strings.Contains(reply.Header.Get("Cache-Control"), "no-store") {
		return "", false
	}
	assert.Equal(t, http.StatusOK, reply.StatusCode, path)
	assert.Empty(t, reply.Header.Values("Set-Cookie"), path)
	data, err := io.ReadAll(reply.Body)
	require.NoError(t, err)
	return string(data), true
}

func TestNoCacheableAnswerDependsOnATokenOrHoldsASecret(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, func(flags *standalone.Serve) { flags.RateLimit = false })
	slow := object{"choose": 3600, "vote": 3600, "board": 3600}
	private, players := server.Game(3, object{"preset": "rulebook", "timers": slow})
	players[0].Send(private, object{"type": "say", "text": "Between us"}).OK()
	players[0].Move(private)
	finished, others := server.Game(3, object{"preset": "rulebook"})
	server.Finish(finished, others...)

	host, plan := players[0], apptest.Swiss(1, 3)
	plan["timers"], plan["caster_delay"], plan["conditions"] = slow, 60, object{"password": "open sesame"}
	cup := host.Host(plan)
	cup.Post("/roster", "name,ref\nGuest,passport-7\n").OK()
	for _, player := range players {
		cup.As(player).Send("join", "password", "open sesame").OK()
	}
	var link broadcast.Link
	var recovery struct {
		Code string `json:"recovery_code"`
	}
	cup.Post("/caster-links", nil).Expect(http.StatusCreated).Into(&link)
	cup.Get("/recovery-code").OK().Into(&recovery)
	secrets := []string{`"you"`, `"move"`, `"seed"`, "Between us", "open sesame", "passport-7", host.Token, link.Secret, recovery.Code, cup.Entrants()[0].Code}
	cup.Send("start").OK()
	cup.Await(func(seen protocol.Tournament) bool { return seen.Tables > 0 })
	table := cup.Tables()[0].Game
	apptest.Until(t, "the game exists", func() bool { return host.Get("/v1/games/"+table).Status == http.StatusOK })
	host.Move(table)

	var api struct {
		Paths map[string]map[string]json.RawMessage
	}
	host.Get("/openapi.json").OK().Into(&api)
	key, _ := host.Key(protocol.ScopeOrganise)
	cached := map[string]bool{}
	for pattern, methods := range api.Paths {
		if methods["get"] == nil {
			continue
		}
		for _, id := range []string{private, finished, table, cup.ID, host.ID} {
			path := strings.NewReplacer("{id}", id, "{round}", "1", "{table}", "1").Replace(pattern)
			strangers, cacheable := readCacheable(t, server.Spectator(), path)
			for _, client := range []*apptest.Client{host, key, others[0]} {
				own, alsoCacheable := readCacheable(t, client, path, broadcast.LinkHeader, link.Secret)
				require.Equal(t, []any{cacheable, strangers}, []any{alsoCacheable, own}, path)
			}
			if cacheable {
				cached[pattern] = true
			}
			for _, secret := range secrets {
				// A finished game's record is there to reveal its seed and moves.
				revealed := id == finished && (secret == `"seed"` || secret == `"move"`)
				assert.True(t, revealed || !strings.Contains(strangers, secret), "%s holds %s", path, secret)
			}
		}
	}
	assert.Equal(t, []string{
		"/v1/games/{id}/public", "/v1/games/{id}/record", "/v1/tournaments/{id}/channel",
		"/v1/tournaments/{id}/standings", "/v1/tournaments/{id}/standings.csv", "/v1/tournaments/{id}/standings.ndjson",
	}, slices.Sorted(maps.Keys(cached)))

	record := host.Get("/v1/games/" + finished + "/record").OK()
	assert.Equal(t, "public, max-age=60", record.Header.Get("Cache-Control"))
	assert.NotContains(t, string(record.Body), others[0].Name)
}

func TestATablesPublicDocumentIsAStrangersViewAndChatForAnySite(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, func(flags *standalone.Serve) { flags.AllowedOrigins = []string{"https://club.example"} })
	game, players := server.Game(3, object{"public": true, "timers": object{"choose": 600}})
	players[1].Send(game, object{"type": "say", "text": "Hello"}).OK()
	path, impostor := "/v1/games/"+game+"/public", server.Spectator()
	impostor.Token = "not.a.token"

	reply := impostor.Do(http.MethodGet, path, nil, "Origin", "https://club.example").OK()
	var shown struct {
		View protocol.View
		Chat []protocol.Message
	}
	reply.Into(&shown)
	assert.Equal(t, server.Spectator().View(game), shown.View)
	require.Len(t, shown.Chat, 1)
	assert.Equal(t, "Hello", shown.Chat[0].Text)
	header := reply.Header
	assert.Equal(t, []string{"public, max-age=1", "*", ""}, []string{header.Get("Cache-Control"), header.Get("Access-Control-Allow-Origin"), header.Get("Vary")})
	impostor.Do(http.MethodGet, path, nil, "If-None-Match", header.Get("ETag")).Expect(http.StatusNotModified)
	impostor.Get("/v1/games/no.such/public").Refused(http.StatusNotFound, protocol.NotFound)

	players[1].Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	after := string(impostor.Get(path).OK().Body)
	assert.NotContains(t, after, players[1].Name)
	assert.NotContains(t, after, "Hello")
}
