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
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

const (
	// snapshotName changes with careers' layout or the arithmetic, so that old snapshots go unread.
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

	mu      sync.RWMutex
	careers *careers

	sorting  sync.Mutex
	ranking  []tally // replaced, never changed
	rankedAt time.Time
	ranked   int // careers' Rated at that time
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
	if r.careers, err = r.load(ctx); err != nil {
		return err
	}
	defer r.people.OnForget(r.bans.doubt)()
	defer r.people.OnForget(r.names.forget)()
	if err := r.bans.load(ctx, r.people); err != nil {
		return err
	}
	service := rpc.Service{playerQuery.By(r.playerPage), leaderboardQuery.By(r.leaderboard), playedQuery.By(r.played)}
	unsaved := 0
	return r.conn.ServeFromResults(ctx, service, r.careers.Seq, func(seq uint64, result protocol.Result) error {
		r.mu.Lock()
		r.careers.add(seq, result)
		r.mu.Unlock()
		unsaved++
		if unsaved >= max(minUnsavedResults, len(r.careers.Played)) {
			unsaved = 0
			r.save(ctx)
		}
		return nil
	})
}

// save needs no lock: it runs on the goroutine that writes the careers.
func (r *Ratings) save(ctx context.Context) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(r.careers)
	if err == nil {
		err = r.conn.SaveSnapshot(ctx, snapshotName, data.Bytes())
	}
	if err != nil && ctx.Err() == nil {
		r.log.Warn("the ratings' snapshot was not saved", "error", err)
	}
}

// load gives the snapshot's careers, or none if no snapshot matches the stream.
func (r *Ratings) load(ctx context.Context) (*careers, error) {
	saved := newCareers()
	data, err := r.conn.LoadSnapshot(ctx, snapshotName)
	if err == nil && gob.NewDecoder(bytes.NewReader(data)).Decode(saved) != nil {
		return newCareers(), nil
	}
	var last protocol.Result
	if err == nil {
		// A server that lost power may have kept the snapshot and lost the stream's tail.
		last, err = r.conn.GameResultAt(ctx, saved.Seq)
	}
	if errors.Is(err, bus.ErrNotFound) || err == nil && last.Game != saved.Game {
		return newCareers(), nil
	}
	return saved, err
}
