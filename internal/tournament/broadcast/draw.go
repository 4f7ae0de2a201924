package broadcast

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/play/frames"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/standings"
)

const (
	standingsShown = 10
	// announceFor keeps old news off the air, once the tournament has started.
	announceFor = 10 * time.Minute
)

func (s *Service) picture(ctx context.Context, src source) (drawn picture, err error) {
	if src.Tournament == "" {
		return s.finishedGame(ctx, src.Game)
	}
	err = s.withTimeline(ctx, src.Tournament, src.Delayed, func(t *timeline) error {
		// The links are read after the timeline has caught up, so a revoked one sees nothing that fell due later.
		stored, err := bus.Load[settings](ctx, s.settings, src.Tournament)
		if err != nil {
			return err
		}
		drawn.Issued, drawn.Valid = stored.Issued, stored.numbers()
		var channel Channel
		var named, announced int
		t.view(func() {
			channel, named, announced = t.progress(), t.state.Named, t.announcement()
			channel.Following = t.following(src.Fixed, stored.Pin)
		})
		t.live.Label(channel.Standings)
		channel.Name, err = t.live.Text(ctx, named)
		if err == nil && announced != 0 {
			channel.Announcement, err = t.live.Text(ctx, announced)
		}
		if err == nil && channel.Following != nil {
			err = s.drawTable(ctx, t.game(channel.Following.Game), t.due, src.Delayed, &drawn)
		}
		// The channel goes on without a game that is parked or pruned.
		if err != nil && protocol.CodeOf(err) != protocol.Parked {
			return err
		}
		drawn.Channel, err = json.Marshal(channel)
		return err
	})
	return drawn, err
}

func (s *Service) finishedGame(ctx context.Context, id string) (drawn picture, err error) {
	table, err := frames.View(ctx, s.conn, id)
	if err != nil {
		return drawn, err
	}
	if table.Phase != protocol.PhaseOver {
		return drawn, protocol.Refuse(protocol.NotOver, "the caster's feed of a game opens when it is over")
	}
	err = s.drawTable(ctx, newGame(id), atOnce, true, &drawn)
	return drawn, err
}

func (s *Service) drawTable(ctx context.Context, g *game, isDue due, secrets bool, into *picture) error {
	err := g.catchUp(ctx, s.conn, isDue)
	if err == nil && secrets {
		err = g.drawMoves(into)
	}
	if err != nil {
		return err
	}
	return g.drawView(ctx, s.players, s.seats, into)
}

func (t *timeline) following(fixed, pin rules.Place) *Following {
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
func (t *timeline) progress() Channel {
	s, round := t.state, len(t.state.Rounds)
	from, to := s.RoundTables(round)
	channel := Channel{
		ID: s.ID, Status: s.Status, Delay: t.delay, StartsAt: s.Plan.StartsAt, Round: round,
		Entrants: s.Census.Listed, Tables: to - from, TablesOpen: s.Open, Standings: []protocol.Standing{},
	}
	if round > 0 {
		channel.Format = s.Plan.Stages[s.Rounds[round-1].Stage-1].Format
	}
	if s.Status == protocol.TournamentRunning && !s.Playing && !s.Short && !s.Until.IsZero() {
		channel.NextRoundAt = new(s.Until)
	}
	lines := t.board.Lines
	for _, line := range lines[:min(len(lines), standingsShown)] {
		channel.Standings = append(channel.Standings, t.standing(line.Entrant))
	}
	if s.Champion(lines) != 0 {
		channel.Champion = &channel.Standings[0]
	}
	return channel
}

// standing has no name yet.
func (t *timeline) standing(entrant int) protocol.Standing {
	return t.board.Standing(t.state, &standings.Register{}, entrant)
}

// announcement is the line of the audit log that is on air, or 0.
func (t *timeline) announcement() int {
	if len(t.state.Announced) == 0 {
		return 0
	}
	latest := t.state.Announced[len(t.state.Announced)-1]
	if t.state.Status != protocol.TournamentOpen && t.shown.Sub(t.state.Audit[latest-1].At) >= announceFor {
		return 0
	}
	return latest
}

func (s *Service) choices(ctx context.Context, r request) (Desk, error) {
	who, err := s.identify(ctx, r)
	if err != nil {
		return Desk{}, err
	}
	shown := Desk{Organiser: who.organiser, MayPin: who.mayPin(), CasterDelay: who.delay, Links: []Link{}, Tables: []DeskTable{}}
	if who.organiser {
		for _, link := range who.settings.Links {
			shown.Links = append(shown.Links, Link{Number: link.Number, Created: link.Created})
		}
	}
	err = s.withTimeline(ctx, r.Tournament, who.caster, func(t *timeline) error {
		t.view(func() { t.listTables(&shown, r.After, r.Limit) })
		for _, table := range shown.Tables {
			t.live.Label(table.Seats)
		}
		return nil
	})
	return shown, err
}

// listTables adds a page of tables.
func (t *timeline) listTables(shown *Desk, after, limit int) {
	indexes := t.leadersFirst()
	shown.Round, shown.Total = len(t.state.Rounds), len(indexes)
	indexes = indexes[min(after, len(indexes)):]
	if len(indexes) > limit {
		indexes, shown.Next = indexes[:limit], strconv.Itoa(after+limit)
	}
	for _, index := range indexes {
		table := DeskTable{Place: t.state.PlaceOf(index), Open: t.state.Tables[index].Status == protocol.TableOpen}
		for _, entrant := range t.state.Tables[index].Entrants {
			table.Seats = append(table.Seats, t.standing(entrant))
		}
		slices.SortFunc(table.Seats, func(a, b protocol.Standing) int { return cmp.Compare(a.Rank, b.Rank) })
		shown.Tables = append(shown.Tables, table)
	}
}
