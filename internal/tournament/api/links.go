package api

import (
	"bytes"
	"cmp"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/service"
	"hellapagos/internal/tournament/standings"
)

func (a *api) links(w http.ResponseWriter, r *http.Request, caller gateway.Caller) error {
	base, err := a.baseOf(r)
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

func (a *api) baseOf(r *http.Request) (string, error) {
	base := cmp.Or(r.URL.Query().Get("base"), originOf(r, a.publicURL))
	if parsed, err := url.Parse(base); err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return "", protocol.Refuse(protocol.Malformed, "base must be an address such as https://play.example")
	}
	return strings.TrimRight(base, "/"), nil
}
