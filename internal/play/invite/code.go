package invite

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"hellapagos/internal/people/onetime"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/play/frames"
	"hellapagos/internal/protocol"
)

const (
	codeLength = 6
	// codeAttempts bounds the search for a code that no other table has.
	codeAttempts = 16
	// codeRenewal spares a write each time that a lobby shows its code.
	codeRenewal = time.Hour
)

// Code is a table's short code.
type Code struct {
	Code string `json:"code"`
}

type storedCode struct {
	Game string    `json:"game"`
	At   time.Time `json:"at"`
}

// candidate derives a code from the table's ID, so that it can be given again without being stored.
func candidate(game string, attempt int) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "short code %s %d", game, attempt))
	return onetime.Spell(sum[:codeLength])
}

func (s *Service) codeOf(ctx context.Context, game string) (Code, error) {
	if _, err := frames.View(ctx, s.conn, game); err != nil {
		return Code{}, err
	}
	for attempt := range codeAttempts {
		code := candidate(game, attempt)
		if reserved, err := s.reserve(ctx, code, game); reserved || err != nil {
			return Code{code}, err
		}
	}
	return Code{}, errors.New("no short code is free")
}

// reserve says false if the code is another table's.
func (s *Service) reserve(ctx context.Context, code, game string) (bool, error) {
	held, err := vault.Update(ctx, s.codes, onetime.Key(code), codeLifetime, func(held *storedCode) error {
		if held.Game == "" || held.Game == game && time.Since(held.At) >= codeRenewal {
			*held = storedCode{game, time.Now().UTC()}
		}
		return nil
	})
	return held.Game == game, err
}

// LookUp gives the table that has a code.
func LookUp(ctx context.Context, conn *bus.Conn, code string) (Destination, error) {
	return lookUpQuery.Ask(ctx, conn, code)
}

func (s *Service) lookUp(ctx context.Context, code string) (Destination, error) {
	held, err := vault.Load[storedCode](ctx, s.codes, onetime.Key(code))
	if err == nil && held.Game == "" {
		err = protocol.Refuse(protocol.NotFound, "no table has this code")
	}
	return Destination{held.Game}, err
}
