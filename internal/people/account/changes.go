package account

import (
	"context"
	"errors"
	"slices"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/vault"
)

// change tells every process to drop what it has cached of a player.
type change struct {
	Player string `json:"player"`
}

var changes = bus.Topic[change]{Name: "player"}

// Announce has every process read again what it keeps of a player's name, and redraw their tables.
func (d *Directory) Announce(id string) error {
	d.forget(id)
	return changes.Publish(d.conn, id, change{Player: id})
}

// OnForget is for a feature that keeps names in memory. The listener is called in every process,
// once or more, when a name may have changed.
// It must not wait for the network.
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

func (d *Directory) forget(id string) {
	d.cache.drop(id)
	d.mu.Lock()
	listeners := slices.Clone(d.listeners)
	d.mu.Unlock()
	for _, listener := range listeners {
		(*listener)(id)
	}
}

// ChangedSince lists the players who were renamed, hidden, banned, let back or erased after a revision, among
// others, and gives the revision to ask with next. Unlike OnForget it misses none, so it serves a cache on disk.
func (d *Directory) ChangedSince(ctx context.Context, revision uint64) (players []string, reached uint64, _ error) {
	reached = revision
	err := d.accounts.Each(ctx, ">", revision, func(id string, _ []byte, at uint64) error {
		players, reached = append(players, id), at
		return nil
	})
	return players, reached, err
}

// NoteChange tells those who follow ChangedSince or OnForget that a player's moderation log has moved on.
func (d *Directory) NoteChange(ctx context.Context, id string) error {
	_, err := vault.Update(ctx, d.accounts, id, 0, func(standing *Standing) error {
		standing.Notices++
		return nil
	})
	return errors.Join(err, d.Announce(id))
}
