// Package history is the projection of finished games: each player's games, figures and rating, and the leaderboard
// with its search for names. Every projector keeps it in a cache of its own, and any of them answers.
package history

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/people/account"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/projection"
	"hellapagos/internal/pipeline/rpc"
)

const tables = `
CREATE TABLE games (
	seq INTEGER PRIMARY KEY, -- in the results stream
	id TEXT NOT NULL, origin TEXT NOT NULL, ending TEXT NOT NULL, ended_at INTEGER NOT NULL,
	rounds INTEGER NOT NULL, seats INTEGER NOT NULL, winners INTEGER NOT NULL, had_bots INTEGER NOT NULL,
	rateable INTEGER NOT NULL -- It is rated unless one of its players is unrated.
);
CREATE TABLE seats ( -- The service's own bots have none.
	game INTEGER, seat INTEGER, player INTEGER NOT NULL, character TEXT NOT NULL, status TEXT NOT NULL,
	played INTEGER NOT NULL, -- They moved, and the game ran to its end.
	rating REAL, change REAL, -- after a rated game
	PRIMARY KEY (game, seat)
) WITHOUT ROWID;
CREATE INDEX seats_of ON seats (player, game);
CREATE TABLE players (
	number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,
	mu REAL NOT NULL, sigma REAL NOT NULL, rating REAL NOT NULL,
	games INTEGER NOT NULL DEFAULT 0, wins INTEGER NOT NULL DEFAULT 0, -- rated ones
	unrated INTEGER NOT NULL DEFAULT 0, -- A moderator has taken their games out of the ratings.
	is_read INTEGER NOT NULL DEFAULT 0 -- of the account, which only a rated player's is
);
CREATE INDEX unread ON players (id) WHERE ` + unread + `;
CREATE TABLE names (number INTEGER PRIMARY KEY, name TEXT NOT NULL); -- of the rated players, unless hidden
CREATE TABLE ranking ( -- The rated players who are not banned. The ID settles a tie, so that pages never overlap.
	rating REAL, id TEXT,
	line TEXT NOT NULL, -- their number, a space, and their name as a search compares it
	PRIMARY KEY (rating DESC, id)
) WITHOUT ROWID;`

const unread = `games > 0 AND NOT is_read`

// Schema is the cache's. Raise its Version after a change to how games are rated or names compared.
var Schema = projection.Schema{Name: "history", Tables: tables, Version: 1}

const (
	progressPoll = 2 * time.Millisecond
	// maxLag is how long a read waits for what was stored just before it.
	maxLag = time.Second
)

// History is one cache, while it is open.
type History struct {
	conn   *bus.Conn
	people *account.Directory
	cache  *projection.Cache
	// reached is the sequence of the last result in the cache.
	reached atomic.Uint64
	names   refresh
	ranking rankingText
}

// EpochQuery is answered, with the epoch that it was made under, by a cache that has caught up.
var EpochQuery = rpc.Read[struct{}, string]{Name: "history-epoch"}

// Run keeps a cache up until ctx ends, and answers from it once it has caught up.
func Run(ctx context.Context, conn *bus.Conn, people *account.Directory, cache *projection.Cache) error {
	h := &History{conn: conn, people: people, cache: cache, names: refresh{wake: make(chan struct{}, 1)}}
	if err := h.resume(ctx); err != nil {
		return err
	}
	h.names.ask()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return h.followResults(ctx) })
	group.Go(func() error { return h.followAccounts(ctx) })
	group.Go(func() error { return h.serve(ctx) })
	return group.Wait()
}

func (h *History) serve(ctx context.Context) error {
	for again := true; again; {
		err := h.await(ctx)
		if err == nil {
			err = h.cache.Reader.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM players WHERE `+unread+`)`).Scan(&again)
		}
		if err != nil {
			return err
		}
	}
	if _, err := h.rankingLines(ctx); err != nil {
		return err
	}
	stop, err := rpc.Service{
		leaderboardQuery.By(current(h, h.leaderboard)), pageQuery.By(current(h, h.page)), playedQuery.By(current(h, h.played)),
		gamesQuery.By(current(h, h.games)), statsQuery.By(current(h, h.stats)),
		EpochQuery.By(func(context.Context, struct{}) (string, error) { return h.cache.Epoch, nil }),
	}.Start(h.conn)
	if err == nil {
		<-ctx.Done()
		stop()
	}
	return err
}

// await returns once the cache has all that is stored now.
func (h *History) await(ctx context.Context) error {
	last, err := h.conn.Results().Last(ctx, ">")
	if err != nil && !errors.Is(err, bus.ErrNotFound) {
		return err
	}
	if err := until(ctx, func() bool { return h.reached.Load() >= last.Seq }); err != nil {
		return err
	}
	return h.names.await(ctx)
}

// current has a read wait a moment, so that it shows a game that has just ended, whichever projector answers.
func current[Question, Answer any](h *History, read rpc.Handler[Question, Answer]) rpc.Handler[Question, Answer] {
	return func(ctx context.Context, question Question) (Answer, error) {
		waiting, cancel := context.WithTimeout(ctx, maxLag)
		defer cancel()
		_ = h.await(waiting)
		return read(ctx, question)
	}
}

func until(ctx context.Context, holds func() bool) error {
	for !holds() {
		if !bus.Pause(ctx, progressPoll) {
			return ctx.Err()
		}
	}
	return nil
}
