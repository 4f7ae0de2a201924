package broadcast

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
	"hellapagos/internal/tournament/standings"
)

const (
	standingsShown = 10
	// announceFor keeps old news off the air, once the tournament has started.
	announceFor = 10 * time.Minute
)

func (s *studio) picture(ctx context.Context, src source) (drawn picture, err error) {
	if src.Tournament == "" {
		return s.finishedGame(ctx, src.Game)
	}
	err = s.play(ctx, src.Tournament, src.Delayed, func(t *tape) error {
		// The booth is read after the tape is wound, so a revoked link sees nothing that fell due later.
		b, err := bus.Load[booth](ctx, s.booths, src.Tournament)
		if err != nil {
			return err
		}
		drawn.Issued, drawn.Valid = b.Issued, b.numbers()
		channel := t.progress()
		if channel.Following = t.following(src.Fixed, b.Pin); channel.Following != nil {
			// The channel goes on without a game that is parked or pruned.
			err := s.drawTable(ctx, t.reel(channel.Following.Game), t.due, t.delayed, &drawn)
			if err != nil && protocol.CodeOf(err) != protocol.Parked {
				return err
			}
		}
		if err := s.drawWords(ctx, t, &channel); err != nil {
			return err
		}
		drawn.Channel, err = json.Marshal(channel)
		return err
	})
	return drawn, err
}

func (s *studio) finishedGame(ctx context.Context, game string) (drawn picture, err error) {
	table, err := s.conn.Table(ctx, game)
	if err != nil {
		return drawn, err
	}
	if table.Phase != protocol.PhaseOver {
		return drawn, protocol.Refuse(protocol.NotOver, "the caster's feed of a game opens when it is over")
	}
	err = s.drawTable(ctx, newReel(game), atOnce, true, &drawn)
	return drawn, err
}

func (s *studio) drawTable(ctx context.Context, r *reel, isDue due, secrets bool, into *picture) error {
	err := r.wind(ctx, s.conn, isDue)
	if err == nil && secrets {
		err = r.drawMoves(into)
	}
	if err != nil {
		return err
	}
	return r.drawView(ctx, s.players, into)
}

func (t *tape) following(fixed, pin rules.Place) *Following {
	index, seated := t.state.IndexOf(fixed)
	pinned := false
	if fixed == (rules.Place{}) {
		index, pinned = t.follow(pin)
		seated = index != noTable
	}
	if !seated {
		return nil
	}
	place := t.state.PlaceOf(index)
	return &Following{place, rules.GameID(t.state.ID, place), pinned}
}

// progress is the channel without its words and its table.
func (t *tape) progress() Channel {
	s, round := t.state, len(t.state.Rounds)
	from, to := s.RoundTables(round)
	channel := Channel{
		ID: s.ID, Status: s.Status, Delay: t.delay(), StartsAt: s.Plan.StartsAt, Round: round,
		Entrants: s.Census.Listed, Tables: to - from, TablesOpen: s.Open, Standings: []protocol.Standing{},
	}
	if round > 0 {
		channel.Format = s.Plan.Stages[s.Rounds[round-1].Stage-1].Format
	}
	if s.Status == protocol.TournamentRunning && !s.Playing && !s.Until.IsZero() {
		channel.NextRoundAt = new(s.Until)
	}
	lines := t.ranks().Lines
	for _, line := range lines[:min(len(lines), standingsShown)] {
		channel.Standings = append(channel.Standings, t.standing(line.Entrant))
	}
	if s.Status == protocol.TournamentOver && len(lines) > 0 && lines[0].Status != protocol.EntrantDisqualified {
		channel.Champion = &channel.Standings[0]
	}
	return channel
}

// standing has no name yet.
func (t *tape) standing(entrant int) protocol.Standing {
	return t.ranks().Standing(t.state, &standings.Register{}, entrant)
}

// drawWords fetches what is kept out of the log. The tape says which name and which announcement held.
func (s *studio) drawWords(ctx context.Context, t *tape, channel *Channel) error {
	lines := []int{t.state.Named}
	if all := t.state.Announced; len(all) > 0 {
		latest := all[len(all)-1]
		if t.state.Status == protocol.TournamentOpen || t.shown.Sub(t.state.Audit[latest-1].At) < announceFor {
			lines = append(lines, latest)
		}
	}
	texts, err := s.label(ctx, channel.ID, channel.Standings, lines)
	if err != nil {
		return err
	}
	if channel.Name = texts[0]; len(texts) > 1 {
		channel.Announcement = texts[1]
	}
	return nil
}

// label names the entrants, and gives the texts of some lines of the audit log.
func (s *studio) label(ctx context.Context, id string, entrants []protocol.Standing, lines []int) ([]string, error) {
	question := service.WordsQuestion{Tournament: id, Lines: lines}
	for _, standing := range entrants {
		question.Entrants = append(question.Entrants, standing.Entrant)
	}
	words, err := service.Ask(ctx, s.conn, service.Words, question)
	for i, label := range words.Entrants {
		entrants[i].Name, entrants[i].Team, entrants[i].Namesake = label.Name, label.Team, label.Namesake
	}
	return words.Lines, err
}

func (s *studio) desk(ctx context.Context, r request) (Desk, error) {
	who, err := s.identify(ctx, r)
	if err != nil {
		return Desk{}, err
	}
	shown := Desk{Organiser: who.organiser, MayPin: who.mayPin(), CasterDelay: who.delay, Links: []Link{}, Tables: []DeskTable{}}
	if who.organiser {
		for _, link := range who.booth.Links {
			shown.Links = append(shown.Links, Link{Number: link.Number, Created: link.Created})
		}
	}
	var seats []protocol.Standing
	err = s.play(ctx, r.Tournament, who.caster, func(t *tape) error {
		seats = t.listTables(&shown, r.After, r.Limit)
		return nil
	})
	if err == nil {
		_, err = s.label(ctx, r.Tournament, seats, nil)
	}
	for i := range shown.Tables {
		seats = seats[copy(shown.Tables[i].Seats, seats):]
	}
	return shown, err
}

// listTables adds a page of tables, and gives all their seats in a row.
func (t *tape) listTables(shown *Desk, after, limit int) (seats []protocol.Standing) {
	indexes := t.leadersFirst()
	shown.Round, shown.Total = len(t.state.Rounds), len(indexes)
	if indexes = indexes[min(after, len(indexes)):]; len(indexes) > limit {
		indexes, shown.Next = indexes[:limit], strconv.Itoa(after+limit)
	}
	for _, index := range indexes {
		table := DeskTable{Place: t.state.PlaceOf(index), Open: t.state.Tables[index].Status == protocol.TableOpen}
		for _, entrant := range t.state.Tables[index].Entrants {
			table.Seats = append(table.Seats, t.standing(entrant))
		}
		slices.SortFunc(table.Seats, func(a, b protocol.Standing) int { return cmp.Compare(a.Rank, b.Rank) })
		shown.Tables, seats = append(shown.Tables, table), append(seats, table.Seats...)
	}
	return seats
}
