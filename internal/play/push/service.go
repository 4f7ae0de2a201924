// Package push sends Web Push messages to players who have no page open. It keeps the site's VAPID keys and
// each player's subscriptions in the vault.
package push

import (
	"context"
	"sync"
	"sync/atomic"

	webpush "github.com/SherClockHolmes/webpush-go"

	"hellapagos/internal/people/account"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/outbound"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/pipeline/vault"
)

var (
	keyQuery         = rpc.Write[struct{}, Key]{Name: "push-key"}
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
	knownKeys           atomic.Pointer[siteKeys]
	// batches has a *batch for each that has begun and not ended, by its key.
	batches sync.Map
}

// New reads nothing yet.
func New(conn *bus.Conn, players *account.Directory, client *outbound.Client) *Service {
	return &Service{
		conn: conn, players: players, client: client,
		keys: vault.NewBucket(conn, "push-key"), devices: vault.NewBucket(conn, "push-devices"), sent: vault.NewBucket(conn, "push-sent"),
	}
}

// Endpoints answer the gateways.
func (s *Service) Endpoints() rpc.Service {
	return rpc.Service{keyQuery.By(s.publicKey), subscribeQuery.By(s.subscribe), unsubscribeQuery.By(s.unsubscribe)}
}

const keysName = "vapid"

// siteKeys never change, as every subscription is bound to them.
type siteKeys struct {
	Private string `json:"private"`
	Public  string `json:"public"`
}

// loadKeys gives nil while there are none, which means that nobody has ever subscribed.
func (s *Service) loadKeys(ctx context.Context) (*siteKeys, error) {
	if keys := s.knownKeys.Load(); keys != nil {
		return keys, nil
	}
	keys, err := vault.Load[*siteKeys](ctx, s.keys, keysName)
	if err == nil && keys != nil {
		s.knownKeys.Store(keys)
	}
	return keys, err
}

// publicKey makes the keys when they are first asked for.
func (s *Service) publicKey(ctx context.Context, _ struct{}) (Key, error) {
	if keys := s.knownKeys.Load(); keys != nil {
		return Key{keys.Public}, nil
	}
	keys, err := vault.Update(ctx, s.keys, keysName, 0, func(keys *siteKeys) (err error) {
		if keys.Public == "" {
			keys.Private, keys.Public, err = webpush.GenerateVAPIDKeys()
		}
		return err
	})
	if err == nil {
		s.knownKeys.Store(&keys)
	}
	return Key{keys.Public}, err
}
