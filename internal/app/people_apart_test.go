package app_test

import (
	"net/http"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app"
	"hellapagos/internal/app/coordinatorrole"
	"hellapagos/internal/app/gatewayrole"
	"hellapagos/internal/app/operator"
	"hellapagos/internal/app/projectorrole"
	"hellapagos/internal/people/token"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func emptyNATS(t *testing.T) *server.Server {
	t.Helper()
	nats, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, JetStream: true, StoreDir: t.TempDir(), NoSigs: true})
	require.NoError(t, err)
	nats.Start()
	t.Cleanup(func() { nats.Shutdown(); nats.WaitForShutdown() })
	require.True(t, nats.ReadyForConnections(apptest.Patience))
	return nats
}

// twoOfEachRole starts the roles apart on one NATS server, and gives the two gateways.
func twoOfEachRole(t *testing.T) (app.NATSFlags, []*apptest.Site) {
	t.Helper()
	flags := app.NATSFlags{NATS: emptyNATS(t).ClientURL(), Replicas: 1}
	front := gatewayrole.HTTPFlags{Listen: "127.0.0.1:0", MaxConnections: 100, TokenKey: []string{token.NewKey()}}
	var sites []*apptest.Site
	for _, role := range []app.Server{&coordinatorrole.Command{NATSFlags: flags}, &projectorrole.Command{NATSFlags: flags}, &gatewayrole.Command{NATSFlags: flags, HTTPFlags: front}} {
		for range 2 {
			process, err := role.Start(t.Context(), &apptest.Logs{})
			require.NoError(t, err)
			t.Cleanup(func() { assert.NoError(t, process.Stop()) })
			if process.Address != "" {
				site := &apptest.Site{T: t, URL: "http://" + process.Address}
				persist(func() apptest.Response { return site.Spectator().Get("/v1/games") }).OK()
				sites = append(sites, site)
			}
		}
	}
	return flags, sites
}

// persist tries again after a 503, which a partition that changes hands may give.
func persist(request func() apptest.Response) apptest.Response {
	reply := request()
	for deadline := time.Now().Add(apptest.Patience); reply.Status == http.StatusServiceUnavailable && time.Now().Before(deadline); {
		reply = request()
	}
	return reply
}

func TestChatBansAndErasureHoldWithTwoOfEachRole(t *testing.T) {
	t.Parallel()
	flags, sites := twoOfEachRole(t)
	sara := sites[0].SignUp(erasedName)
	var created struct{ ID string }
	persist(func() apptest.Response {
		return sara.Do(http.MethodPost, "/v1/games", object{"public": true}, "Idempotency-Key", "once")
	}).Expect(http.StatusCreated).Into(&created)
	game, spectator := created.ID, sites[1].Spectator()

	var want []string
	var sending sync.WaitGroup
	for i := range 10 {
		want = append(want, strconv.Itoa(i))
		for try := range 4 {
			sending.Go(func() {
				reply := persist(func() apptest.Response {
					return sara.At(sites[try%2]).Send(game, withID(strconv.Itoa(i), sayText(strconv.Itoa(i))))
				})
				assert.Equal(t, http.StatusOK, reply.Status, "%s", reply.Body)
			})
		}
	}
	sending.Wait()
	assert.ElementsMatch(t, want, chatTexts(spectator, game))

	target := operator.OnPlayer{Player: sara.ID, Installation: operator.Installation{NATSFlags: flags}}
	require.NoError(t, (&operator.Ban{OnPlayer: target}).Run(t.Context()))
	for _, site := range sites {
		awaitCode(t, sara.At(site), protocol.Banned)
	}
	require.NoError(t, (&operator.Erase{OnPlayer: target}).Run(t.Context()))
	for _, site := range sites {
		awaitCode(t, sara.At(site), protocol.Unauthenticated)
	}
	emptyPages := 0
	apptest.Until(t, "whichever projector answers has forgotten the chat", func() bool {
		emptyPages++
		if len(chatTexts(spectator, game)) > 0 {
			emptyPages = 0
		}
		return emptyPages == 16
	})
}
