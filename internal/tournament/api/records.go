package api

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/play/replays"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/service"
)

const (
	// recordsAtOnce bounds what one export holds in memory, and asks of the projectors.
	recordsAtOnce = 8
	// An export of more tables than this counts as heavy.
	fewRecords = 50
)

// GameRecord is a line of records.ndjson.
type GameRecord struct {
	Game   string               `json:"game"`
	Round  int                  `json:"round"`
	Table  int                  `json:"table"`
	Stage  int                  `json:"stage"`
	Status protocol.TableStatus `json:"status" doc:"What the game counts as in the standings"`
	Ending protocol.Ending      `json:"ending"`
	Record []json.RawMessage    `json:"record" doc:"The lines of the game's record"`
}

func (a *api) mountRecords(gw *gateway.Gateway) {
	route := get("export-records", one+"/records.ndjson", "Export the record of each finished game, one a line")
	route.Newcomer = true
	gw.HandleRaw(gateway.Raw{Route: route, Produces: ndjsonType, Schema: GameRecord{}}, func(w http.ResponseWriter, r *http.Request, caller gateway.Caller) error {
		q := service.Question{Tournament: r.PathValue("id"), Limit: maxLimit}
		page, err := service.Ask(r.Context(), a.conn, service.Tables, q)
		if err == nil && page.Total > fewRecords {
			err = a.heavy.Allow(caller.Address)
		}
		if err != nil {
			return err
		}
		attach(w, ndjsonType, "records.ndjson")
		if err := a.streamRecords(r.Context(), w, q, page); err != nil {
			if r.Context().Err() == nil {
				gw.Telemetry.Log.WarnContext(r.Context(), "an export of records was broken off", "tournament", q.Tournament, "error", err)
			}
			// The status may be sent already, so only a broken reply tells the reader that the file is not whole.
			panic(http.ErrAbortHandler)
		}
		return nil
	})
}

func (a *api) streamRecords(ctx context.Context, w http.ResponseWriter, q service.Question, page protocol.TablesPage) (err error) {
	for err == nil {
		ended := slices.DeleteFunc(page.Tables, func(table protocol.TournamentTable) bool { return table.Ending == "" })
		for tables := range slices.Chunk(ended, recordsAtOnce) {
			lines, err := a.recordLines(ctx, tables)
			if err != nil {
				return err
			}
			_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(sendTimeout))
			if _, err := w.Write(lines); err != nil {
				return err
			}
		}
		if page.Next == "" {
			return nil
		}
		q.After, _ = strconv.Atoi(page.Next)
		page, err = service.Ask(ctx, a.conn, service.Tables, q)
	}
	return err
}

// recordLines leaves out a game that has no record: one that was pruned, or aborted before its deal.
func (a *api) recordLines(ctx context.Context, tables []protocol.TournamentTable) ([]byte, error) {
	lines := make([]bytes.Buffer, len(tables))
	reads, ctx := errgroup.WithContext(ctx)
	for i, table := range tables {
		reads.Go(func() error {
			record, err := replays.Record(ctx, a.conn, table.Game)
			if err != nil {
				return protocol.UnlessRefused(err)
			}
			line := GameRecord{Game: table.Game, Round: table.Round, Table: table.Table, Stage: table.Stage, Status: table.Status, Ending: table.Ending}
			for part := range bytes.Lines(record) {
				line.Record = append(line.Record, part)
			}
			encoder := json.NewEncoder(&lines[i])
			encoder.SetEscapeHTML(false) // The record's hashes are of its own bytes.
			return encoder.Encode(line)
		})
	}
	err := reads.Wait()
	var all []byte
	for i := range lines {
		all = append(all, lines[i].Bytes()...)
	}
	return all, err
}
