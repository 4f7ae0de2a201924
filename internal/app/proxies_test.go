package app_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

// joinThroughProxy sends what a proxy on this machine would, for a new player at the address.
func joinThroughProxy(server *apptest.Server, event apptest.Tournament, address string) apptest.Response {
	player, forwarded := server.Spectator(), []string{"X-Forwarded-For", address}
	player.Do(http.MethodPost, "/v1/players", object{"name": "From " + address}, forwarded...).Expect(http.StatusCreated).Into(player)
	player.Do(http.MethodGet, "/v1/tournaments/"+event.ID, nil, forwarded...).OK()
	return player.Do(http.MethodPost, "/v1/tournaments/"+event.ID+"/commands", object{"type": "join"}, forwarded...)
}

func TestAnUnnamedProxyNeitherFlagsNorRefusesEntrants(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	owner, single := server.SignUp("Organiser"), object{"max_per_network": 1}
	event := owner.Host(object{"conditions": single})
	for host := range 3 {
		joinThroughProxy(server, event, fmt.Sprint("198.51.100.", host)).OK()
	}
	var page protocol.FlagsPage
	event.Get("/flags").OK().Into(&page)
	assert.Empty(t, page.Flags)

	refused := owner.Post("/v1/tournaments", object{"name": "Prize", "conditions": single})
	refused.Refused(http.StatusUnprocessableEntity, protocol.BadOption)
	assert.Equal(t, "unnamed_proxy", reasonOf(refused))
	assert.Contains(t, server.Logs.String(), "--trusted-proxies=127.0.0.1")
	owner.Post("/v1/tournaments", object{"name": "Open"}).Expect(http.StatusCreated)

	server.Flags.TrustedProxies = []string{"127.0.0.1"}
	server.Restart()
	for host := range 3 {
		joinThroughProxy(server, event, fmt.Sprint("203.0.113.", host)).OK()
	}
	joinThroughProxy(server, event, "203.0.113.1").Refused(http.StatusForbidden, protocol.ConditionUnmet)
	owner.Post("/v1/tournaments", object{"name": "Prize", "conditions": single}).Expect(http.StatusCreated)
}
