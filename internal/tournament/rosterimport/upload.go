// Package rosterimport takes a roster's rows from a gateway, compares them with the tournament's entrants, and
// imports what is new or changed.
package rosterimport

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/roster"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
	"hellapagos/internal/tournament/standings"
)

// An upload whose gateway has died is dropped after uploadIdle. maxUploads to one tournament bound the rest.
const (
	uploadIdle = time.Minute
	maxUploads = 16
)

// SendRows carries a roster in pieces, and Import brings the last. Put each with service.Ask.
var (
	SendRows = rpc.Write[service.Request[Piece], struct{}]{Name: "tournament-rows"}
	Import   = rpc.Write[service.Request[Piece], Imported]{Name: "tournament-import"}

	errUploadLost = errors.New("an upload was cut short")
)

// Piece is a part of an upload. Offset counts the rows that were sent before it.
type Piece struct {
	Upload string           `json:"upload"`
	Offset int              `json:"offset"`
	Rows   []roster.Entrant `json:"rows,omitempty"`
	DryRun bool             `json:"dry_run,omitempty"`
	Lacks  Lacks            `json:"lacks,omitzero"`
}

// Lacks says which columns a file doesn't have.
type Lacks struct {
	Team   bool `json:"team,omitempty"`
	Rating bool `json:"rating,omitempty"`
}

// Imported says what an upload changed, or would change.
type Imported struct {
	Added   int `json:"added"`
	Updated int `json:"updated"`
	// Changes has a letter for each row, so that it fits one message. Read it with ChangeOf.
	Changes string `json:"changes,omitempty"`
}

// upload is the rows of one file that have been sent so far. They are only in memory.
type upload struct {
	tournament string
	rows       []roster.Entrant
	touched    time.Time
}

type importer struct {
	*service.Service
	mu      sync.Mutex
	uploads map[string]upload
}

// Endpoints answer for the tournaments of the service's partition.
func Endpoints(tournaments *service.Service) rpc.Service {
	im := &importer{Service: tournaments, uploads: map[string]upload{}}
	return rpc.Service{SendRows.By(im.receive), Import.By(im.importRoster)}
}

// take gives an upload with the piece added, and leaves nothing of it here.
func (im *importer) take(ctx context.Context, r service.Request[Piece]) (*service.Tournament, []roster.Entrant, error) {
	t, err := im.OpenAsOrganiser(ctx, r.Tournament, r.By)
	im.mu.Lock()
	defer im.mu.Unlock()
	sent := im.uploads[r.Body.Upload].rows
	maps.DeleteFunc(im.uploads, func(id string, other upload) bool {
		return id == r.Body.Upload || time.Since(other.touched) > uploadIdle
	})
	if err == nil && (len(sent) != r.Body.Offset || len(sent) > roster.MaxEntrants) {
		err = errUploadLost
	}
	return t, append(sent, r.Body.Rows...), err
}

func (im *importer) receive(ctx context.Context, r service.Request[Piece]) (none struct{}, _ error) {
	_, rows, err := im.take(ctx, r)
	if err != nil {
		return none, err
	}
	im.mu.Lock()
	defer im.mu.Unlock()
	rivals := slices.DeleteFunc(slices.Collect(maps.Values(im.uploads)), func(other upload) bool { return other.tournament != r.Tournament })
	if len(rivals) >= maxUploads {
		return none, protocol.Refuse(protocol.RateLimited, "%d rosters are being uploaded to this tournament already", maxUploads)
	}
	im.uploads[r.Body.Upload] = upload{r.Tournament, rows, time.Now()}
	return none, nil
}

func (im *importer) importRoster(ctx context.Context, r service.Request[Piece]) (Imported, error) {
	t, rows, err := im.take(ctx, r)
	if err != nil {
		return Imported{}, err
	}
	var change rosterChange
	t.ViewRoster(func(entrants *rules.State, register *standings.Register) {
		change, err = compare(entrants, register, rows, r.Body.Lacks)
	})
	if err == nil {
		t.View(func(state *rules.State) { err = state.CheckRoom(change.Added) })
	}
	if err == nil && !r.Body.DryRun && len(change.rows) > 0 {
		err = im.send(ctx, t, r.By, change)
	}
	return change.Imported, err
}

// send puts the rows in the log in parts, which have no effect. Only its last command changes the tournament.
func (im *importer) send(ctx context.Context, t *service.Tournament, by string, change rosterChange) error {
	order, stage := rules.NewOrder(rules.StageRoster), vault.NewStage()
	order.Upload = &rules.Upload{Batch: stage.ID, Imports: change.imports}
	for part := range slices.Chunk(change.rows, rules.RowsPerPart) {
		order.Upload.Rows = part
		if _, err := t.Send(ctx, by, order); err != nil {
			return err
		}
		order.Upload.Offset += len(part)
	}
	order.Type, order.Upload.Rows = protocol.DoImport, nil
	im.Rosters.Stage(stage, t.ID, change.labels)
	_, err := t.SendStaged(ctx, by, order, stage)
	return err
}
