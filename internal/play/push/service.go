// Package push sends Web Push messages to players who have no page open. It keeps the site's VAPID keys and
// each player's subscriptions in the vault.
package push

import (
	"sync"
	"sync/atomic"

	"hellapagos/internal/people/account"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/outbound"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/pipeline/vault"
)

var (
	keyQuery         = rpc.Read[struct{}, Key]{Name: "push-key"}
	subscribeQuery   = rpc.Write[subscribing, struct{}]{Name: "push-subscribe"}
	unsubscribeQuery = rpc.Write[unsubscribing, struct{}]{Name: "push-unsubscribe"}
)

// Service is one for a process.
type Service struct {
	conn    *bus.Conn
	players *account.Directory
	client  *outbound.Client
	// keys has one value, and devices one for each player. sent notes what must not be pushed again.
	keys, devices, sent vault.Bucket
	keysInUse           atomic.Pointer[siteKeys]
	// batches has a *batch for each that has begun and not ended, by its key.
	batches sync.Map
}

// New reads nothing yet.
func New(conn *bus.Conn, players *account.Directory, client *outbound.Client) *Service {
	return &Service{
		conn: conn, players: players, client: client,
		keys: vault.NewBucket(conn, bus.SiteKeysBucket), devices: vault.NewBucket(conn, "push-devices"), sent: vault.NewBucket(conn, "push-sent"),
	}
}

// Endpoints answer the gateways.
func (s *Service) Endpoints() rpc.Service {
	return rpc.Service{keyQuery.By(s.publicKey), subscribeQuery.By(s.subscribe), unsubscribeQuery.By(s.unsubscribe)}
}
