package invite

import (
	"context"
	"strings"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/vault"
)

// formerLifetime outlasts the chat of whoever held a seat before.
const formerLifetime = bus.ChatRetention

// stageFormer notes, under PLAYER.GAME.FORMER.STAGE, everyone who held a seat before its new player.
func (s *Service) stageFormer(ctx context.Context, stage *vault.Stage, lost lostSeat, player string) error {
	note := func(former string) {
		stage.Add(s.former.Value(strings.Join([]string{player, lost.Game, former, stage.ID}, "."), nil, formerLifetime))
	}
	note(lost.Player)
	return s.former.Each(ctx, lost.Player+"."+lost.Game+".>", 0, func(key string, _ []byte, _ uint64) error {
		note(strings.Split(key, ".")[2])
		return nil
	})
}

// Erase removes what was said from each seat that a player was given back, before it was. It leaves the
// former identity itself, since a host's link may have gone to anyone.
func (s *Service) Erase(ctx context.Context, player string) error {
	return s.former.Each(ctx, player+".>", 0, func(key string, _ []byte, _ uint64) error {
		parts := strings.Split(key, ".")
		if err := s.chat.ShredLines(ctx, parts[1], parts[2]); err != nil {
			return err
		}
		return s.former.Delete(ctx, key)
	})
}
