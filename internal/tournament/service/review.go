package service

import (
	"cmp"
	"context"
	"strconv"

	"hellapagos/internal/domain/view"
	"hellapagos/internal/people/moderation"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/play/frames"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

const (
	reviewMessages = 200
	reviewReports  = 100
)

func (s *Service) reports(ctx context.Context, q Question) (protocol.ReportsPage, error) {
	if _, err := s.OpenAsOrganiser(ctx, q.Tournament, q.By); err != nil {
		return protocol.ReportsPage{}, err
	}
	return s.findReports(ctx, moderation.Scope{Tournament: q.Tournament}, q.Cursor, cmp.Or(q.Limit, defaultLimit))
}

func (s *Service) findReports(ctx context.Context, scope moderation.Scope, after string, limit int) (protocol.ReportsPage, error) {
	found, err := s.Reports.Page(ctx, scope, after, limit)
	if err != nil {
		return protocol.ReportsPage{}, err
	}
	return read(ctx, s, scope.Tournament, func(t *Tournament) (protocol.ReportsPage, error) {
		page := protocol.ReportsPage{Reports: []protocol.TournamentReport{}, Next: found.Next}
		for _, report := range found.Reports {
			if report.Game == "" {
				page.Reports = append(page.Reports, protocol.TournamentReport{
					By: report.By, About: report.About, Reason: report.Reason, At: report.At, Entrant: t.state.NumberOf(report.About.Player),
				})
			} else if index, seated := t.state.IndexOf(rules.Place{Round: report.Round, Table: report.Table}); seated {
				page.Reports = append(page.Reports, protocol.TournamentReport{
					Game: report.Game, Round: report.Round, Table: report.Table, By: report.By, About: report.About, Reason: report.Reason, At: report.At,
					Entrant: t.state.EntrantAt(index, report.About.Player), Finished: t.state.Tables[index].Ending != "",
				})
			}
		}
		return page, nil
	})
}

func (s *Service) review(ctx context.Context, q Question) (review ReviewPart, err error) {
	review.Table, err = read(ctx, s, q.Tournament, func(t *Tournament) (none protocol.TournamentTable, _ error) {
		index, found := t.state.IndexOf(rules.Place{Round: q.Round, Table: q.Table})
		if err := t.checkOrganiser(q.By); err != nil || !found {
			return none, cmp.Or(err, protocol.Refuse(protocol.NotFound, "round %d has no table %d", q.Round, q.Table))
		}
		return t.table(index), nil
	})
	if err != nil {
		return review, err
	}
	game := review.Table.Game
	talk, err := s.Chat.Page(ctx, game, uint64(max(q.After, 0)), reviewMessages)
	review.Chat = talk.Messages
	review.ChatNext, _ = strconv.Atoi(talk.Next)
	if err != nil || q.After > 0 {
		return review, err
	}
	log, err := s.Bus.Log(ctx, decider.Key{Kind: decider.Game, ID: game})
	if err != nil {
		return review, err
	}
	if len(log) == 0 && review.Table.Ending != "" {
		return review, protocol.Refuse(protocol.NotFound, "this table has no game to show")
	}
	if review.Rounds, err = view.Review(game, log); err != nil {
		return review, err
	}
	last, err := frames.View(ctx, s.Bus, game)
	if err != nil {
		return review, err
	}
	reports, err := s.findReports(ctx, moderation.Scope{Tournament: q.Tournament, Game: game}, "", reviewReports)
	review.View, review.Reports = last, reports.Reports
	return review, err
}
