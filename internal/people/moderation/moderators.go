package moderation

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"hellapagos/internal/people/account"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
)

const (
	// casesPerPage of the longest reports, each with saidPerCase of the longest lines, fit one answer.
	casesPerPage = 10
	saidPerCase  = 20
	linesPerPage = 50
)

// Case is a report with its context.
type Case struct {
	Report
	Said       []protocol.Message `json:"said" doc:"The last 20 lines that the reported player said at that table"`
	Banned     bool               `json:"banned,omitempty"`
	NameHidden bool               `json:"name_hidden,omitempty"`
	Unlisted   bool               `json:"unlisted,omitempty"`
}

// CasesPage is a page of reports, newest first.
type CasesPage struct {
	Reports []Case `json:"reports"`
	Next    string `json:"next,omitempty"`
}

// LogPage is a page of the moderation log, newest first.
type LogPage struct {
	Lines []LogLine `json:"lines"`
	Next  string    `json:"next,omitempty"`
}

// request is a moderator's. Each handler reads the fields that it needs.
type request struct {
	By     string `json:"by"`
	After  uint64 `json:"after,omitempty"`
	Action Action `json:"action,omitzero"`
}

var (
	casesQuery = rpc.Read[request, CasesPage]{Name: "moderation-reports"}
	logQuery   = rpc.Read[request, LogPage]{Name: "moderation-log"}
	actQuery   = rpc.Write[request, struct{}]{Name: "moderation-act"}
)

func (s *Service) checkModerator(ctx context.Context, player string) error {
	found, err := s.players.Account(ctx, player)
	if err == nil && !found.Moderator {
		return protocol.Because("moderators_only").Refuse(protocol.Forbidden, "this is for the site's moderators")
	}
	return err
}

func (s *Service) actAsModerator(ctx context.Context, r request) (done struct{}, _ error) {
	if err := s.checkModerator(ctx, r.By); err != nil {
		return done, err
	}
	return done, s.Act(ctx, r.By, r.Action)
}

func (s *Service) cases(ctx context.Context, r request) (CasesPage, error) {
	if err := s.checkModerator(ctx, r.By); err != nil {
		return CasesPage{}, err
	}
	found, err := s.Page(ctx, Scope{}, strconv.FormatUint(r.After, 10), casesPerPage)
	page := CasesPage{Reports: make([]Case, len(found.Reports)), Next: found.Next}
	for i := 0; i < len(found.Reports) && err == nil; i++ {
		page.Reports[i], err = s.caseOf(ctx, found.Reports[i])
	}
	return page, err
}

func (s *Service) caseOf(ctx context.Context, report Report) (Case, error) {
	d, err := s.dossierOf(ctx, report)
	one := Case{Report: report, Said: d.Said[max(0, len(d.Said)-saidPerCase):]}
	if err != nil {
		return one, err
	}
	if report.About.Player == "" {
		one.Unlisted, err = s.IsUnlisted(ctx, report.Tournament)
		return one, err
	}
	about, err := s.players.Account(ctx, report.About.Player)
	one.Banned, one.NameHidden = about.IsBanned(), about.NameHidden
	return one, err
}

func (s *Service) readLog(ctx context.Context, r request) (LogPage, error) {
	page := LogPage{Lines: []LogLine{}}
	if err := s.checkModerator(ctx, r.By); err != nil {
		return page, err
	}
	entries, err := s.log.Newest(ctx, "*.*", r.After, linesPerPage+1)
	if err != nil {
		return page, err
	}
	if len(entries) > linesPerPage {
		entries, page.Next = entries[:linesPerPage], strconv.FormatUint(entries[linesPerPage-1].Revision, 10)
	}
	for _, entry := range entries {
		switch line, err := s.openLine(ctx, entry); {
		case err == nil:
			page.Lines = append(page.Lines, line)
		case !errors.Is(err, account.ErrErased):
			return page, err
		}
	}
	return page, nil
}

func (s *Service) openLine(ctx context.Context, entry vault.Entry) (LogLine, error) {
	var line storedLine
	if json.Unmarshal(entry.Value, &line) != nil {
		return LogLine{}, fmt.Errorf("the moderation log's line %s is damaged", entry.Key)
	}
	called, err := s.players.Profiles(ctx, []string{line.By.Player, line.About.Player})
	line.By.Name, line.About.Name = called[line.By.Player].Name, called[line.About.Player].Name
	if err == nil && line.Sealed != nil {
		line.Reason, err = s.players.Unseal(ctx, line.About.Player, line.Sealed)
	}
	return line.LogLine, err
}
