package invite

import (
	"context"
	"errors"
	"strings"

	"hellapagos/internal/pipeline/bus"
)

// formerLifetime outlasts the chat of whoever held a seat before.
const formerLifetime = bus.ChatRetention

// noteFormer records, under PLAYER.GAME.FORMER, everyone who held a seat before its new player.
func (s *Service) noteFormer(ctx context.Context, lost lostSeat, player string) error {
	former := []string{lost.Player}
	err := s.former.Each(ctx, lost.Player+"."+lost.Game+".*", 0, func(key string, _ []byte, _ uint64) error {
		former = append(former, key[strings.LastIndex(key, ".")+1:])
		return nil
	})
	for _, one := range former {
		err = errors.Join(err, s.former.Put(ctx, player+"."+lost.Game+"."+one, nil, formerLifetime))
	}
	return err
}

// Erase removes what was said from each seat that a player was given back, before it was. It leaves the
// former identity itself, since a host's link may have gone to anyone. It is an account.ErasureStep.
func (s *Service) Erase(ctx context.Context, player string) error {
	return s.former.Each(ctx, player+".*.*", 0, func(key string, _ []byte, _ uint64) error {
		parts := strings.Split(key, ".")
		if err := s.chat.ShredLines(ctx, parts[1], parts[2]); err != nil {
			return err
		}
		return s.former.Delete(ctx, key)
	})
}
