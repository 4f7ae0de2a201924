package service

import (
	"context"
	"slices"
	"time"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

const maxAnnouncements = 20

func (d *Desk) overview(ctx context.Context, q Question) (protocol.Tournament, error) {
	return read(ctx, d, q.Tournament, func(b *book) (protocol.Tournament, error) {
		s := b.state
		shown := protocol.Tournament{
			ID: b.id, Version: b.fold.Version, Status: s.Status, TournamentPlan: s.Plan, Commitment: s.Commitment(),
			Entrants: s.Census.Listed, Ready: s.Census.Active, Pending: s.Census.Pending, You: b.you(q),
		}
		b.showProgress(&shown)
		if s.Finished() {
			// Not before: the seed would tell the deal of a game that is still being aborted.
			shown.Seed = s.Seed
		}
		if s.Status == protocol.TournamentOver {
			board := b.latestBoard(0)
			if first := board.Standing(s, &b.register, board.Lines[0].Entrant); first.Status != protocol.EntrantDisqualified {
				shown.Champion = &first
			}
		}
		return shown, b.showWords(ctx, &shown)
	})
}

func (b *book) showProgress(shown *protocol.Tournament) {
	s := b.state
	from, to := s.RoundTables(len(s.Rounds))
	shown.Stage, shown.Round, shown.StageRound, shown.WaitingForGo = s.Stage, len(s.Rounds), s.StageRound, s.Waiting
	shown.Tables, shown.TablesOpen = to-from, s.Open
	if s.Playing {
		shown.RoundBegan = new(s.Rounds[len(s.Rounds)-1].Began)
	}
	if s.Until.IsZero() {
		return
	}
	until := s.Until
	if s.Status == protocol.TournamentPaused {
		// The clock stands still, so this is when it would run out if it went on now.
		until = until.Add(time.Since(s.PausedAt))
	}
	if s.Playing {
		shown.ArenaEndsAt = &until
	} else {
		shown.NextRoundAt = &until
	}
}

func (b *book) showWords(ctx context.Context, shown *protocol.Tournament) (err error) {
	s := b.state
	if shown.Name, err = b.publicWords(ctx, s.Named); err != nil {
		return err
	}
	shown.Announcements = []protocol.Announcement{}
	for _, number := range slices.Backward(s.Announced[max(0, len(s.Announced)-maxAnnouncements):]) {
		text, err := b.publicWords(ctx, number)
		if err != nil {
			return err
		}
		if text != "" {
			shown.Announcements = append(shown.Announcements, protocol.Announcement{Number: number, Text: text, At: s.Audit[number-1].At})
		}
	}
	names, err := b.desk.players.Names(ctx, append([]string{s.Owner}, s.Organisers...))
	shown.Owner, shown.Organisers = protocol.Person{Player: s.Owner, Name: names[s.Owner]}, []protocol.Person{}
	for _, player := range s.Organisers {
		shown.Organisers = append(shown.Organisers, protocol.Person{Player: player, Name: names[player]})
	}
	return err
}

func (b *book) you(q Question) *protocol.TournamentYou {
	if q.By == "" {
		return nil
	}
	s := b.state
	you := &protocol.TournamentYou{Owner: q.By == s.Owner, Organiser: s.IsOrganiser(q.By)}
	if number := s.NumberOf(q.By); number != 0 {
		// Their own status is always the newest, so MinVersion need not cost a count of a large field.
		e, standing := s.Entrant(number), b.latestBoard(0).Standing(s, &b.register, number)
		standing.Status, you.Standing = s.StatusOf(e), &standing
		if e.Busy {
			you.Game = rules.GameID(b.id, s.PlaceOf(int(e.Tables[len(e.Tables)-1])))
		}
	}
	return you
}

func (d *Desk) audit(ctx context.Context, q Question) (protocol.AuditPage, error) {
	return read(ctx, d, q.Tournament, func(b *book) (protocol.AuditPage, error) {
		page, pager := protocol.AuditPage{Lines: []protocol.AuditLine{}}, newPager(q)
		if err := b.checkOrganiser(q.By); err != nil {
			return page, err
		}
		number := len(b.state.Audit)
		if q.After > 0 {
			number = min(number, q.After-1)
		}
		for ; number >= 1 && pager.takes(number); number-- {
			line, err := b.auditLine(ctx, number)
			if err != nil {
				return page, err
			}
			pager.spend(line.Text, line.Name, line.By.Name)
			page.Lines = append(page.Lines, line)
		}
		page.Next = pager.next
		return page, nil
	})
}

func (b *book) auditLine(ctx context.Context, number int) (protocol.AuditLine, error) {
	stored := b.state.Audit[number-1]
	line := protocol.AuditLine{
		Number: number, At: stored.At, By: protocol.Person{Player: stored.By}, Action: stored.Action,
		Entrant: stored.Entrant, Name: b.register.Label(stored.Entrant).Name, Player: stored.Player,
		Round: stored.Place.Round, Table: stored.Place.Table, Winners: stored.Winners,
		Count: stored.Count, Seconds: stored.Seconds, StartsAt: stored.StartsAt, Redacts: stored.Redacts,
	}
	var err error
	if line.By.Name, err = b.desk.players.Name(ctx, stored.By); err == nil && stored.Player != "" {
		line.Name, err = b.desk.players.Name(ctx, stored.Player)
	}
	if err == nil {
		line.Text, err = b.desk.loadWords(ctx, b.id, stored)
	}
	return line, err
}
