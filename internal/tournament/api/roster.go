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
	"net/url"
	"strconv"
	"strings"

	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/roster"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
	"hellapagos/internal/tournament/standings"
)

const (
	// uploadsAtOnce bounds the large files that a gateway holds. A small one never waits behind them.
	uploadsAtOnce = 4
	smallUpload   = 256 << 10
	// pieceRows of the longest labels fit one message.
	pieceRows = 400
)

func (a *api) mountRoster(gw *gateway.Gateway) {
	gw.HandleRaw(gateway.Raw{
		Route: gateway.Route{
			Name: "upload-roster", Method: http.MethodPost, Path: one + "/roster", Summary: "Import a roster, whole or not at all",
			SignedIn: true, MaxBodyBytes: roster.MaxBytes,
		},
		Accepts: csvType, Produces: "application/json", Schema: protocol.RosterReply{},
		Query: map[string]string{"dry_run": "true stores nothing"},
	}, a.upload)
	gw.HandleRaw(gateway.Raw{
		Route: signedIn(get("export-personal-links", one+"/links.csv", "Export the roster's personal links")), Produces: csvType,
		Query: map[string]string{"base": "The links' origin, such as https://play.example; by default the request's", "bom": aboutBOM},
	}, a.links)
}

func (a *api) upload(w http.ResponseWriter, r *http.Request, caller gateway.Caller) error {
	// Any other word must not be taken for "no", which would import the file.
	dryRun, err := strconv.ParseBool(cmp.Or(r.URL.Query().Get("dry_run"), strconv.FormatBool(r.URL.Query().Has("dry_run"))))
	if err != nil {
		return protocol.Refuse(protocol.Malformed, "dry_run must be true or false")
	}
	if err := a.checkOrganiser(r, caller); err != nil {
		return err
	}
	if r.ContentLength < 0 || r.ContentLength > smallUpload {
		if err := a.heavy.Allow(caller.Address); err != nil {
			return err
		}
		select {
		case a.uploads <- struct{}{}:
			defer func() { <-a.uploads }()
		case <-r.Context().Done():
			return r.Context().Err()
		}
	}
	data, err := fileOf(r)
	if err != nil {
		return err
	}
	rows, err := roster.Parse(data)
	if err != nil {
		return err
	}
	// Going on when the caller has left frees the rows that the service holds.
	imported, err := a.sendRoster(context.WithoutCancel(r.Context()), service.Request[service.Piece]{Tournament: r.PathValue("id"), By: caller.ID}, rows, dryRun)
	if err != nil {
		return err
	}
	answer := protocol.RosterReply{Entrants: make([]protocol.RosterLine, len(rows)), Added: imported.Added, Updated: imported.Updated}
	for i, row := range rows {
		answer.Entrants[i] = protocol.RosterLine{Name: row.Name, Team: row.Team, Rating: row.Rating}
	}
	body, err := json.Marshal(answer)
	if err == nil {
		w.Header().Set("Content-Type", "application/json")
		serve(w, r, body)
	}
	return err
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

func (a *api) sendRoster(ctx context.Context, request service.Request[service.Piece], rows []roster.Entrant, dryRun bool) (service.Imported, error) {
	piece := &request.Body
	for piece.Upload = ids.New(); len(rows)-piece.Offset > pieceRows; piece.Offset += pieceRows {
		piece.Rows = rows[piece.Offset : piece.Offset+pieceRows]
		if _, err := service.Ask(ctx, a.conn, service.SendRows, request); err != nil {
			return service.Imported{}, err
		}
	}
	piece.Rows, piece.DryRun = rows[piece.Offset:], dryRun
	return service.Ask(ctx, a.conn, service.Import, request)
}

func (a *api) links(w http.ResponseWriter, r *http.Request, caller gateway.Caller) error {
	base, err := baseOf(r)
	if err = cmp.Or(err, a.heavy.Allow(caller.Address)); err != nil {
		return err
	}
	var file bytes.Buffer
	sheet := newSheet(&file, wantsBOM(r), []string{"entrant", "name", "team", "ref", "status", "link"})
	q := service.Question{Tournament: r.PathValue("id"), By: caller.ID, Limit: exportRows}
	for more := true; more; {
		page, err := service.Ask(r.Context(), a.conn, service.Entrants, q)
		if err != nil {
			return err
		}
		for _, e := range page.Entrants {
			q.After = e.Entrant
			if e.Code != "" {
				_ = sheet.Write([]string{
					strconv.Itoa(e.Entrant), standings.Text(e.Name), standings.Text(e.Team), standings.Text(e.Ref),
					string(e.Status), base + "/t/" + q.Tournament + "#" + e.Code,
				})
			}
		}
		more = page.Next != ""
	}
	sheet.Flush()
	attach(w, csvType, "links.csv")
	serve(w, r, file.Bytes())
	return nil
}

func baseOf(r *http.Request) (string, error) {
	scheme := "http"
	if r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" {
		scheme = "https"
	}
	base := cmp.Or(r.URL.Query().Get("base"), scheme+"://"+r.Host)
	if parsed, err := url.Parse(base); err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return "", protocol.Refuse(protocol.Malformed, "base must be an address such as https://play.example")
	}
	return strings.TrimRight(base, "/"), nil
}
