package push

import (
	"cmp"
	"context"
	"crypto/ecdh"
	"encoding/base64"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	"hellapagos/internal/people/account"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
)

const (
	// One device more than maxDevices takes the place of the oldest.
	maxDevices = 10
	authBytes  = 16
)

// device is a stored subscription.
type device struct {
	// ID is a hash of its endpoint.
	ID string `json:"id"`
	// Generation is that of the token which added it. Signing the other devices out ends it too.
	Generation int `json:"generation,omitempty"`
	// Sealed is a target, under the player's key.
	Sealed []byte `json:"sealed"`
}

// target is all that it takes to push to a device.
type target struct {
	Subscription Subscription `json:"subscription"`
	Contact      string       `json:"contact"`
}

func deviceID(player, endpoint string) string { return ids.Derive("push", player, endpoint) }

type subscribing struct {
	Player     string `json:"player"`
	Generation int    `json:"generation"`
	Target     target `json:"target"`
}

func (s *Service) subscribe(ctx context.Context, asked subscribing) (done struct{}, _ error) {
	subscription := asked.Target.Subscription
	if err := cmp.Or(s.client.Check(ctx, "endpoint", subscription.Endpoint), subscription.Keys.check()); err != nil {
		return done, err
	}
	keyless := s.useKeys(ctx)
	encoded, _ := json.Marshal(asked.Target)
	sealed, err := s.players.Seal(ctx, asked.Player, string(encoded))
	if err := cmp.Or(keyless, err); err != nil {
		return done, err
	}
	added := device{deviceID(asked.Player, subscription.Endpoint), asked.Generation, sealed}
	_, err = vault.Update(ctx, s.devices, asked.Player, 0, func(devices *[]device) error {
		kept := slices.DeleteFunc(*devices, func(old device) bool { return old.ID == added.ID || old.Generation < added.Generation })
		*devices = append(kept[max(0, len(kept)+1-maxDevices):], added)
		return nil
	})
	return done, err
}

func (k Keys) check() error {
	if _, err := ecdh.P256().NewPublicKey(decodeKey(k.P256dh)); err != nil {
		return protocol.Refuse(protocol.BadOption, "keys.p256dh must be an uncompressed P-256 point in base64url")
	}
	if len(decodeKey(k.Auth)) != authBytes {
		return protocol.Refuse(protocol.BadOption, "keys.auth must be %d bytes in base64url", authBytes)
	}
	return nil
}

// decodeKey takes either alphabet, padded or not, and gives nil for anything else.
func decodeKey(text string) []byte {
	for _, encoding := range []*base64.Encoding{base64.RawURLEncoding, base64.RawStdEncoding} {
		if key, err := encoding.DecodeString(strings.TrimRight(text, "=")); err == nil {
			return key
		}
	}
	return nil
}

// unsubscribing with no Endpoint is for all of the player's devices.
type unsubscribing struct {
	Player   string `json:"player"`
	Endpoint string `json:"endpoint"`
}

func (s *Service) unsubscribe(ctx context.Context, asked unsubscribing) (done struct{}, err error) {
	if asked.Endpoint == "" {
		return done, s.Erase(ctx, asked.Player)
	}
	_, err = vault.Update(ctx, s.devices, asked.Player, 0, func(devices *[]device) error {
		*devices = slices.DeleteFunc(*devices, func(old device) bool { return old.ID == deviceID(asked.Player, asked.Endpoint) })
		return nil
	})
	return done, err
}

// Erase removes all of a player's subscriptions.
func (s *Service) Erase(ctx context.Context, player string) error {
	return s.devices.Shred(ctx, player)
}

// targetsOf gives none for a player who is erased, and costs one read for a player who never subscribed.
func (s *Service) targetsOf(ctx context.Context, player string) (targets []target, banned bool, _ error) {
	devices, err := vault.Load[[]device](ctx, s.devices, player)
	if err != nil || len(devices) == 0 {
		return nil, false, err
	}
	owner, err := s.players.Account(ctx, player)
	if err != nil || owner.ID == "" {
		return nil, false, protocol.UnlessRefused(err)
	}
	for _, one := range devices {
		if one.Generation < owner.Generation {
			continue
		}
		var to target
		encoded, err := s.players.Unseal(ctx, player, one.Sealed)
		if errors.Is(err, account.ErrErased) {
			return nil, false, nil
		}
		if err != nil || json.Unmarshal([]byte(encoded), &to) != nil {
			return nil, false, cmp.Or(err, errors.New("a stored push subscription is damaged"))
		}
		targets = append(targets, to)
	}
	return targets, owner.IsBanned(), nil
}

// EndpointsOf lists where a player's pushes go, for their export.
func (s *Service) EndpointsOf(ctx context.Context, player string) (endpoints []string, _ error) {
	targets, _, err := s.targetsOf(ctx, player)
	for _, to := range targets {
		endpoints = append(endpoints, to.Subscription.Endpoint)
	}
	return endpoints, err
}

// ttlUntil is how long the vault keeps a note that is of use until a deadline.
func ttlUntil(deadline time.Time) time.Duration {
	return max(time.Until(deadline), 0).Truncate(time.Second) + time.Hour
}
