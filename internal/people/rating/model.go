package rating

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"log/slog"
	"sync"
	"time"

	"hellapagos/internal/people/account"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/protocol"
)

const (
	// snapshotName changes with the book's layout or the arithmetic, so that old snapshots go unread.
	snapshotName = "ratings-2"
	// A snapshot is due after this many results, or one for each player if that is more. So a start-up
	// scans no more than it loads, and snapshots cost a constant for each result.
	minUnsavedResults = 1000
)

// Ratings folds the results stream, and answers for players and the leaderboard.
type Ratings struct {
	conn   *bus.Conn
	people *account.Directory
	log    *slog.Logger

	mu   sync.RWMutex
	book *book

	sorting  sync.Mutex
	ranking  []tally // replaced, never changed
	rankedAt time.Time
	ranked   int // the book's Rated at that time
	bans     bans
	names    nameIndex
}

// New makes ratings that are empty until Run has caught up.
func New(conn *bus.Conn, people *account.Directory, log *slog.Logger) *Ratings {
	return &Ratings{conn: conn, people: people, log: log}
}

// Run follows the results until ctx ends, and answers queries once it has caught up.
func (r *Ratings) Run(ctx context.Context) error {
	var err error
	if r.book, err = r.load(ctx); err != nil {
		return err
	}
	defer r.people.OnForget(r.bans.doubt)()
	defer r.people.OnForget(r.names.forget)()
	if err := r.bans.load(ctx, r.people); err != nil {
		return err
	}
	stop := func() {}
	defer func() { stop() }()
	unsaved := 0
	err = r.conn.FollowGameResults(ctx, r.book.Seq, func(seq uint64, result protocol.Result) error {
		r.mu.Lock()
		r.book.add(seq, result)
		r.mu.Unlock()
		unsaved++
		if unsaved >= max(minUnsavedResults, len(r.book.Played)) {
			unsaved = 0
			r.save(ctx)
		}
		return nil
	}, func() error {
		stopService, err := bus.Service{playerQuery.By(r.playerPage), leaderboardQuery.By(r.leaderboard), playedQuery.By(r.played)}.StartOwner(r.conn, bus.SingletonPartition)
		if err == nil {
			stop = stopService
		}
		return err
	})
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// save needs no lock: it runs on the goroutine that writes the book.
func (r *Ratings) save(ctx context.Context) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(r.book)
	if err == nil {
		err = r.conn.SaveSnapshot(ctx, snapshotName, data.Bytes())
	}
	if err != nil && ctx.Err() == nil {
		r.log.Warn("the ratings' snapshot was not saved", "error", err)
	}
}

// load gives the snapshot's book, or an empty one if there is none that matches the stream.
func (r *Ratings) load(ctx context.Context) (*book, error) {
	saved := newBook()
	data, err := r.conn.LoadSnapshot(ctx, snapshotName)
	if err == nil && gob.NewDecoder(bytes.NewReader(data)).Decode(saved) != nil {
		return newBook(), nil
	}
	var last protocol.Result
	if err == nil {
		// A server that lost power may have kept the snapshot and lost the stream's tail.
		last, err = r.conn.GameResultAt(ctx, saved.Seq)
	}
	if errors.Is(err, bus.ErrNotFound) || err == nil && last.Game != saved.Game {
		return newBook(), nil
	}
	return saved, err
}
