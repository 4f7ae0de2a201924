// Package service answers the gateways for the tournaments of one projector's partition, and passes their
// commands on. It keeps what must stay out of the log: rosters, people's words, and each tournament's key.
package service

import (
	"context"
	"sync"
	"time"

	"hellapagos/internal/people/account"
	"hellapagos/internal/people/chat"
	"hellapagos/internal/people/moderation"
	"hellapagos/internal/people/signin"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/cache"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/season"
)

const (
	// A tournament that nobody asks about leaves memory. Its names are read again when someone does.
	maxTournaments = 128
	idleTime       = 10 * time.Minute
	maxTexts       = 2000
)

var errNoTournament = protocol.Refuse(protocol.NotFound, "there is no such tournament")

// Service serves the tournaments of one partition, for as long as this process owns it.
type Service struct {
	partition  *projector.Partition
	conn       *bus.Conn
	players    *account.Directory
	chat       *chat.Service
	moderation *moderation.Service

	rosters     rosterStore
	words, keys vault.Bucket
	// answers has "TOURNAMENT.PLAYER", and networks "TOURNAMENT.HASH" for each network's tag.
	answers, networks vault.Bucket
	// providers has "TOURNAMENT.HASH" for each account at the provider, with the player whom it let in.
	providers vault.Bucket
	signIns   *signin.Store
	// index has "PLAYER.TOURNAMENT" for each that a player tried to enter or may run, and publicIndex the public ones.
	index, publicIndex vault.Bucket
	// endedIndex has those that a list has seen ended, and repeats those whose next one is yet to be created.
	endedIndex, repeats vault.Bucket
	seasons             season.Store
	// repeating has this partition's repeats, each with the time before which it is not tried again.
	repeating sync.Map

	public      publicList
	tournaments *cache.Cache[string, *Tournament]
	listings    *cache.Cache[string, listing]
	// texts holds what was read from words, by its key.
	texts *cache.Cache[string, string]
}

// New makes the service of a partition that has caught up.
func New(partition *projector.Partition, players *account.Directory, talk *chat.Service, reports *moderation.Service) *Service {
	conn := partition.Bus
	return &Service{
		partition: partition, conn: conn, players: players, chat: talk, moderation: reports,
		rosters: rosterStore{vault.NewBucket(conn, "roster")}, words: vault.NewBucket(conn, "tournament-words"), keys: vault.NewBucket(conn, "tournament-key"),
		answers: vault.NewBucket(conn, "tournament-answer"), networks: vault.NewBucket(conn, "tournament-network"),
		providers: vault.NewBucket(conn, "tournament-provider"), signIns: signin.NewStore(conn, players),
		index: indexOf(conn), publicIndex: vault.NewBucket(conn, "tournament-public"),
		endedIndex: vault.NewBucket(conn, "tournament-ended"), repeats: vault.NewBucket(conn, "tournament-repeat"), seasons: season.NewStore(conn),
		public: publicList{ended: map[string]bool{}},
		tournaments: cache.New[string, *Tournament](cache.Options{
			Size: maxTournaments, IdleTime: idleTime,
		}),
		listings: cache.New[string, listing](cache.Options{Size: maxListings}),
		texts:    cache.New[string, string](cache.Options{Size: maxTexts}),
	}
}

func indexOf(conn *bus.Conn) vault.Bucket { return vault.NewBucket(conn, "tournament-of") }

// Run answers until ctx ends, with the endpoints of those who read through this service too.
func (s *Service) Run(ctx context.Context, others rpc.Service) error {
	defer s.players.OnForget(s.forget)()
	ctx, stop := context.WithCancel(ctx)
	var repeater sync.WaitGroup
	defer repeater.Wait()
	defer stop()
	repeater.Go(func() { s.keepRepeating(ctx) })
	return append(rpc.Service{
		Create.By(s.create), Command.By(s.command), Claim.By(s.claim), Recover.By(s.recoverOwnership), RecoveryCode.By(s.recoveryCode),
		SendRows.By(s.receiveRows), Import.By(s.importRoster), blankEntrant.By(s.blankEntrant),
		Overview.By(s.overview), summary.By(s.summary), List.By(s.list),
		Standings.By(s.standings), Entrants.By(s.entrants), Tables.By(s.tables),
		Chat.By(s.readChat), Say.By(s.say), Report.By(s.reportInChat),
		season.Scores.By(s.scores), createSequel.By(s.createSequel), timingsQuery.By(s.timings),
		Progress.By(s.progress), Yous.By(s.yous),
		Audit.By(s.audit), Reports.By(s.reports), Review.By(s.review), Flags.By(s.flags), seatsQuery.By(s.seatLabels), airingQuery.By(s.airing),
	}, others...).RunOwner(ctx, s.conn, s.partition.Number)
}

// Open gives a tournament that holds all that its log held at the call.
func (s *Service) Open(ctx context.Context, id string) (*Tournament, error) {
	asked := time.Now()
	if !ids.Valid(id) {
		return nil, errNoTournament
	}
	// An ID that names no tournament is not kept, so it pushes none out.
	t, err := s.tournaments.Get(ctx, id, func(ctx context.Context, id string) (*Tournament, error) {
		t := &Tournament{id: id, service: s, edition: ids.New(), uploads: map[string]upload{}, stale: map[int]bool{}, pace: newPace()}
		return t, t.readFold(ctx)
	})
	if err != nil {
		return nil, err
	}
	return t, t.catchUp(ctx, asked)
}

// read opens a tournament, and calls look as View does.
func read[Answer any](ctx context.Context, s *Service, id string, look func(*Tournament) (Answer, error)) (answer Answer, err error) {
	t, err := s.Open(ctx, id)
	if err == nil {
		t.View(func(*rules.State) { answer, err = look(t) })
	}
	return answer, err
}

// openAsOrganiser is an Open that refuses anyone else.
func (s *Service) openAsOrganiser(ctx context.Context, q Question) (*Tournament, error) {
	return read(ctx, s, q.Tournament, func(t *Tournament) (*Tournament, error) { return t, t.checkOrganiser(q.By) })
}
