package moderation

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"time"

	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

const (
	// casesPerPage of the longest reports, each with saidPerCase of the longest lines, fit one answer.
	casesPerPage = 10
	saidPerCase  = 20
	linesPerPage = 50
	// A page of the queue passes over at most so many pages of closed reports.
	maxSkippedPages = 20
)

// Case is a report with its context.
type Case struct {
	Report
	SubjectState
	Said   []protocol.Message `json:"said" doc:"The last 20 lines that the reported player said at that table"`
	Closed bool               `json:"closed,omitempty"`
}

// SubjectState is what holds now for a player, a tournament or a season.
type SubjectState struct {
	sanction.Status
	Banned bool   `json:"banned,omitempty"`
	Event  *Event `json:"event,omitempty" doc:"For a tournament or a season"`
}

// LogLine is an action that was taken.
type LogLine struct {
	Type       sanction.Action `json:"type"`
	Number     int             `json:"number" doc:"Among the lines about its subject"`
	At         time.Time       `json:"at"`
	By         protocol.Person `json:"by" doc:"Empty for the operator"`
	About      protocol.Person `json:"about,omitzero"`
	Tournament string          `json:"tournament,omitempty"`
	Season     string          `json:"season,omitempty"`
	Reason     string          `json:"reason,omitempty"`
	Until      time.Time       `json:"until,omitzero"`
	Now        SubjectState    `json:"now" doc:"What holds for its subject now"`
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
	Open   bool   `json:"open,omitempty"`
	Action Action `json:"action,omitzero"`
}

var (
	casesQuery = rpc.Read[request, CasesPage]{Name: "moderation-reports"}
	logQuery   = rpc.Read[request, LogPage]{Name: "moderation-log"}
	// subjectQuery names its subject as an Action does.
	subjectQuery = rpc.Read[request, SubjectState]{Name: "moderation-subject"}
	actQuery     = rpc.Write[request, struct{}]{Name: "moderation-act"}
)

// CheckModerator is for a gateway. It refuses anyone but a moderator.
func CheckModerator(ctx context.Context, conn *bus.Conn, player string) error {
	if player == "" {
		return errNotModerator
	}
	_, err := subjectQuery.Ask(ctx, conn, request{By: player, Action: Action{Player: player}})
	return err
}

var errNotModerator = protocol.Because("moderators_only").Refuse(protocol.Forbidden, "this is for the site's moderators")

func (s *Service) checkModerator(ctx context.Context, player string) error {
	found, err := s.players.Account(ctx, player)
	if err == nil && !found.Moderator {
		return errNotModerator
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
	page := CasesPage{Reports: []Case{}, Next: strconv.FormatUint(r.After, 10)}
	for read := 0; read < maxSkippedPages && page.Next != "" && len(page.Reports) < casesPerPage; read++ {
		found, err := s.Page(ctx, Scope{}, page.Next, casesPerPage-len(page.Reports))
		for i := 0; i < len(found.Reports) && err == nil; i++ {
			var one Case
			if one, err = s.caseOf(ctx, found.Reports[i]); !one.Closed || !r.Open {
				page.Reports = append(page.Reports, one)
			}
		}
		if err != nil {
			return page, err
		}
		page.Next = found.Next
	}
	return page, nil
}

func (s *Service) caseOf(ctx context.Context, report Report) (Case, error) {
	on, id := sanction.Player, report.About.Player
	if id == "" {
		on, id = sanction.Tournament, report.Tournament
	}
	state, log, err := s.stateOf(ctx, on, id)
	d, unread := s.dossierOf(ctx, report)
	return Case{report, state, d.Said[max(0, len(d.Said)-saidPerCase):], log.HasClosed(report.ID)}, errors.Join(err, unread)
}

func (s *Service) subject(ctx context.Context, r request) (SubjectState, error) {
	on, id := r.Action.subject()
	if err := s.checkModerator(ctx, r.By); err != nil || id == "" {
		return SubjectState{}, cmp.Or(err, protocol.Refuse(protocol.Malformed, "name exactly one of a player, a tournament and a season"))
	}
	state, _, err := s.stateOf(ctx, on, id)
	return state, err
}

func (s *Service) stateOf(ctx context.Context, on sanction.Subject, id string) (SubjectState, sanction.State, error) {
	log, err := sanction.Read(ctx, s.conn, id)
	state := SubjectState{Status: log.Status, Banned: log.IsBanned()}
	if err == nil && on != sanction.Player {
		state.Event = &Event{}
		// A parked tournament must not take the whole page with it.
		if *state.Event, err = s.Describe(ctx, on, id); protocol.CodeOf(err) == protocol.Parked {
			err = nil
		}
	}
	return state, log, err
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
	opened := LogLine{Type: line.Action, Number: line.Number, At: line.At, Until: line.Until}
	called, unnamed := s.players.Profiles(ctx, []string{line.By, line.Subject})
	opened.By = protocol.Person{Player: line.By, Name: called[line.By].Name}
	switch line.On {
	case sanction.Tournament:
		opened.Tournament = line.Subject
	case sanction.Season:
		opened.Season = line.Subject
	default:
		opened.About = protocol.Person{Player: line.Subject, Name: called[line.Subject].Name}
	}
	var unread, unopened error
	opened.Now, _, unread = s.stateOf(ctx, line.On, line.Subject)
	opened.Reason, unopened = s.reasonOf(ctx, line)
	return opened, errors.Join(unnamed, unread, unopened)
}

func (s *Service) reasonOf(ctx context.Context, line indexedLine) (string, error) {
	switch {
	case line.Reason == "":
		return "", nil
	case line.On == sanction.Player:
		return s.players.Reason(ctx, line.Subject, line.Reason)
	}
	words, _, err := sanction.Reasons(s.conn).Get(ctx, line.Subject+"."+line.Reason)
	if errors.Is(err, bus.ErrNotFound) {
		return "", nil // A restore brings a later action back without its words.
	}
	return string(words), err
}
