package service

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/roster"
	"hellapagos/internal/tournament/rules"
)

const (
	// An upload whose gateway has died is dropped after uploadIdle. maxUploads bounds the rest.
	uploadIdle = time.Minute
	maxUploads = 16
)

var errUploadLost = errors.New("an upload was cut short")

// upload is the rows of one file that have been sent so far. They are only in memory.
type upload struct {
	rows    []roster.Entrant
	touched time.Time
}

// takeUpload gives an upload with the piece added, and leaves nothing of it in the tournament.
func (t *Tournament) takeUpload(r Request[Piece]) (upload, error) {
	sent := t.uploads[r.Body.Upload]
	maps.DeleteFunc(t.uploads, func(id string, other upload) bool {
		return id == r.Body.Upload || time.Since(other.touched) > uploadIdle
	})
	if err := t.checkOrganiser(r.By); err != nil {
		return upload{}, err
	}
	if len(sent.rows) != r.Body.Offset || len(sent.rows) > roster.MaxEntrants {
		return upload{}, errUploadLost
	}
	return upload{append(sent.rows, r.Body.Rows...), time.Now()}, nil
}

func (s *Service) receiveRows(ctx context.Context, r Request[Piece]) (struct{}, error) {
	return read(ctx, s, r.Tournament, func(t *Tournament) (none struct{}, _ error) {
		sent, err := t.takeUpload(r)
		if err != nil {
			return none, err
		}
		if len(t.uploads) >= maxUploads {
			return none, protocol.Refuse(protocol.RateLimited, "%d rosters are being uploaded to this tournament already", maxUploads)
		}
		t.uploads[r.Body.Upload] = sent
		return none, nil
	})
}

func (s *Service) importRoster(ctx context.Context, r Request[Piece]) (Imported, error) {
	t, err := s.Open(ctx, r.Tournament)
	if err != nil {
		return Imported{}, err
	}
	change, err := t.compareUpload(r)
	if err != nil || r.Body.DryRun || len(change.rows) == 0 {
		return change.Imported, err
	}
	// The batch says how many imports it follows, which tells a later one that it can never be imported.
	batch := fmt.Sprintf("%d-%s", change.imports, ids.New())
	if err = s.rosters.save(ctx, r.Tournament, batch, change.labels); err == nil {
		err = s.sendRoster(ctx, r, batch, change)
	}
	if err == nil || refused(err) {
		// What this leaves is swept after the next upload.
		_ = s.sweepRosters(ctx, r.Tournament, batch)
	}
	return change.Imported, err
}

// sendRoster stages the rows in the log in parts. Only its last command changes the tournament.
func (s *Service) sendRoster(ctx context.Context, r Request[Piece], batch string, change rosterChange) error {
	order := rules.NewOrder(rules.StageRoster)
	order.Upload = &rules.Upload{Batch: batch, Imports: change.imports}
	for part := range slices.Chunk(change.rows, rules.RowsPerPart) {
		order.Upload.Rows = part
		if _, err := s.send(ctx, r.Tournament, r.By, order); err != nil {
			return err
		}
		order.Upload.Offset += len(part)
	}
	order.Type, order.Upload.Rows = protocol.DoImport, nil
	_, err := s.send(ctx, r.Tournament, r.By, order)
	return err
}

// sweepRosters shreds the names of uploads that failed: this settled one, and any that a crash cut short.
func (s *Service) sweepRosters(ctx context.Context, id, settled string) error {
	imports, err := read(ctx, s, id, func(t *Tournament) ([]rules.Import, error) { return slices.Clone(t.state.Imports), nil })
	if err != nil {
		return err
	}
	return s.rosters.discard(ctx, id, func(batch string) bool {
		var follows int
		_, _ = fmt.Sscanf(batch, "%d-", &follows)
		if follows < len(imports) {
			return imports[follows].Batch != batch
		}
		return batch == settled
	})
}

// compareUpload works on a copy of the entrants, so that the partition doesn't wait for a large file.
func (t *Tournament) compareUpload(r Request[Piece]) (change rosterChange, err error) {
	var sent upload
	var entrants rules.State
	t.View(func(state *rules.State) {
		sent, err = t.takeUpload(r)
		entrants = rules.State{Entrants: slices.Clone(state.Entrants), Imports: state.Imports[:t.imports]}
	})
	if err != nil {
		return change, err
	}
	t.mu.Lock()
	change, err = compare(&entrants, &t.register, sent.rows, r.Body.Lacks)
	t.mu.Unlock()
	if err != nil {
		return change, err
	}
	t.View(func(state *rules.State) { err = state.CheckRoom(change.Added) })
	return change, err
}
