package moderation

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"hellapagos/internal/people/account"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
)

// maxPage keeps a page of the longest reports inside one answer.
const maxPage = 200

// Scope picks reports. An empty field matches all.
type Scope struct {
	Tournament string
	Game       string
	About      string
}

// Report is one player's complaint of another, at one table.
type Report struct {
	Game       string          `json:"game"`
	Tournament string          `json:"tournament,omitempty"`
	Round      int             `json:"round,omitempty"`
	Table      int             `json:"table,omitempty"`
	By         protocol.Person `json:"by"`
	About      protocol.Person `json:"about"`
	Reason     string          `json:"reason"`
	At         time.Time       `json:"at"`
}

// Page is some reports, newest first. Next, if set, is the after of the page that follows.
type Page struct {
	Reports []Report
	Next    string
}

type entry struct {
	key      string
	data     []byte
	revision uint64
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
		entries, page.Next = entries[:limit], strconv.FormatUint(entries[limit-1].revision, 10)
	}
	for _, e := range entries {
		switch report, err := s.open(ctx, e); {
		case err == nil:
			page.Reports = append(page.Reports, report)
		case !errors.Is(err, account.ErrErased):
			return Page{}, err
		}
	}
	return page, nil
}

// newest reads the whole scope, since a bucket is read oldest first, and keeps only the last few.
func (s *Service) newest(ctx context.Context, scope Scope, after string, count int) ([]entry, error) {
	below, err := strconv.ParseUint(cmp.Or(after, "0"), 10, 64)
	if err != nil {
		return nil, protocol.Refuse(protocol.Malformed, "after is not the next of an earlier page")
	}
	for _, id := range []string{scope.Tournament, scope.Game, scope.About} {
		if id != "" && !ids.Valid(id) {
			return nil, protocol.Refuse(protocol.Malformed, "%q is not an ID", id)
		}
	}
	var entries []entry
	pattern := keyOf(cmp.Or(scope.Tournament, "*"), cmp.Or(scope.Game, "*"), "*", cmp.Or(scope.About, "*"))
	err = s.reports.Each(ctx, pattern, 0, func(key string, data []byte, revision uint64) error {
		if below == 0 || revision < below {
			entries = append(entries, entry{key, data, revision})
			entries = entries[max(0, len(entries)-count):]
		}
		return nil
	})
	slices.Reverse(entries)
	return entries, err
}

// open gives player.ErrErased if either party is.
func (s *Service) open(ctx context.Context, e entry) (Report, error) {
	var stored storedReport
	if json.Unmarshal(e.data, &stored) != nil {
		return Report{}, fmt.Errorf("the report %s is damaged", e.key)
	}
	parts := strings.Split(e.key, ".")
	tournament, game, by, about := parts[0], parts[1], parts[2], parts[3]
	called, err := s.players.Names(ctx, []string{by, about})
	if err != nil {
		return Report{}, err
	}
	if called[about] == "" {
		return Report{}, account.ErrErased
	}
	report := Report{
		Game: game, Round: stored.Round, Table: stored.Table, At: stored.At,
		By: protocol.Person{Player: by, Name: called[by]}, About: protocol.Person{Player: about, Name: called[about]},
	}
	if tournament != noTournament {
		report.Tournament = tournament
	}
	report.Reason, err = s.players.Unseal(ctx, by, stored.Reason)
	return report, err
}
