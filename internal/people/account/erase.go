package account

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"hellapagos/internal/pipeline/bus"
)

// sweepInterval is how soon an erasure that was cut short is taken up again.
const sweepInterval = 5 * time.Second

// ErasureStep removes what one feature stores of a player. It runs in one process, after the name is
// gone, and again until all steps have succeeded.
type ErasureStep func(ctx context.Context, player string) error

// OnForget is for a feature that keeps names in memory. The listener is called in every process,
// once or more, when a name may have changed.
// It must not wait for the network. In the erasing process, the erasure waits for it.
func (d *Directory) OnForget(listener func(player string)) (stop func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.listeners = append(d.listeners, &listener)
	return func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.listeners = slices.DeleteFunc(d.listeners, func(other *func(string)) bool { return other == &listener })
	}
}

// erase removes a player's name and whatever they wrote, and ends their tokens. Once it has
// stored its intent, the erasure is finished by Serve even if this call fails.
func (d *Directory) erase(ctx context.Context, id string, steps []ErasureStep) error {
	if _, err := d.Existing(ctx, id); err != nil {
		if _, _, missing := d.erasures.Get(ctx, id); missing != nil {
			return err
		}
	} else if err := d.erasures.Put(ctx, id, nil, 0); err != nil {
		return fmt.Errorf("begin an erasure: %w", err)
	}
	return d.finishErasure(ctx, id, steps)
}

func (d *Directory) finishErasure(ctx context.Context, id string, steps []ErasureStep) error {
	if err := d.people.Shred(ctx, id); err != nil {
		return fmt.Errorf("shred a name: %w", err)
	}
	d.forget(id)
	// The empty standing is for ChangedSince.
	failures := []error{d.accounts.Put(ctx, id, []byte("{}"), 0), changes.Publish(d.conn, id, change{Player: id, Erased: true})}
	for _, step := range steps {
		failures = append(failures, step(ctx, id))
	}
	if err := errors.Join(failures...); err != nil {
		return fmt.Errorf("finish an erasure: %w", err)
	}
	return d.erasures.Delete(ctx, id)
}

func (d *Directory) forget(id string) {
	d.cache.drop(id)
	d.mu.Lock()
	listeners := slices.Clone(d.listeners)
	d.mu.Unlock()
	for _, listener := range listeners {
		(*listener)(id)
	}
}

// sweep finishes the erasures that a failure cut short, and ends bans, until ctx ends. Each step can be
// repeated, so it does no harm to meet one that is still under way.
func (d *Directory) sweep(ctx context.Context, steps []ErasureStep) {
	for {
		err := d.erasures.Each(ctx, ">", 0, func(id string, _ []byte, _ uint64) error {
			if err := d.finishErasure(ctx, id, steps); err != nil && ctx.Err() == nil {
				d.log.Warn("an erasure is not finished yet", "player", id, "error", err)
			}
			return nil
		})
		if err := errors.Join(err, d.announceEndedBans(ctx)); err != nil {
			d.log.Debug("cannot list the open erasures and bans", "error", err)
		}
		if !bus.Pause(ctx, sweepInterval) {
			return
		}
	}
}
