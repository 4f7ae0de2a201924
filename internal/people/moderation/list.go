package moderation

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"hellapagos/internal/people/account"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
)

// maxPage keeps a page of the longest reports inside one answer.
const maxPage = 200

// Scope picks reports. An empty field matches all.
type Scope struct {
	Tournament string
	Game       string
	By, About  string
}

// Report is one player's complaint of another. One that has no Game came from a page or from the
// Tournament's own chat, and is about the Tournament if it has no About.
type Report struct {
	ID         string          `json:"id"`
	Game       string          `json:"game"`
	Tournament string          `json:"tournament,omitempty"`
	Round      int             `json:"round,omitempty"`
	Table      int             `json:"table,omitempty"`
	By         protocol.Person `json:"by"`
	About      protocol.Person `json:"about"`
	Reason     string          `json:"reason" doc:"Empty once either party is erased"`
	At         time.Time       `json:"at"`
}

// Page is some reports, newest first. Next, if set, is the after of the page that follows.
type Page struct {
	Reports []Report
	Next    string
}

// Page gives up to 200 reports. It is for the caller to check who asks.
func (s *Service) Page(ctx context.Context, scope Scope, after string, limit int) (Page, error) {
	limit = min(max(limit, 1), maxPage)
	entries, err := s.newest(ctx, scope, after, limit+1)
	if err != nil {
		return Page{}, err
	}
	page := Page{Reports: []Report{}}
	if len(entries) > limit {
		entries, page.Next = entries[:limit], strconv.FormatUint(entries[limit-1].Revision, 10)
	}
	for _, e := range entries {
		report, err := s.open(ctx, e)
		if err != nil {
			return Page{}, err
		}
		page.Reports = append(page.Reports, report)
	}
	return page, nil
}

// LastHash changes whenever a report is filed in a tournament. It is empty if there is none, or the vault cannot be read.
func (s *Service) LastHash(ctx context.Context, tournament string) string {
	last, err := s.reports.Last(ctx, keyOf(tournament, "*", "*", "*"))
	if err != nil {
		return ""
	}
	return ids.Derive(string(last))
}

func (s *Service) newest(ctx context.Context, scope Scope, after string, count int) ([]vault.Entry, error) {
	below, err := strconv.ParseUint(cmp.Or(after, "0"), 10, 64)
	if err != nil {
		return nil, protocol.Refuse(protocol.Malformed, "after is not the next of an earlier page")
	}
	for _, id := range []string{scope.Tournament, scope.Game, scope.By, scope.About} {
		if id != "" && !ids.Valid(id) {
			return nil, protocol.Refuse(protocol.Malformed, "%q is not an ID", id)
		}
	}
	pattern := keyOf(cmp.Or(scope.Tournament, "*"), cmp.Or(scope.Game, "*"), cmp.Or(scope.By, "*"), cmp.Or(scope.About, "*"))
	return s.reports.Newest(ctx, pattern, below, count)
}

func (s *Service) open(ctx context.Context, e vault.Entry) (Report, error) {
	var stored storedReport
	if json.Unmarshal(e.Value, &stored) != nil {
		return Report{}, fmt.Errorf("the report %s is damaged", e.Key)
	}
	parts := strings.Split(e.Key, ".")
	tournament, game, by, about := parts[0], parts[1], parts[2], parts[3]
	called, err := s.players.Profiles(ctx, []string{by, about})
	if err != nil {
		return Report{}, err
	}
	report := Report{
		ID: ids.Derive(e.Key, stored.At.Format(time.RFC3339Nano)), Game: game, Round: stored.Round, Table: stored.Table, At: stored.At,
		By: protocol.Person{Player: by, Name: called[by].Name}, About: protocol.Person{Player: about, Name: called[about].Name},
	}
	if tournament != none {
		report.Tournament = tournament
	}
	if game == none {
		report.Game = ""
	}
	if stored.OfTournament {
		report.Tournament, report.About = about, protocol.Person{}
	}
	sealed := string(stored.Reason)
	if stored.SealedTwice {
		sealed, err = s.players.Unseal(ctx, about, stored.Reason)
	} else if called[about].Name == "" && !stored.OfTournament {
		err = account.ErrErased
	}
	if err == nil {
		report.Reason, err = s.players.Unseal(ctx, by, []byte(sealed))
	}
	if errors.Is(err, account.ErrErased) {
		return report, nil
	}
	return report, err
}
