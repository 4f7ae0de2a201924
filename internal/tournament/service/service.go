// Package service holds the tournaments of one projector's partition in memory, with their names and
// standings, and answers what is asked of them. Whatever changes one opens it here, and sends one command.
package service

import (
	"context"
	"time"

	"hellapagos/internal/people/account"
	"hellapagos/internal/people/chat"
	"hellapagos/internal/people/moderation"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/cache"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rosterstore"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/season"
	"hellapagos/internal/tournament/texts"
)

const (
	// A tournament that nobody asks about leaves memory. Its names are read again when someone does.
	maxTournaments = 128
	idleTime       = 10 * time.Minute
)

var errNoTournament = protocol.Refuse(protocol.NotFound, "there is no such tournament")

// Stores are what the partitions of a process share.
type Stores struct {
	Bus     *bus.Conn
	Players *account.Directory
	Chat    *chat.Service
	Reports *moderation.Service
	Texts   *texts.Store
	Rosters rosterstore.Store
	Seasons season.Store
}

// Service serves the tournaments of one partition, for as long as this process owns it.
type Service struct {
	Stores
	partition   *projector.Partition
	tournaments *cache.Cache[string, *Tournament]
}

// New makes the service of a partition that has caught up. Have the directory call Forget.
func New(partition *projector.Partition, stores Stores) *Service {
	return &Service{stores, partition, cache.New[string, *Tournament](cache.Options{Size: maxTournaments, IdleTime: idleTime})}
}

// Endpoints are the requests that the service answers for its partition. What gateways follow is drawn until ctx ends.
func (s *Service) Endpoints(ctx context.Context) rpc.Service {
	return rpc.Service{
		Overview.By(s.overview), Standings.By(s.standings), Entrants.By(s.entrants), Tables.By(s.tables),
		Chat.By(s.readChat), Say.By(s.say), Report.By(s.reportInChat),
		Pushes.Serve(ctx, s.Bus, s.draw), Yous.By(s.yous), season.Scores.By(s.scores), seatsQuery.By(s.seatLabels), airingQuery.By(s.airing),
		Audit.By(s.audit), Reports.By(s.reports), Review.By(s.review), Flags.By(s.flags), RecoveryCode.By(s.recoveryCode), ownQuery.By(s.own),
	}
}

// OpenFold gives a tournament that holds all that its log held at the call. It does not wait for players'
// names, which in a large field take seconds after a restart.
func (s *Service) OpenFold(ctx context.Context, id string) (*Tournament, error) {
	asked := time.Now()
	if !ids.Valid(id) {
		return nil, errNoTournament
	}
	// An ID that names no tournament is not kept, so it pushes none out.
	t, err := s.tournaments.Get(ctx, id, func(ctx context.Context, id string) (*Tournament, error) {
		t := &Tournament{ID: id, service: s, edition: ids.New(), stale: map[int]bool{}, pace: newPace()}
		return t, t.readFold(ctx)
	})
	if err != nil {
		return nil, err
	}
	return t, t.catchUp(ctx, asked)
}

// Open is an OpenFold with every entrant's name.
func (s *Service) Open(ctx context.Context, id string) (*Tournament, error) {
	t, err := s.OpenFold(ctx, id)
	if err != nil {
		return nil, err
	}
	return t, t.readNames(ctx)
}

// OpenAsOrganiser is an Open that refuses anyone else.
func (s *Service) OpenAsOrganiser(ctx context.Context, id, player string) (*Tournament, error) {
	return read(ctx, s, id, func(t *Tournament) (*Tournament, error) { return t, t.checkOrganiser(player) })
}

// read opens a tournament, and calls look as View does.
func read[Answer any](ctx context.Context, s *Service, id string, look func(*Tournament) (Answer, error)) (answer Answer, err error) {
	t, err := s.Open(ctx, id)
	if err == nil {
		t.View(func(*rules.State) { answer, err = look(t) })
	}
	return answer, err
}

func (s *Service) recoveryCode(ctx context.Context, q Question) (string, error) {
	return read(ctx, s, q.Tournament, func(t *Tournament) (string, error) {
		if q.By != t.state.Owner {
			return "", rules.ErrNotOwner
		}
		return t.Key.Recovery(t.state.Recovery), nil
	})
}
