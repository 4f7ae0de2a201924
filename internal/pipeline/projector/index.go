package projector

import (
	"context"
	"database/sql"
	"encoding/json"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/pipeline/projection"
	"hellapagos/internal/pipeline/rpc"
)

// Index is a projection of the logs that are not games'. A projector has one file of it, with rows for
// the partitions that it owns or has owned. A reader asks every partition's owner, and merges the answers.
type Index struct {
	// Schema has a column "part" in each of its Tables, for the partition.
	Schema projection.Schema
	Tables []string
	// Add reads what it needs to know of some records, and gives the change that they make to the rows.
	// It may see a record twice.
	Add func(context.Context, Rows, []Record) (func(*projection.Tx) error, error)
	// Queries are answered for each partition.
	Queries func(Rows) rpc.Service
	// ArchivedKind, if set, is the kind of log that it needs from the archive too. In place of such a
	// log's records, Add gets one Record that has only its Key.
	ArchivedKind string
	// Unread selects the IDs of those that Add could not read, with the partition as ?1. It gets them again later.
	Unread string
}

// Rows are one partition's part of an Index.
type Rows struct {
	*Partition
	Cache    *projection.Cache
	follower *Follower
	adding   *sync.Mutex
	// settled says that nothing has been added since the last look for unread logs.
	settled *atomic.Bool
}

// Select runs a query on rows that cover every record stored before the call. In it ?1 is the partition, and
// its one column is a Row as JSON.
func Select[Row any](ctx context.Context, r Rows, query string, args ...any) (found []Row, _ error) {
	if err := r.follower.CatchUp(ctx); err != nil {
		return nil, err
	}
	err := r.Cache.Each(ctx, func(rows *sql.Rows) error {
		var data []byte
		var row Row
		err := rows.Scan(&data)
		if err == nil {
			err = json.Unmarshal(data, &row)
		}
		found = append(found, row)
		return err
	}, query, append([]any{r.Number}, args...)...)
	return found, err
}

// Start gives the part of the process that holds the file, and the worker that keeps one partition's rows in it.
func (x Index) Start(folder projection.Folder) (func(context.Context) error, Worker) {
	type user func(context.Context, *projection.Cache) error
	users := make(chan user)
	hold := func(ctx context.Context, cache *projection.Cache) error {
		using, ctx := errgroup.WithContext(ctx)
		for {
			select {
			case use := <-users:
				using.Go(func() error { return use(ctx, cache) })
			case <-ctx.Done():
				return using.Wait()
			}
		}
	}
	worker := func(owned context.Context, p *Partition) error {
		// Whenever the file is opened again, the partition starts again from the checkpoint in it.
		for owned.Err() == nil {
			done := make(chan struct{})
			use := func(open context.Context, cache *projection.Cache) error {
				defer close(done)
				ctx, cancel := context.WithCancel(open)
				defer context.AfterFunc(owned, cancel)()
				defer cancel()
				err := folder.Check(ctx, cache)
				if err == nil {
					err = x.keep(ctx, Rows{p, cache, p.NewFollower(), &sync.Mutex{}, &atomic.Bool{}})
				}
				if ctx.Err() == nil {
					return err
				}
				return nil
			}
			select {
			case users <- use:
				<-done
			case <-owned.Done():
			}
		}
		return nil
	}
	return func(ctx context.Context) error { return folder.Run(ctx, x.Schema, hold) }, worker
}

func (x Index) keep(ctx context.Context, rows Rows) error {
	after, err := x.resume(ctx, rows)
	if err != nil {
		return err
	}
	if err := x.addArchived(ctx, rows, after); err != nil {
		return err
	}
	catchUp := func(ctx context.Context, none struct{}) (struct{}, error) { return none, rows.follower.CatchUp(ctx) }
	stop, err := append(x.Queries(rows), x.catchUpQuery().By(catchUp)).StartOwner(rows.Bus, rows.Number)
	if err != nil {
		return err
	}
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return x.retryUnread(ctx, rows) })
	group.Go(func() error {
		return rows.follower.Run(ctx, after, func(records []Record, reached Position) error {
			return x.add(ctx, rows, records, &reached)
		})
	})
	return group.Wait()
}

// add moves the checkpoint too, unless reached is nil.
func (x Index) add(ctx context.Context, rows Rows, records []Record, reached *Position) error {
	rows.adding.Lock()
	defer rows.adding.Unlock()
	defer rows.settled.Store(false)
	change, err := x.Add(ctx, rows, records)
	if err != nil {
		return err
	}
	return rows.Cache.Write(ctx, func(tx *projection.Tx) error {
		if err := change(tx); err != nil || reached == nil {
			return err
		}
		return tx.SetCheckpoint(strconv.Itoa(rows.Number), projection.Checkpoint{Seq: reached.Seq, Mark: reached.At.Format(time.RFC3339Nano)})
	})
}

// resume gives the sequence to go on from. It drops the rows of a history that the stream has lost.
func (x Index) resume(ctx context.Context, rows Rows) (uint64, error) {
	saved, err := rows.Cache.Checkpoint(ctx, strconv.Itoa(rows.Number))
	if err != nil {
		return 0, err
	}
	at, _ := time.Parse(time.RFC3339Nano, saved.Mark)
	if holds, err := rows.Holds(ctx, Position{saved.Seq, at}); holds || err != nil {
		return saved.Seq, err
	}
	return 0, rows.Cache.Write(ctx, func(tx *projection.Tx) error {
		for _, table := range x.Tables {
			if err := tx.Exec(`DELETE FROM `+table+` WHERE part = ?`, rows.Number); err != nil {
				return err
			}
		}
		return tx.SetCheckpoint(strconv.Itoa(rows.Number), projection.Checkpoint{})
	})
}
