// Package service is a tournament's front desk. It runs in the projector's process, answers the
// gateways' questions, passes their commands on, and keeps what must stay out of the log: rosters,
// an organiser's words, and the key that links and recovery codes are made with.
package service

import (
	"context"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"hellapagos/internal/people/account"
	"hellapagos/internal/people/chat"
	"hellapagos/internal/people/moderation"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/protocol"
)

const (
	// A tournament that nobody asks about leaves memory, and is read from its log when someone does.
	maxBooks = 512
	idleTime = 10 * time.Minute
)

var errNoTournament = protocol.Refuse(protocol.NotFound, "there is no such tournament")

// Desk serves the tournaments of the partitions that this process owns.
type Desk struct {
	conn     *bus.Conn
	players  *account.Directory
	talk     *chat.Service
	reported *moderation.Service
	rosters  rosterStore
	words    bus.Bucket
	keys     bus.Bucket
	// index has "PLAYER.TOURNAMENT" for each that a player tried to enter or may run, and publicIndex the public ones.
	index       bus.Bucket
	publicIndex bus.Bucket
	public      publicList
	listings    *lru.Cache[string, listing]

	mu    sync.Mutex
	books *lru.Cache[string, *book]
}

// New makes a desk.
func New(conn *bus.Conn, players *account.Directory, talk *chat.Service, reported *moderation.Service) *Desk {
	books, _ := lru.New[string, *book](maxBooks)
	listings, _ := lru.New[string, listing](maxListings)
	d := &Desk{
		conn: conn, players: players, talk: talk, reported: reported, books: books, listings: listings,
		rosters: rosterStore{conn.Bucket("roster")}, words: conn.Bucket("tournament-words"), keys: conn.Bucket("tournament-key"),
		index: conn.Bucket("tournament-of"), publicIndex: conn.Bucket("tournament-public"),
	}
	players.OnForget(d.forget)
	return d
}

// Serve answers for one partition's tournaments. It is a projector.Worker.
func (d *Desk) Serve(ctx context.Context, p *projector.Partition) error {
	partition := p.Number
	stop, err := bus.Service{
		Create.By(d.create), Command.By(d.command), Claim.By(d.claim), Recover.By(d.recoverOwnership), RecoveryCode.By(d.recoveryCode),
		SendRows.By(d.receiveRows), Import.By(d.importRoster), blankEntrant.By(d.blankEntrant),
		Overview.By(d.overview), summary.By(d.summary), List.By(d.list),
		Standings.By(d.standings), Entrants.By(d.entrants), Tables.By(d.tables),
		Audit.By(d.audit), Reports.By(d.reports), Review.By(d.review), Words.By(d.lookUpWords),
	}.StartOwner(d.conn, partition)
	if err != nil {
		return err
	}
	defer stop()
	defer d.drop(partition, 0)
	// A partition also stops when the server may have lost its last writes.
	defer d.public.forget()
	defer d.listings.Purge()
	for bus.Pause(ctx, time.Minute) {
		d.drop(partition, idleTime)
	}
	return nil
}

// drop frees the books of a partition that have not been opened for a while.
func (d *Desk) drop(partition int, idle time.Duration) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, b := range d.books.Values() {
		if d.conn.PartitionOf(b.id) == partition && time.Since(b.opened) >= idle {
			d.books.Remove(b.id)
		}
	}
}

// shelved gives a tournament's book. An ID that names none gets no book, so it pushes none out.
func (d *Desk) shelved(ctx context.Context, id string) (*book, error) {
	if !ids.Valid(id) {
		return nil, errNoTournament
	}
	if !d.books.Contains(id) {
		if last, err := d.conn.LastSeq(ctx, keyOf(id)); err != nil {
			return nil, err
		} else if last == 0 {
			return nil, errNoTournament
		}
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	b, found := d.books.Get(id)
	if !found {
		b = &book{id: id, desk: d}
		b.reset()
		d.books.Add(id, b)
	}
	b.opened = time.Now()
	return b, nil
}

// read calls look with a tournament's book, which is locked, and holds all that the log held when read was called.
func read[Answer any](ctx context.Context, d *Desk, id string, look func(*book) (Answer, error)) (none Answer, err error) {
	asked := time.Now()
	b, err := d.shelved(ctx, id)
	if err != nil {
		return none, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.catchUp(ctx, asked); err != nil {
		return none, err
	}
	return look(b)
}
