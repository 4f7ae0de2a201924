package broadcast

import (
	"context"
	"time"

	"hellapagos/internal/people/account"
	"hellapagos/internal/people/chat"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/cache"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/service"
)

const (
	// A timeline that nobody watches leaves memory, and is made again when someone does.
	timelinesPerPartition = 128
	idleTime              = 2 * time.Minute
)

var errNoFeed = protocol.Because("no_caster_feed").Refuse(protocol.Conflict, "this tournament was created with no caster_delay, so it has no caster's feed")

// Service draws the channels of one partition, in the projector's process.
type Service struct {
	conn        *bus.Conn
	tournaments *service.Service
	players     *account.Directory
	seats       *service.Seats
	chat        *chat.Service
	settings    vault.Bucket
	now         func() time.Time
	timelines   *cache.Cache[source, *timeline]
}

// New makes the service of the partition that tournaments serves. Delays are measured against now.
func New(conn *bus.Conn, tournaments *service.Service, players *account.Directory, seats *service.Seats, talk *chat.Service, now func() time.Time) *Service {
	return &Service{
		conn: conn, tournaments: tournaments, players: players, seats: seats, chat: talk, settings: settingsBucket(conn), now: now,
		timelines: cache.New[source, *timeline](cache.Options{
			Size: timelinesPerPartition, IdleTime: idleTime,
		}),
	}
}

// Endpoints are the requests that it answers. What gateways follow is drawn until ctx ends.
func (s *Service) Endpoints(ctx context.Context) rpc.Service {
	return rpc.Service{
		pictures.Serve(ctx, s.conn, s.picture), documentQuery.By(s.document), choicesQuery.By(s.choices), admitQuery.By(s.admit),
		pinQuery.By(s.pin), issueQuery.By(s.issue), revokeQuery.By(s.revoke),
	}
}

// withTimeline calls use with a timeline that is locked, and has caught up as far as is due.
func (s *Service) withTimeline(ctx context.Context, id string, delayed bool, use func(*timeline) error) error {
	live, err := s.tournaments.Open(ctx, id)
	if err != nil {
		return err
	}
	t := s.timelines.GetOrMake(source{Tournament: id, Delayed: delayed}, func() *timeline { return newTimeline(id, delayed) })
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.catchUp(ctx, s.conn, live, s.now()); err != nil {
		return err
	}
	return use(t)
}
