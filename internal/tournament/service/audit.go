package service

import (
	"context"
	"errors"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

func (s *Service) audit(ctx context.Context, q Question) (protocol.AuditPage, error) {
	page, pager := protocol.AuditPage{Lines: []protocol.AuditLine{}}, newPager(q)
	t, err := s.OpenAsOrganiser(ctx, q.Tournament, q.By)
	if err != nil {
		return page, err
	}
	var number int
	t.View(func(state *rules.State) { number = len(state.Audit) })
	if q.After > 0 {
		number = min(number, q.After-1)
	}
	for ; number >= 1 && pager.takes(number); number-- {
		line, err := t.auditLine(ctx, number)
		if err != nil {
			return page, err
		}
		pager.spend(append(line.Names, line.Text, line.Name, line.By.Name)...)
		pager.spendNumbers(line.Entrants)
		page.Lines = append(page.Lines, line)
	}
	page.Next = pager.next
	return page, nil
}

func (t *Tournament) auditLine(ctx context.Context, number int) (line protocol.AuditLine, err error) {
	t.View(func(state *rules.State) {
		stored := state.Audit[number-1]
		line = protocol.AuditLine{
			Number: number, At: stored.At, By: protocol.Person{Player: stored.By}, Action: stored.Action,
			Entrant: stored.Entrant, Entrants: stored.Entrants, Player: stored.Player,
			Round: stored.Place.Round, Table: stored.Place.Table, Winners: stored.Winners,
			Count: stored.Count, Stage: stored.Stage, Seconds: stored.Seconds, StartsAt: stored.StartsAt, Redacts: stored.Redacts,
		}
		line.Name = t.register.Label(stored.Entrant).Name
		for _, number := range stored.Entrants[:min(len(stored.Entrants), maxMembers)] {
			line.Names = append(line.Names, t.register.Label(number).Name)
		}
	})
	if line.Player != "" {
		line.Name, err = t.service.Players.Name(ctx, line.Player)
	}
	if err == nil {
		line.Text, err = t.Text(ctx, number)
	}
	return line, errors.Join(err, t.service.name(ctx, &line.By))
}
