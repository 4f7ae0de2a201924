package moderation

import (
	"cmp"
	"context"
	"strconv"

	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/rpc"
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
	subject, err := sanction.Read(ctx, s.conn, cmp.Or(report.About.Player, report.Tournament))
	one.Banned, one.NameHidden, one.Unlisted = subject.IsBanned(), subject.NameHidden, subject.Unlisted
	return one, err
}

func (s *Service) readLog(ctx context.Context, r request) (LogPage, error) {
	page := LogPage{Lines: []LogLine{}}
	if err := s.checkModerator(ctx, r.By); err != nil {
		return page, err
	}
	lines, err := newestLines(ctx, s.conn, r.After)
	if len(lines) > linesPerPage {
		lines, page.Next = lines[:linesPerPage], strconv.FormatInt(lines[linesPerPage-1].At.UnixMicro(), 10)
	}
	for i := 0; i < len(lines) && err == nil; i++ {
		var opened LogLine
		opened, err = s.openLine(ctx, lines[i])
		page.Lines = append(page.Lines, opened)
	}
	return page, err
}

func (s *Service) openLine(ctx context.Context, line indexedLine) (LogLine, error) {
	opened := LogLine{Type: line.Action, At: line.At, Until: line.Until}
	called, err := s.players.Profiles(ctx, []string{line.By, line.Subject})
	opened.By = protocol.Person{Player: line.By, Name: called[line.By].Name}
	if line.Action.IsOnTournament() {
		opened.Tournament = line.Subject
	} else {
		opened.About = protocol.Person{Player: line.Subject, Name: called[line.Subject].Name}
	}
	if err != nil || line.Reason == "" {
		return opened, err
	}
	if opened.Tournament == "" {
		opened.Reason, err = s.players.Reason(ctx, line.Subject, line.Reason)
		return opened, err
	}
	words, _, err := sanction.Reasons(s.conn).Get(ctx, line.Subject+"."+line.Reason)
	opened.Reason = string(words)
	return opened, err
}
