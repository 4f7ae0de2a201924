package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"slices"
	"strconv"

	"hellapagos/internal/pipeline/budget"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/roster"
	"hellapagos/internal/tournament/roster/workbook"
	"hellapagos/internal/tournament/rosterimport"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
)

const (
	// uploadsAtOnce bounds the large files that a gateway holds. A small one never waits behind them.
	uploadsAtOnce = 4
	smallUpload   = 256 << 10
	// smallWorkbook is an unpacked size. A larger one is read alone.
	smallWorkbook = 2 << 20
	// pieceRows of the longest labels fit one message.
	pieceRows = 400
)

func (a *api) mountRoster(gw *gateway.Gateway, maxBytes int64) {
	gw.HandleRaw(gateway.Raw{
		Route: gateway.Route{
			Name: "upload-roster", Method: http.MethodPost, Path: one + "/roster", Summary: "Import a roster, whole or not at all",
			SignedIn: true, MaxBodyBytes: maxBytes,
		},
		Accepts: csvType, Produces: "application/json", Schema: protocol.RosterReply{},
		Query: withChoices(map[string]string{"dry_run": "true stores nothing"}),
	}, a.upload)
	gw.HandleRaw(gateway.Raw{
		Route: gateway.Route{
			Name: "preview-roster", Method: http.MethodPost, Path: one + "/roster/grid", Summary: "Show a file as a grid, with how it would be imported",
			SignedIn: true, MaxBodyBytes: maxBytes,
		},
		Accepts: csvType, Produces: "application/json", Schema: protocol.RosterGrid{}, Query: withChoices(map[string]string{}),
	}, a.grid)
	gw.HandleRaw(gateway.Raw{
		Route: signedIn(get("export-personal-links", one+"/links.csv", "Export the roster's personal links")), Produces: csvType,
		Query: map[string]string{"base": "The links' origin, such as https://play.example; by default the site's", "bom": aboutBOM},
	}, a.links)
}

func withChoices(query map[string]string) map[string]string {
	query["encoding"] = "The encoding of a text file that is not Unicode, such as windows-1256"
	query["sheet"] = "A workbook's sheet, counted from 1 among the visible ones"
	query["header"] = "The header's row, from 1; 0 if there is none"
	query["columns"] = "The only columns to read, such as name:2,team:4; also surname, rating and ref"
	query["skip"] = "Rows to leave out, such as 7,9"
	query["keep"] = "Rows that are entrants, though they look like a footer, a header or someone listed twice"
	return query
}

func (a *api) upload(w http.ResponseWriter, r *http.Request, caller gateway.Caller) error {
	// Any other word must not be taken for "no", which would import the file.
	dryRun, err := strconv.ParseBool(cmp.Or(r.URL.Query().Get("dry_run"), strconv.FormatBool(r.URL.Query().Has("dry_run"))))
	if err != nil {
		return protocol.Refuse(protocol.Malformed, "dry_run must be true or false")
	}
	return a.withFile(w, r, caller, func(file *roster.File, choices roster.Choices) (any, error) {
		read, err := file.Read(choices)
		if err != nil {
			return nil, err
		}
		imported, err := a.sendRoster(r, caller, read, dryRun)
		if err != nil {
			return nil, err
		}
		answer := protocol.RosterReply{Added: imported.Added, Updated: imported.Updated, RosterLayout: read.Layout}
		for i, entrant := range read.Entrants {
			answer.Entrants = append(answer.Entrants, lineOf(entrant, imported.ChangeOf(i)))
		}
		return answer, nil
	})
}

func lineOf(entrant roster.Entrant, change protocol.RosterChange) protocol.RosterLine {
	return protocol.RosterLine{Name: entrant.Name, Team: entrant.Team, Rating: entrant.Rating, Ref: entrant.Ref, Row: entrant.Row, Change: change}
}

// grid answers even for a file that would be refused, so that the organiser can see it and choose.
func (a *api) grid(w http.ResponseWriter, r *http.Request, caller gateway.Caller) error {
	return a.withFile(w, r, caller, func(file *roster.File, choices roster.Choices) (any, error) {
		var imported rosterimport.Imported
		read, err := file.Read(choices)
		if err == nil {
			imported, err = a.sendRoster(r, caller, read, true)
		}
		if protocol.CodeOf(err) == protocol.Unavailable {
			return nil, err
		}
		if err != nil {
			problem := roster.ProblemOf(err)
			grid := file.Grid(choices, problem.Row)
			grid.Problem = problem
			return grid, nil
		}
		grid := file.Grid(choices, 0)
		grid.Added, grid.Updated, grid.Same = imported.Added, imported.Updated, len(read.Entrants)-imported.Added-imported.Updated
		for i, shown := range grid.Rows {
			if at, found := slices.BinarySearchFunc(read.Entrants, shown.Row, func(e roster.Entrant, row int) int { return e.Row - row }); found {
				grid.Rows[i].Entrant = new(lineOf(read.Entrants[at], imported.ChangeOf(at)))
			}
		}
		return grid, nil
	})
}

// withFile opens an organiser's upload, and answers with what use makes of it.
func (a *api) withFile(w http.ResponseWriter, r *http.Request, caller gateway.Caller, use func(*roster.File, roster.Choices) (any, error)) error {
	choices, err := roster.ChoicesOf(r.URL.Query())
	if err = cmp.Or(err, a.checkOrganiser(r, caller)); err != nil {
		return err
	}
	if r.ContentLength < 0 || r.ContentLength > smallUpload {
		if err := a.awaitTurn(r, caller, a.uploads); err != nil {
			return err
		}
		defer func() { <-a.uploads }()
	}
	file, err := a.open(r, caller, choices)
	if err != nil {
		return err
	}
	answer, err := use(file, choices)
	if err != nil {
		return err
	}
	body, err := json.Marshal(answer)
	if err == nil {
		w.Header().Set("Content-Type", "application/json")
		serve(w, r, body)
	}
	return err
}

// awaitTurn takes one of the slots, which the caller gives back.
func (a *api) awaitTurn(r *http.Request, caller gateway.Caller, slots chan<- struct{}) error {
	if err := a.heavy.Allow(caller.Address); err != nil {
		return err
	}
	select {
	case slots <- struct{}{}:
		return nil
	case <-r.Context().Done():
		return r.Context().Err()
	}
}

func (a *api) open(r *http.Request, caller gateway.Caller, choices roster.Choices) (*roster.File, error) {
	data, err := fileOf(r)
	if err != nil {
		return nil, err
	}
	if !workbook.Is(data) {
		return roster.OpenText(data, choices.Encoding)
	}
	unpacked, err := workbook.Measure(data)
	if err != nil {
		return nil, err
	}
	if unpacked > smallWorkbook {
		if err := a.awaitTurn(r, caller, a.unpacking); err != nil {
			return nil, err
		}
		defer func() { <-a.unpacking }()
	}
	return workbook.Open(data)
}

// fileOf gives the body, or the file in it if it is a form, whose last boundary would read as an entrant.
func fileOf(r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(r.Body)
	// The gateway has overwritten the Content-Type, so a form is known by its first and last lines.
	first, _, _ := bytes.Cut(body, []byte("\r\n"))
	boundary, opens := bytes.CutPrefix(first, []byte("--"))
	if err != nil || !opens || !bytes.HasSuffix(bytes.TrimSpace(body), []byte("\n"+string(first)+"--")) {
		return body, err
	}
	form := multipart.NewReader(bytes.NewReader(body), string(boundary))
	if part, err := form.NextPart(); err == nil {
		file, err := io.ReadAll(part)
		// Another field, such as dry_run, must not be passed over.
		if _, end := form.NextPart(); err == nil && errors.Is(end, io.EOF) {
			return file, nil
		}
	}
	return nil, protocol.Refuse(protocol.Malformed, "send the file as the body, or as a form's only field")
}

// checkOrganiser spares reading a file that the service would refuse.
func (a *api) checkOrganiser(r *http.Request, caller gateway.Caller) error {
	seen, err := service.Ask(r.Context(), a.conn, service.Overview, service.Question{Tournament: r.PathValue("id"), By: caller.ID})
	if err == nil && !seen.You.Organiser {
		return rules.ErrNotOrganiser
	}
	return err
}

func (a *api) sendRoster(r *http.Request, caller gateway.Caller, read roster.Roster, dryRun bool) (rosterimport.Imported, error) {
	// Going on when the caller has left frees the rows that the service holds.
	ctx, rows := context.WithoutCancel(r.Context()), read.Entrants
	request := service.Request[rosterimport.Piece]{Tournament: r.PathValue("id"), By: caller.ID}
	piece := &request.Body
	piece.Lacks = rosterimport.Lacks{Team: read.Layout.Columns["team"] == 0, Rating: read.Layout.Columns["rating"] == 0}
	for piece.Upload = ids.New(); len(rows)-piece.Offset > pieceRows; piece.Offset += pieceRows {
		piece.Rows = rows[piece.Offset : piece.Offset+pieceRows]
		if _, err := service.Ask(ctx, a.conn, rosterimport.SendRows, request); err != nil {
			return rosterimport.Imported{}, err
		}
	}
	piece.Rows, piece.DryRun = rows[piece.Offset:], dryRun
	if dryRun {
		return service.Ask(ctx, a.conn, rosterimport.Import, request)
	}
	var imported rosterimport.Imported
	err := a.budget.Buy(ctx, caller.Payer(), int64(len(rows))*budget.EntrantBytes, func() (err error) {
		imported, err = service.Ask(ctx, a.conn, rosterimport.Import, request)
		return err
	})
	return imported, err
}
