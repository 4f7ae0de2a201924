package projector

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/rpc"
)

const (
	archivedAtOnce = 32
	unreadPause    = 5 * time.Second
)

// IsSettled says that a log which ends at a sequence is finished, and has its result.
func (p *Partition) IsSettled(key decider.Key, lastSeq uint64) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.ledger.Seq >= lastSeq && p.ledger.Live[key] == nil && p.ledger.Parked[key] == nil
}

func (x Index) catchUpQuery() rpc.Read[struct{}, struct{}] {
	return rpc.Read[struct{}, struct{}]{Name: "index-" + x.Schema.Name}
}

// CatchUp waits until the rows have all of a log's records, which may then leave the stream.
func (x Index) CatchUp(ctx context.Context, conn *bus.Conn, log decider.Key) error {
	_, err := x.catchUpQuery().AskOwner(ctx, conn, conn.PartitionOf(log.ID), struct{}{})
	return err
}

// addArchived adds the logs that have left the stream, and have records after the checkpoint.
func (x Index) addArchived(ctx context.Context, rows Rows, after uint64) error {
	if x.ArchivedKind == "" {
		return nil
	}
	catalog, err := rows.Bus.Partition(rows.Number).Catalog(ctx, x.ArchivedKind)
	if err != nil {
		return err
	}
	var missed []string
	for _, archived := range catalog {
		if archived.LastSeq > after && !archived.IsPruned() {
			missed = append(missed, archived.Key.ID)
		}
	}
	return x.addWhole(ctx, rows, missed)
}

func (x Index) retryUnread(ctx context.Context, rows Rows) error {
	for x.Unread != "" && bus.Tick(ctx, unreadPause) {
		if rows.settled.Swap(true) {
			continue
		}
		var unread []string
		err := rows.Cache.Each(ctx, func(row *sql.Rows) error {
			unread = append(unread, "")
			return row.Scan(&unread[len(unread)-1])
		}, x.Unread, rows.Number)
		if err == nil {
			err = x.addWhole(ctx, rows, unread)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (x Index) addWhole(ctx context.Context, rows Rows, logs []string) error {
	for some := range slices.Chunk(logs, archivedAtOnce) {
		var records []Record
		for _, id := range some {
			records = append(records, Record{Key: decider.Key{Kind: x.ArchivedKind, ID: id}})
		}
		if err := x.add(ctx, rows, records, nil); err != nil {
			return err
		}
	}
	return nil
}
