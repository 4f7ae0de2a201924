package desk

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"hellapagos/internal/ids"
	"hellapagos/internal/protocol"
	"hellapagos/internal/roster"
	"hellapagos/internal/tournament"
)

var errUploadLost = errors.New("an upload was cut short")

// upload is the rows that an organiser has sent so far. They are only in memory.
type upload struct {
	id   string
	rows []roster.Entrant
}

func (b *book) uploadOf(r Request[Piece]) (*upload, error) {
	if err := b.checkOrganiser(r.By); err != nil {
		return nil, err
	}
	if r.Body.Offset == 0 {
		b.uploads[r.By] = &upload{id: r.Body.Upload}
	}
	sent := b.uploads[r.By]
	if sent == nil || sent.id != r.Body.Upload || len(sent.rows) != r.Body.Offset || len(sent.rows) > roster.MaxEntrants {
		return nil, errUploadLost
	}
	return sent, nil
}

func (d *Desk) receiveRows(ctx context.Context, r Request[Piece]) (struct{}, error) {
	return read(ctx, d, r.Tournament, func(b *book) (struct{}, error) {
		sent, err := b.uploadOf(r)
		if err == nil {
			sent.rows = append(sent.rows, r.Body.Rows...)
		}
		return struct{}{}, err
	})
}

func (d *Desk) importRoster(ctx context.Context, r Request[Piece]) (Imported, error) {
	change, err := read(ctx, d, r.Tournament, func(b *book) (rosterChange, error) {
		sent, err := b.uploadOf(r)
		if err != nil {
			return rosterChange{}, err
		}
		delete(b.uploads, r.By)
		change := compare(b.state, &b.register, sent.rows)
		return change, b.state.CheckRoom(change.Added)
	})
	if err != nil || r.Body.DryRun || len(change.rows) == 0 {
		return change.Imported, err
	}
	// The batch says how many imports it follows, which tells a later one that it can never be imported.
	batch := fmt.Sprintf("%d-%s", change.imports, ids.New())
	if err = d.rosters.save(ctx, r.Tournament, batch, change.labels); err == nil {
		err = d.sendRoster(ctx, r, batch, change)
	}
	if err == nil || refused(err) {
		// What this leaves is swept after the next upload.
		_ = d.sweepRosters(ctx, r.Tournament, batch)
	}
	return change.Imported, err
}

// sendRoster stages the rows in the log in parts. Only its last command changes the tournament.
func (d *Desk) sendRoster(ctx context.Context, r Request[Piece], batch string, change rosterChange) error {
	order := tournament.NewOrder(tournament.StageRoster)
	order.Upload = &tournament.Upload{Batch: batch, Imports: change.imports}
	for part := range slices.Chunk(change.rows, tournament.RowsPerPart) {
		order.Upload.Rows = part
		if _, err := d.send(ctx, r.Tournament, r.By, order); err != nil {
			return err
		}
		order.Upload.Offset += len(part)
	}
	order.Type, order.Upload.Rows = protocol.DoImport, nil
	_, err := d.send(ctx, r.Tournament, r.By, order)
	return err
}

// sweepRosters shreds the names of uploads that failed: this settled one, and any that a crash cut short.
func (d *Desk) sweepRosters(ctx context.Context, id, settled string) error {
	imports, err := read(ctx, d, id, func(b *book) ([]tournament.Import, error) { return slices.Clone(b.state.Imports), nil })
	if err != nil {
		return err
	}
	return d.rosters.discard(ctx, id, func(batch string) bool {
		var follows int
		_, _ = fmt.Sscanf(batch, "%d-", &follows)
		if follows < len(imports) {
			return imports[follows].Batch != batch
		}
		return batch == settled
	})
}
