package broadcast

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"hellapagos/internal/people/chat"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/vault"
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

func (s *Service) picture(ctx context.Context, src source, last *picture) (_ *picture, err error) {
	var drawn picture
	switch {
	case src.Tournament != "":
		err = s.withTimeline(ctx, src.Tournament, src.Delayed, func(t *timeline) error {
			drawn, err = s.drawChannel(ctx, t, src)
			return err
		})
	case last != nil:
		// A finished game changes only when a name is erased, and gateways then ask afresh.
		return last, nil
	default:
		drawn, err = s.finishedGame(ctx, src.Game)
	}
	return &drawn, err
}

func (s *Service) drawChannel(ctx context.Context, t *timeline, src source) (drawn picture, _ error) {
	// The links are read after the timeline has caught up, so a revoked one sees nothing that fell due later.
	stored, err := vault.Load[settings](ctx, s.settings, src.Tournament)
	if err != nil {
		return drawn, err
	}
	drawn.Issued, drawn.Valid = stored.Issued, stored.numbers()
	t.followed = cmp.Or(t.followed, *stored.followed(src.Delayed))
	followedBefore := t.followed
	var channel Channel
	var named, announced int
	var ended rules.Place
	var over bool
	t.view(func() {
		channel, named, announced, over = t.progress(), t.state.Named, t.announcement(), t.state.Ended()
		if src.Fixed != noTable {
			channel.Following = t.following(src.Fixed, false)
			return
		}
		channel.Following = t.following(t.follow(stored.pinOf(src.Delayed)))
		ended = t.justEnded()
	})
	if t.followed != followedBefore && !over {
		// A running channel's choice outlasts a restart. A full store doesn't stop the channel.
		_ = s.changeSettings(ctx, src.Tournament, func(b *settings) error {
			*b.followed(src.Delayed) = t.followed
			return nil
		})
	}

	t.live.Label(channel.Standings)
	t.live.LabelSeries(channel.Series)
	t.live.View(func(state *rules.State) { channel.TakenDown = state.Down })
	channel.Name, err = t.live.Text(ctx, named)
	if err == nil && announced != 0 {
		channel.Announcement, err = t.live.Text(ctx, announced)
	}
	if err == nil && channel.Following != nil {
		drawn.tablePicture, err = s.drawTableOf(ctx, t, src, channel.Following.Place)
	}
	if err == nil && ended != noTable {
		drawn.Ended, err = s.drawTableOf(ctx, t, src, ended)
	}
	// The channel goes on without a game that is parked or pruned.
	if err != nil && protocol.CodeOf(err) != protocol.Parked {
		return drawn, err
	}
	drawn.Channel, err = json.Marshal(channel)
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
	drawn.tablePicture, err = s.drawTable(ctx, newGame(id), extent{isDue: atOnce, moves: true})
	return drawn, err
}

// extent is how much of a game a picture shows.
type extent struct {
	isDue  due
	moves  bool
	airing chat.Airing
}

func (s *Service) drawTableOf(ctx context.Context, t *timeline, src source, place rules.Place) (tablePicture, error) {
	shown := extent{isDue: t.due, moves: src.Delayed}
	if src.Delayed {
		shown.airing = t.live.Airing(place)
	}
	return s.drawTable(ctx, t.game(rules.GameID(src.Tournament, place)), shown)
}

// drawTable gives nothing for a game that has no record yet.
func (s *Service) drawTable(ctx context.Context, g *game, shown extent) (drawn tablePicture, _ error) {
	if err := g.catchUp(ctx, s.conn, shown.isDue); err != nil || len(g.log) == 0 {
		return drawn, err
	}
	table, err := g.view(ctx, s.players, s.seats)
	if err == nil && shown.moves {
		err = g.drawMoves(&drawn)
	}
	if err == nil && shown.airing.OnAir {
		drawn.Talk, err = g.talk.draw(ctx, s.chat, &table, shown)
	}
	if err != nil {
		return tablePicture{}, err
	}
	drawn.Game = table.Game
	drawn.View, err = json.Marshal(table)
	drawn.Still, drawn.Moved = splitMoved(table)
	return drawn, err
}

// splitMoved gives a hash of all in a view but who has moved, and the event that tells that.
func splitMoved(table protocol.View) (still string, moved []byte) {
	seats, version := []int{}, table.Version
	table.Version, table.Seats = 0, slices.Clone(table.Seats)
	for number := range table.Seats {
		if table.Seats[number].Moved {
			seats = append(seats, number)
		}
		table.Seats[number].Moved = false
	}
	rest, _ := json.Marshal(table)
	moved, _ = json.Marshal(map[string]any{"version": version, "seats": seats})
	return ids.Derive(string(rest)), moved
}

func (t *timeline) following(place rules.Place, pinned bool) *Following {
	if t.table(place) == nil {
		return nil
	}
	return &Following{place, rules.GameID(t.state.ID, place), pinned}
}

// progress is the channel without its words and its table.
func (t *timeline) progress() Channel {
	s, round := t.state, len(t.state.Rounds)
	from, to := s.RoundTables(round)
	channel := Channel{
		ID: s.ID, Status: s.Status, Delay: t.delay, StartsAt: s.Plan.StartsAt, Round: round,
		Entrants: s.Census.Listed, Tables: to - from, TablesOpen: s.Open, Standings: []protocol.Standing{},
		ChatOnAir: s.Plan.ChatOnAir && t.delay > 0, Series: t.board.Series(s, &standings.Register{}),
	}
	if round > 0 {
		channel.Format = s.Plan.Stages[s.Rounds[round-1].Stage-1].Format
	}
	if s.Status == protocol.TournamentRunning && !s.Playing && !s.Short && !s.Until.IsZero() {
		channel.NextRoundAt = new(s.Until)
	}
	if start := s.StageStart(); s.Status == protocol.TournamentRunning && start.After(s.Until) && start.After(s.Touched) {
		channel.NextRoundAt = &start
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
