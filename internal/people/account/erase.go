package account

import (
	"context"

	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/reactor"
	"hellapagos/internal/pipeline/vault"
)

// OnErasure makes the handler that removes what one feature stores of an erased player.
func OnErasure(feature string, erase func(ctx context.Context, player string) error) reactor.Handler {
	return reactor.On("erase-"+feature, func(ctx context.Context, cause reactor.Cause[*sanction.Erased]) error {
		return erase(ctx, cause.ID)
	})
}

// Erase ends a player's tokens, and removes their name and whatever they wrote. Once the erasure is
// in their log, the reactor finishes it even if this call fails.
func (d *Directory) Erase(ctx context.Context, id string) error {
	if _, unknown := d.Existing(ctx, id); unknown != nil {
		// A second call waits for what the first has begun.
		if log, err := sanction.Read(ctx, d.conn, id); err != nil || !log.Erased {
			return unknown
		}
	}
	return d.Order(ctx, id, sanction.Order{Erase: true}, vault.NewStage())
}
