package app_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func padded(command string, size int) string { return command + strings.Repeat(" ", size-len(command)) }

func TestBadCommandsAreRefusedAlikeOverHTTPAndSocketsAndChangeNothing(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	game, players := server.Game(3, object{"preset": "long"})
	for _, player := range players {
		player.Send(game, choose(1, "food")).OK()
	}
	stranger, impostor := server.SignUp("Stranger"), server.Spectator()
	impostor.Token = "not.a.token"
	before := players[0].View(game)
	const no = `{"type":"vote","step":2,"expel":null}`
	for _, c := range []struct {
		name   string
		by     *apptest.Client
		body   string
		status int
		code   protocol.Code
	}{
		{"cut short", players[0], `{"type":"vote"`, 400, protocol.Malformed},
		{"empty", players[0], ``, 400, protocol.Malformed},
		{"no object", players[0], `[]`, 400, protocol.Malformed},
		{"null", players[0], `null`, 400, protocol.Malformed},
		{"two values", players[0], no + no, 400, protocol.Malformed},
		{"unknown type", players[0], `{"type":"swim"}`, 400, protocol.Malformed},
		{"the service's type", players[0], `{"type":"time_out","step":2}`, 400, protocol.Malformed},
		{"create", players[0], `{"type":"create"}`, 400, protocol.Malformed},
		{"misspelt field", players[0], `{"type":"vote","step":2,"expels":1}`, 400, protocol.Malformed},
		{"another command's field", players[0], `{"type":"vote","step":2,"leave":[1]}`, 400, protocol.Malformed},
		{"the service's field", players[0], `{"type":"join","distinct":["x"]}`, 400, protocol.Malformed},
		{"wrong shape", players[0], `{"type":"vote","step":2,"expel":"1"}`, 400, protocol.Malformed},
		{"huge number", players[0], `{"type":"vote","step":2,"expel":1e40}`, 400, protocol.Malformed},
		{"no step", players[0], `{"type":"vote","expel":1}`, 400, protocol.Malformed},
		{"long id", players[0], `{"type":"leave","id":"` + strings.Repeat("x", 129) + `"}`, 400, protocol.Malformed},
		{"own seat", players[0], `{"type":"vote","step":2,"expel":0}`, 422, protocol.IllegalMove},
		{"no such seat", players[0], `{"type":"vote","step":2,"expel":3}`, 422, protocol.IllegalMove},
		{"negative seat", players[0], `{"type":"vote","step":2,"expel":-1}`, 422, protocol.IllegalMove},
		{"wrong phase", players[0], `{"type":"choose","step":2,"actions":["food"]}`, 422, protocol.IllegalMove},
		{"earlier step", players[0], `{"type":"choose","step":1,"actions":["food"]}`, 409, protocol.StaleStep},
		{"too large", players[0], padded(no, gateway.MaxBodyBytes+1), 413, protocol.TooLarge},
		{"no seat", stranger, no, 403, protocol.NotSeated},
		{"late", stranger, `{"type":"join"}`, 409, protocol.AlreadyStarted},
		{"no token", server.Spectator(), no, 401, protocol.Unauthenticated},
	} {
		t.Log(c.name)
		c.by.Send(game, c.body).Refused(c.status, c.code)
		socket := c.by.Socket(game)
		socket.Send(c.body)
		assert.Equal(t, c.code, socket.Next("ack", "error").Code, c.name)
		require.NoError(t, socket.Conn.CloseNow())
	}
	impostor.Send(game, no).Refused(401, protocol.Unauthenticated)
	impostor.Get("/v1/games/"+game).Refused(401, protocol.Unauthenticated)
	assert.Equal(t, before, players[0].View(game))
	players[0].Send(game, padded(no, gateway.MaxBodyBytes)).OK()
}

func TestNoRoutePassesOverWhatItWasSent(t *testing.T) {
	t.Parallel()
	player := apptest.Start(t).SignUp("Sara")
	var document struct{ Paths map[string]map[string]any }
	player.Get("/openapi.json").OK().Into(&document)
	for pattern, operations := range document.Paths {
		path := regexp.MustCompile(`\{\w+\}`).ReplaceAllString(pattern, "1")
		for method := range operations {
			method = strings.ToUpper(method)
			var replies []apptest.Response
			if !strings.Contains(path, "/roster") { // Its body is a file.
				replies = append(replies, player.Do(method, path, object{"unheard_of": "read"}))
			}
			if method != http.MethodGet {
				replies = append(replies, player.Do(method, path+"?unheard_of=read", nil))
			}
			for _, reply := range replies {
				assert.Equal(t, protocol.Malformed, reply.Code(), "%s %s", method, pattern)
				assert.Contains(t, string(reply.Body), "unheard_of", "%s %s", method, pattern)
			}
		}
	}
	player.Post("/v1/me/token", object{}).OK()
	socket := player.Follow()
	socket.Send(object{"type": "subscribe", "topic": "me", "unheard_of": true})
	assert.Equal(t, protocol.Malformed, socket.Next("error", "player").Code)
}

func TestAnIDThatNamesNoGameIsNotFoundOnEveryRoute(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	game, players := server.Lobby(1, nil)
	for _, id := range []string{"nosuchgame", "*", "%3E", game + ".x", "a%20b", "%0D%0APUB", "%D8%A2", strings.Repeat("x", 5000)} {
		for _, route := range []string{"", "/stream", "/history", "/chat", "/record"} {
			players[0].Get("/v1/games/"+id+route).Refused(http.StatusNotFound, protocol.NotFound)
		}
		for _, command := range []string{"join", "start"} {
			players[0].Send(id, object{"type": command}).Refused(http.StatusNotFound, protocol.NotFound)
		}
	}
	players[0].Do(http.MethodPatch, "/v1/nothing", nil).Refused(http.StatusNotFound, protocol.NotFound)
}

func TestAValueOfTheWrongTypeIsNamedInPlainWords(t *testing.T) {
	t.Parallel()
	game, players := apptest.Start(t).Lobby(1, nil)
	const body, cause = `{"type":"configure","settings":{"options":{"life":2.0}}}`, "settings.options.life: expected a whole number, and found a JSON number 2.0"
	assert.Contains(t, string(players[0].Send(game, body).Body), cause)
	socket := players[0].Socket(game)
	socket.Send(body)
	assert.Contains(t, socket.Next("error").Detail, cause)
}

func TestBadSettingsNameTheOption(t *testing.T) {
	t.Parallel()
	host := apptest.Start(t).SignUp("Ana")
	for option, settings := range map[string]object{
		"preset":    {"preset": "short"},
		"record":    {"record": "secret"},
		"life":      {"options": object{"life": 0}},
		"boat_wood": {"options": object{"boat_wood": 41}},
		"deck":      {"options": object{"deck": object{"water": 39}}},
		"choose":    {"timers": object{"choose": 0}},
		"vote":      {"timers": object{"vote": 86401}},
	} {
		reply := host.Post("/v1/games", settings)
		reply.Refused(http.StatusUnprocessableEntity, protocol.BadOption)
		assert.Contains(t, string(reply.Body), option)
	}
	assert.Zero(t, host.View(host.Create(object{"options": object{"water": 0}})).Rules.Water)
}

func TestNamesakesWhoJoinInTheSameInstantGetOneSeat(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	game, _ := server.Lobby(1, nil)
	var namesakes []*apptest.Client
	for _, name := range []string{"Sara", "SARA", "sara", "Ｓａｒａ", "Sаrа"} {
		namesakes = append(namesakes, server.SignUp(name))
	}
	codes := make(chan protocol.Code)
	for _, player := range namesakes {
		go func() { codes <- player.Send(game, object{"type": "join"}).Code() }()
	}
	counts := map[protocol.Code]int{}
	for range namesakes {
		counts[<-codes]++
	}
	assert.Equal(t, map[protocol.Code]int{"": 1, protocol.NameTaken: 4}, counts)
}

func TestTheOpenAPIDocumentHasEveryFixedRoute(t *testing.T) {
	t.Parallel()
	var document struct{ Paths map[string]map[string]any }
	apptest.Start(t).Spectator().Get("/openapi.json").OK().Into(&document)
	for _, route := range []string{
		"post /v1/players", "delete /v1/me", "get /v1/me/stream", "post /v1/games", "get /v1/games",
		"post /v1/games/{id}/commands", "get /v1/games/{id}", "get /v1/games/{id}/stream", "get /v1/games/{id}/socket",
		"get /v1/games/{id}/history", "get /v1/games/{id}/chat", "get /v1/games/{id}/record",
	} {
		method, path, _ := strings.Cut(route, " ")
		assert.Contains(t, document.Paths[path], method, route)
	}
}
