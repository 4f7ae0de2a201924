package invite

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"hellapagos/internal/people/onetime"
	"hellapagos/internal/pipeline/bus"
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
	if _, err := s.conn.Table(ctx, game); err != nil {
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
	for {
		held, revision, err := s.readCode(ctx, code)
		switch {
		case err != nil, held.Game != "" && held.Game != game:
			return false, err
		case time.Since(held.At) < codeRenewal:
			return true, nil
		}
		data, _ := json.Marshal(storedCode{game, time.Now().UTC()})
		if err := s.codes.Update(ctx, onetime.Key(code), data, codeLifetime, revision); !errors.Is(err, bus.ErrConflict) {
			return err == nil, err
		}
	}
}

func (s *Service) readCode(ctx context.Context, code string) (held storedCode, revision uint64, err error) {
	data, revision, err := s.codes.Get(ctx, onetime.Key(code))
	if errors.Is(err, bus.ErrNotFound) {
		return held, 0, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &held)
	}
	return held, revision, err
}

func (s *Service) lookUp(ctx context.Context, code string) (Destination, error) {
	held, _, err := s.readCode(ctx, code)
	if err == nil && held.Game == "" {
		err = protocol.Refuse(protocol.NotFound, "no table has this code")
	}
	return Destination{held.Game}, err
}
