package service

import (
	"context"
	"errors"
	"slices"

	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/standings"
)

// forget drops what the open books hold of an erased player.
func (d *Desk) forget(player string) {
	for _, b := range d.books.Values() {
		b.mu.Lock()
		b.forget(player)
		b.mu.Unlock()
	}
}

func (b *book) forget(player string) {
	clear(b.words)
	if number := b.state.NumberOf(player); number != 0 {
		b.change(func() {
			b.register.Set(number, standings.Label{Team: b.register.Label(number).Team})
			b.edition = ids.New()
		})
	}
}

// Erase withdraws a player from their tournaments, and blanks their name in each roster.
func (d *Desk) Erase(ctx context.Context, player string) error {
	entered, err := listOf(ctx, d.index, player+".*", nil)
	for _, entry := range entered {
		_, failed := Ask(ctx, d.conn, blankEntrant, Question{Tournament: entry.id, By: player})
		if failed == nil {
			failed = d.index.Delete(ctx, player+"."+entry.id)
		}
		err = errors.Join(err, failed)
	}
	return err
}

func (d *Desk) blankEntrant(ctx context.Context, q Question) (struct{}, error) {
	none, err := read(ctx, d, q.Tournament, func(b *book) (none struct{}, _ error) {
		b.forget(q.By)
		number := b.state.NumberOf(q.By)
		if number != 0 && !b.state.Ended() {
			// An erasure waits for no coordinator. If this is lost, they are dropped as a no-show.
			_ = d.conn.Post(commandOf(b.id, q.By, rules.NewOrder(protocol.DoWithdraw)))
		}
		for _, imported := range b.state.Imports {
			if row := slices.Index(imported.Entrants, number); row >= 0 {
				if err := d.rosters.blank(ctx, b.id, imported.Batch, row); err != nil {
					return none, err
				}
			}
		}
		return none, nil
	})
	if errors.Is(err, errNoTournament) {
		return none, nil
	}
	return none, err
}
