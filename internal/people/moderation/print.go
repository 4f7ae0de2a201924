package moderation

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"hellapagos/internal/protocol"
)

// dossier is a report, with what the reported player said at that table.
type dossier struct {
	Report
	Said []protocol.Message `json:"said"`
}

// Print writes every report of a scope for an operator, newest first, as text or as lines of JSON.
func (s *Service) Print(ctx context.Context, w io.Writer, scope Scope, asJSON bool) error {
	write := func(d dossier) error { return d.print(w) }
	if asJSON {
		write = func(d dossier) error { return json.NewEncoder(w).Encode(d) }
	}
	printed := 0
	for after, more := "", true; more; more = after != "" {
		page, err := s.Page(ctx, scope, after, maxPage)
		if err != nil {
			return err
		}
		for _, report := range page.Reports {
			d, err := s.dossierOf(ctx, report)
			if err == nil {
				err = write(d)
			}
			if err != nil {
				return err
			}
		}
		after, printed = page.Next, printed+len(page.Reports)
	}
	if printed == 0 && !asJSON {
		_, err := fmt.Fprintln(w, "no reports")
		return err
	}
	return nil
}

func (s *Service) dossierOf(ctx context.Context, report Report) (dossier, error) {
	d := dossier{report, []protocol.Message{}}
	// A report with no game is from a tournament's own chat, or from a page.
	room := cmp.Or(report.Game, report.Tournament)
	if room == "" || report.About.Player == "" {
		return d, nil
	}
	err := s.chat.EachOf(ctx, room, report.About.Player, func(message protocol.Message) error {
		d.Said = append(d.Said, message)
		return nil
	})
	return d, err
}

// print puts IDs before people's words, and keeps those on one line, so that they cannot pose as a report.
func (d dossier) print(w io.Writer) error {
	oneLine := strings.NewReplacer("\n", " ", "\u2028", " ", "\u2029", " ").Replace
	text := fmt.Appendf(nil, "%s  game %s\n  about   %s  %s\n  by      %s  %s\n  reason  %s\n",
		d.At.Format(time.RFC3339), cmp.Or(d.Game, "none"), cmp.Or(d.About.Player, "tournament "+d.Tournament), d.About.Name, d.By.Player, d.By.Name, oneLine(d.Reason))
	for _, message := range d.Said {
		words := oneLine(message.Text)
		if message.Phrase != "" {
			words = "[" + string(message.Phrase) + "]"
		}
		text = fmt.Appendf(text, "  said    %s  %s\n", message.At.Format(time.TimeOnly), words)
	}
	_, err := w.Write(append(text, '\n'))
	return err
}
