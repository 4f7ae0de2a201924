package season

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"hellapagos/internal/people/account"
	"hellapagos/internal/people/names"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/cache"
	"hellapagos/internal/pipeline/changes"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
)

const (
	// A season stays in memory no longer than this, and with it the roster's name of someone who was erased.
	tallyLifetime = time.Hour
	maxTallies    = 256
	maxListed     = 500
	defaultLimit  = 50
	// MaxLimit lines with the longest names fit one answer.
	MaxLimit   = 500
	askTimeout = 30 * time.Second
)

// Question is about a season. Each request looks only at the fields that it has a use for.
type Question struct {
	Season string              `json:"season"`
	By     string              `json:"by,omitempty"`
	Edit   protocol.SeasonEdit `json:"edit,omitzero"`
	Search string              `json:"search,omitempty"`
	Limit  int                 `json:"limit,omitempty"`
	After  int                 `json:"after,omitempty"`
}

// StandingsAnswer is a page of the standings. Pages with one Stamp belong together.
type StandingsAnswer struct {
	Page  protocol.SeasonStandingsPage `json:"page"`
	Stamp string                       `json:"stamp"`
}

// What the service answers. Put each with Ask.
var (
	Create    = rpc.Write[Question, protocol.SeasonSummary]{Name: "season-create"}
	Edit      = rpc.Write[Question, protocol.SeasonSummary]{Name: "season-edit"}
	Overview  = rpc.Read[Question, protocol.Season]{Name: "season"}
	Standings = rpc.Read[Question, StandingsAnswer]{Name: "season-standings"}
	// List is By's seasons.
	List = rpc.Read[Question, protocol.SeasonList]{Name: "season-list"}
)

// Ask puts a question to the service that keeps the season in memory.
func Ask[Answer any](ctx context.Context, conn *bus.Conn, request rpc.Request[Question, Answer], q Question) (Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	return request.AskOwner(ctx, conn, conn.PartitionOf(q.Season), q)
}

// Service answers for the seasons of one partition.
type Service struct {
	conn        *bus.Conn
	store       Store
	players     *account.Directory
	tallies     *cache.Cache[string, *tally]
	nameChanges atomic.Uint64
}

// New makes a service with nothing in memory.
func New(conn *bus.Conn, players *account.Directory) *Service {
	tallies := cache.New[string, *tally](cache.Options{Size: maxTallies, Lifetime: tallyLifetime})
	return &Service{conn: conn, store: NewStore(conn), players: players, tallies: tallies}
}

// Run answers for a partition until ctx ends.
func (s *Service) Run(ctx context.Context, partition int) error {
	defer s.players.OnForget(func(string) { s.nameChanges.Add(1) })()
	return rpc.Service{
		Create.By(s.create), Edit.By(s.edit), Overview.By(s.overview), Standings.By(s.standings), List.By(s.list),
	}.RunOwner(ctx, s.conn, partition)
}

func (s *Service) create(ctx context.Context, q Question) (protocol.SeasonSummary, error) {
	fresh := Stored{protocol.SeasonSummary{ID: q.Season, Created: time.Now().UTC()}, q.By}
	if err := fresh.apply(q.Edit); err != nil {
		return protocol.SeasonSummary{}, err
	}
	stored, err := vault.UpdateWith(ctx, s.store.seasons, q.Season, 0, func(stored *Stored) ([]vault.Value, error) {
		if stored.ID != "" {
			return nil, nil
		}
		*stored = fresh
		return []vault.Value{s.store.owned.Value(q.By+"."+q.Season, nil, 0)}, nil
	})
	return stored.SeasonSummary, err
}

func (s *Service) edit(ctx context.Context, q Question) (protocol.SeasonSummary, error) {
	if found, err := s.store.Get(ctx, q.Season); err != nil || found.TakenDown {
		return protocol.SeasonSummary{}, cmp.Or(err, errTakenDown)
	}
	defer changes.Publish(s.conn, changes.Events)
	stored, err := vault.Update(ctx, s.store.seasons, q.Season, 0, func(stored *Stored) error {
		if stored.Owner != q.By {
			return protocol.Because("season_owner_only").Refuse(protocol.Forbidden, "only a season's owner may change it")
		}
		return stored.apply(q.Edit)
	})
	return stored.SeasonSummary, err
}

func (s *Service) list(ctx context.Context, q Question) (protocol.SeasonList, error) {
	list := protocol.SeasonList{Seasons: []protocol.SeasonSummary{}}
	owned, err := lastParts(ctx, s.store.owned, q.By+".*")
	for _, id := range slices.Backward(owned[max(len(owned)-maxListed, 0):]) {
		stored, unread := s.store.Get(ctx, id)
		err = cmp.Or(err, protocol.UnlessRefused(unread))
		if stored.ID != "" {
			list.Seasons = append(list.Seasons, stored.SeasonSummary)
		}
	}
	return list, err
}

func (s *Service) overview(ctx context.Context, q Question) (protocol.Season, error) {
	t, err := s.tableOf(ctx, q.Season)
	if err != nil {
		return protocol.Season{}, err
	}
	shown := protocol.Season{SeasonSummary: t.season.SeasonSummary, Owner: protocol.Person{Player: t.season.Owner}, Events: []protocol.TournamentSummary{}}
	for _, e := range t.events {
		summary := e.summary
		// Whoever has a tournament's ID can join it.
		if !e.public && q.By != t.season.Owner && !slices.ContainsFunc(e.scores, func(score Score) bool { return score.Player == q.By }) {
			summary.ID = ""
		}
		shown.Events = append(shown.Events, summary)
	}
	shown.Owner.Name, err = s.players.Name(ctx, t.season.Owner)
	return shown, err
}

func (s *Service) standings(ctx context.Context, q Question) (StandingsAnswer, error) {
	t, err := s.tableOf(ctx, q.Season)
	if err != nil {
		return StandingsAnswer{}, err
	}
	page := protocol.SeasonStandingsPage{Standings: []protocol.SeasonStanding{}}
	limit, search := min(cmp.Or(q.Limit, defaultLimit), MaxLimit), names.NewSearch(q.Search)
	for _, l := range t.lines {
		if !search.Matches(l.words) {
			continue
		}
		page.Total++
		switch {
		case l.Rank <= q.After:
		case len(page.Standings) < limit:
			page.Standings = append(page.Standings, l.SeasonStanding)
		case page.Next == "":
			page.Next = strconv.Itoa(page.Standings[limit-1].Rank)
		}
	}
	return StandingsAnswer{page, t.stamp()}, nil
}
