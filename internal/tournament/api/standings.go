package api

import (
	"bytes"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/service"
	"hellapagos/internal/tournament/standings"
)

const (
	maxPages = 1024
	maxFiles = 4
	// exportRows are asked for at a time. The service gives fewer if they would not fit a message.
	exportRows  = 2000
	maxSearch   = 800
	sendTimeout = 5 * time.Minute

	csvType    = "text/csv"
	ndjsonType = "application/x-ndjson"
	// byteOrderMark makes a spreadsheet read a file as UTF-8. Many programs take it for part of the
	// first column's name, so it comes only when asked for.
	byteOrderMark = "\uFEFF"
	aboutBOM      = "true begins the file with a byte order mark, which Excel needs for names outside ASCII"
)

func (a *api) mountStandings(gw *gateway.Gateway) {
	const aboutVersion = "The answer is at least as new as this version"
	gw.HandleRaw(gateway.Raw{
		Route: get("get-standings", one+"/standings", "Read a page of the standings"), Produces: "application/json", Schema: protocol.StandingsPage{},
		Query: map[string]string{
			"limit": "By default 50; a page holds at most 500", "after": "A rank", "q": "Part of a name or team, or #number", "min_version": aboutVersion,
		},
	}, a.standingsPage)
	gw.HandleRaw(gateway.Raw{
		Route: get("export-standings-csv", one+"/standings.csv", "Export the standings as CSV"), Produces: csvType,
		Query: map[string]string{"min_version": aboutVersion, "bom": aboutBOM},
	}, a.export(csvType, "standings.csv"))
	gw.HandleRaw(gateway.Raw{
		Route: get("export-standings-ndjson", one+"/standings.ndjson", "Export the standings, one JSON object a line"), Produces: ndjsonType,
		Schema: protocol.Standing{}, Query: map[string]string{"min_version": aboutVersion},
	}, a.export(ndjsonType, "standings.ndjson"))
}

func questionOf(r *http.Request) (service.Question, error) {
	query := r.URL.Query()
	q := service.Question{Tournament: r.PathValue("id"), Search: query.Get("q")}
	for name, field := range map[string]*int{"limit": &q.Limit, "after": &q.After, "min_version": &q.MinVersion} {
		var err error
		if text := query.Get(name); text != "" {
			if *field, err = strconv.Atoi(text); err != nil || *field < 0 {
				return q, protocol.Refuse(protocol.Malformed, "%s must be a whole number", name)
			}
		}
	}
	q.Limit = min(q.Limit, maxLimit)
	if len(q.Search) > maxSearch {
		return q, protocol.Refuse(protocol.Malformed, "q holds at most %d bytes", maxSearch)
	}
	return q, nil
}

func (a *api) standingsPage(w http.ResponseWriter, r *http.Request, _ gateway.Caller) error {
	q, err := questionOf(r)
	if err != nil {
		return err
	}
	key := fmt.Sprintf("%q %d %d %s", q.Tournament, q.Limit, q.After, q.Search)
	page, err := a.pages.get(r.Context(), key, q.MinVersion, func(ctx context.Context) ([]byte, int, error) {
		answer, err := service.Ask(ctx, a.conn, service.Standings, q)
		body, _ := json.Marshal(answer.Page)
		return body, answer.Page.Version, err
	})
	if err == nil {
		w.Header().Set("Content-Type", "application/json")
		serveShared(w, r, page)
	}
	return err
}

func serveShared(w http.ResponseWriter, r *http.Request, shared *reply) {
	w.Header().Set("Cache-Control", "public, max-age=1")
	w.Header().Set("ETag", shared.etag)
	serve(w, r, shared.body)
}

func serve(w http.ResponseWriter, r *http.Request, body []byte) {
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(sendTimeout))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
}

func attach(w http.ResponseWriter, mediaType, name string) {
	w.Header().Set("Content-Type", mediaType+"; charset=utf-8")
	w.Header().Set("Content-Disposition", `attachment; filename="`+name+`"`)
}

// export answers with one version of the whole standings. It is made in full first, so a file is never cut short.
func (a *api) export(mediaType, name string) func(http.ResponseWriter, *http.Request, gateway.Caller) error {
	return func(w http.ResponseWriter, r *http.Request, caller gateway.Caller) error {
		asked, err := questionOf(r)
		if err != nil {
			return err
		}
		q := service.Question{Tournament: asked.Tournament, MinVersion: asked.MinVersion, Limit: 1, Pin: true}
		first, err := service.Ask(r.Context(), a.conn, service.Standings, q)
		if err == nil && first.Page.Total > exportRows {
			err = a.heavy.Allow(caller.Address)
		}
		if err != nil {
			return err
		}
		q.Pinned, q.Limit = first.Page.Version, exportRows
		bom := mediaType == csvType && wantsBOM(r)
		file, err := a.files.get(r.Context(), fmt.Sprint(first.Stamp, name, bom), 0, func(ctx context.Context) ([]byte, int, error) {
			body, err := a.standingsFile(ctx, q, mediaType, bom)
			return body, q.Pinned, err
		})
		if err == nil {
			attach(w, mediaType, name)
			serveShared(w, r, file)
		}
		return err
	}
}

func wantsBOM(r *http.Request) bool { return r.URL.Query().Get("bom") == "true" }

func newSheet(file *bytes.Buffer, bom bool, columns []string) *csv.Writer {
	if bom {
		file.WriteString(byteOrderMark)
	}
	sheet := csv.NewWriter(file)
	_ = sheet.Write(columns)
	return sheet
}

func (a *api) standingsFile(ctx context.Context, q service.Question, mediaType string, bom bool) ([]byte, error) {
	var file bytes.Buffer
	lines := json.NewEncoder(&file)
	write, flush := func(s protocol.Standing) error { return lines.Encode(s) }, func() {}
	if mediaType == csvType {
		sheet := newSheet(&file, bom, standings.Columns)
		write, flush = func(s protocol.Standing) error { return sheet.Write(standings.Cells(s)) }, sheet.Flush
	}
	for more := true; more; {
		answer, err := service.Ask(ctx, a.conn, service.Standings, q)
		if err != nil {
			return nil, err
		}
		for _, standing := range answer.Page.Standings {
			if err := write(standing); err != nil {
				return nil, err
			}
			q.After = standing.Rank
		}
		more = answer.Page.Next != ""
	}
	flush()
	return file.Bytes(), nil
}
