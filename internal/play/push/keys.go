package push

import (
	"context"

	webpush "github.com/SherClockHolmes/webpush-go"

	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
)

const keysName = "vapid"

// siteKeys never change, as every subscription is bound to them.
type siteKeys struct {
	Private string `json:"private"`
	Public  string `json:"public"`
	// InUse is set by the first subscription. Until then nobody's devices are looked up.
	InUse bool `json:"in_use,omitempty"`
}

// MakeKeys is called as a server starts, and does nothing if the site has its keys.
func (s *Service) MakeKeys(ctx context.Context) error {
	_, err := vault.Update(ctx, s.keys, keysName, 0, func(keys *siteKeys) (err error) {
		if keys.Public == "" {
			keys.Private, keys.Public, err = webpush.GenerateVAPIDKeys()
		}
		return err
	})
	return err
}

var errNoKeys = protocol.Refuse(protocol.Unavailable, "the site has not yet been able to store its push keys; try again")

func (s *Service) publicKey(ctx context.Context, _ struct{}) (Key, error) {
	keys, err := vault.Load[siteKeys](ctx, s.keys, keysName)
	if err == nil && keys.Public == "" {
		err = errNoKeys
	}
	return Key{keys.Public}, err
}

// loadKeys gives nil while nobody has ever subscribed.
func (s *Service) loadKeys(ctx context.Context) (*siteKeys, error) {
	if keys := s.keysInUse.Load(); keys != nil {
		return keys, nil
	}
	keys, err := vault.Load[siteKeys](ctx, s.keys, keysName)
	if err != nil || !keys.InUse {
		return nil, err
	}
	s.keysInUse.Store(&keys)
	return &keys, nil
}

func (s *Service) useKeys(ctx context.Context) error {
	if keys, err := s.loadKeys(ctx); err != nil || keys != nil {
		return err
	}
	_, err := vault.Update(ctx, s.keys, keysName, 0, func(keys *siteKeys) error {
		if keys.Public == "" {
			return errNoKeys
		}
		keys.InUse = true
		return nil
	})
	return err
}
