package history

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/people/account"
	"hellapagos/internal/people/names"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/changes"
	"hellapagos/internal/pipeline/projection"
	"hellapagos/internal/pipeline/rpc"
)

// This file is all that the cache learns of names, bans and erasures.

const (
	accountsCheckpoint = "accounts"
	// accountsPoll makes up for a broadcast that was lost.
	accountsPoll   = 5 * time.Second
	unreadAtOnce   = 2000
	accountsAtOnce = 16
)

var refreshQuery = rpc.Read[struct{}, struct{}]{Name: "history-names"}

// Erase waits until an erased player's name has left a cache's file. The other projectors are about as quick,
// and one that is stopped removes it as it starts.
func Erase(ctx context.Context, conn *bus.Conn, people *account.Directory, player string) error {
	if err := people.NoteChange(ctx, player); err != nil {
		return err
	}
	_, err := refreshQuery.Ask(ctx, conn, struct{}{})
	return err
}

// refresh counts the calls for the accounts to be read again, and those that have been met.
type refresh struct {
	asked, met atomic.Uint64
	wake       chan struct{}
}

func (r *refresh) ask() {
	r.asked.Add(1)
	bus.Wake(r.wake)
}

func (r *refresh) await(ctx context.Context) error {
	asked := r.asked.Load()
	return until(ctx, func() bool { return r.met.Load() >= asked })
}

// followAccounts alone writes names, so one that was read before an erasure cannot be written after it.
func (h *History) followAccounts(ctx context.Context) error {
	defer h.people.OnForget(func(string) { h.names.ask() })()
	stop, err := rpc.Service{refreshQuery.By(func(ctx context.Context, none struct{}) (struct{}, error) {
		h.names.ask()
		return none, h.names.await(ctx)
	})}.Start(h.conn)
	if err != nil {
		return err
	}
	defer stop()
	// The last run may have ended between a write and its scrub.
	for err = h.cache.Scrub(ctx); err == nil; {
		asked := h.names.asked.Load()
		if err = h.readAccounts(ctx); err != nil {
			break
		}
		h.names.met.Store(asked)
		select {
		case <-h.names.wake:
		case <-time.After(bus.UntilTick(h.conn.RarerInProcess(accountsPoll))):
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return err
}

// listing is what the leaderboard knows of a rated player's account.
type listing struct {
	id, name            string
	banned, hadName     bool
	unrated, wasUnrated bool
}

// readAccounts reads the rated players whose account has changed, and some of those who have yet to be read.
func (h *History) readAccounts(ctx context.Context) error {
	checkpoint, err := h.cache.Checkpoint(ctx, accountsCheckpoint)
	if err != nil {
		return err
	}
	changed, revision, err := h.people.ChangedSince(ctx, checkpoint.Seq)
	if err != nil {
		return err
	}
	var due []listing
	err = h.cache.Each(ctx, func(row *sql.Rows) error {
		due = append(due, listing{})
		return row.Scan(&due[len(due)-1].id, &due[len(due)-1].hadName, &due[len(due)-1].wasUnrated)
	}, `SELECT id, name IS NOT NULL, unrated FROM players LEFT JOIN names USING (number) WHERE id IN (SELECT value FROM json_each(?)) AND (is_read OR unrated)
		UNION ALL SELECT * FROM (SELECT id, FALSE, unrated FROM players WHERE `+unread+` LIMIT ?)`, jsonList(changed), unreadAtOnce)
	if err != nil || len(due) == 0 && len(changed) == 0 {
		return err
	}
	if len(due) >= unreadAtOnce {
		h.names.ask()
	}
	reads, reading := errgroup.WithContext(ctx)
	reads.SetLimit(accountsAtOnce)
	for i := range due {
		reads.Go(func() error {
			found, err := h.people.Account(reading, due[i].id)
			due[i].banned, due[i].unrated = found.IsBanned(), found.Unrated
			if !found.IsBanned() && !found.NameHidden {
				due[i].name = found.Name
			}
			return err
		})
	}
	if err := reads.Wait(); err != nil {
		return err
	}
	defer changes.Publish(h.conn, changes.Results)
	return h.storeListings(ctx, due, revision)
}

func (h *History) storeListings(ctx context.Context, listings []listing, revision uint64) error {
	rerates := slices.ContainsFunc(listings, func(l listing) bool { return l.unrated != l.wasUnrated })
	removesName := rerates || slices.ContainsFunc(listings, func(l listing) bool { return l.name == "" && l.hadName })
	err := h.write(ctx, func(tx *projection.Tx) error {
		for _, l := range listings {
			if err := l.store(tx); err != nil {
				return err
			}
		}
		if rerates {
			if err := rerate(tx); err != nil {
				return err
			}
			h.names.ask() // Someone may have their first rated game now.
		}
		if removesName {
			if err := errors.Join(tx.Rewrite("names"), tx.Rewrite("ranking")); err != nil {
				return err
			}
		}
		return tx.SetCheckpoint(accountsCheckpoint, projection.Checkpoint{Seq: revision})
	})
	if err == nil && removesName {
		return h.cache.Scrub(ctx)
	}
	return err
}

func (l listing) store(tx *projection.Tx) error {
	return errors.Join(
		tx.Exec(`UPDATE players SET is_read = games > 0, unrated = ? WHERE id = ?`, l.unrated, l.id),
		tx.Exec(`DELETE FROM names WHERE number = (SELECT number FROM players WHERE id = ?)`, l.id),
		tx.Exec(`INSERT INTO names SELECT number, ?1 FROM players WHERE id = ?2 AND is_read AND ?1 != ''`, l.name, l.id),
		tx.Exec(`DELETE FROM ranking WHERE (rating, id) = (SELECT rating, id FROM players WHERE id = ?)`, l.id),
		tx.Exec(`INSERT INTO ranking SELECT rating, id, number || ' ' || ? FROM players WHERE id = ? AND is_read AND NOT ?`, names.Searchable(l.name), l.id, l.banned),
	)
}
