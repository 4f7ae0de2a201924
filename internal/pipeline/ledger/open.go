package ledger

import (
	"context"
	"errors"
	"log/slog"
	"strconv"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
)

// SnapshotName is what a partition's snapshot is saved under.
func SnapshotName(partition int) string { return "ledger-" + strconv.Itoa(partition) }

// RebuiltTopic tells the coordinator of the partition in its key to recover again from the new fold.
var RebuiltTopic = bus.Topic[struct{}]{Name: "rebuilt"}

// BusLoader reads logs from the bus. A pruned or archived one reads as empty: it is finished for good and
// has its result, and so no partition ever waits for the archive.
func BusLoader(ctx context.Context, conn *bus.Conn) Loader {
	return func(key decider.Key) ([]decider.Stored, error) {
		found, err := conn.FindLog(ctx, key)
		switch {
		case errors.Is(err, decider.ErrPruned), err == nil && found.IsArchived():
			return nil, nil
		case err != nil:
			return nil, err
		}
		return found.Records(ctx)
	}
}

// SkipArchived keeps the logs that are archived by now out of the ledger. An old snapshot may have one as live,
// and a crash or a backup may have left only its beginning in the stream. Either would play on.
func (l *Ledger) SkipArchived(ctx context.Context, conn *bus.Conn, partition int) error {
	through, err := conn.Partition(partition).ArchivedThrough(ctx)
	if err != nil {
		return err
	}
	l.isArchived = func(stored decider.Stored) (bool, error) {
		if stored.Seq > through {
			return false, nil
		}
		archived, err := conn.Archived(ctx, stored.Key)
		return stored.Seq <= archived.LastSeq, err
	}
	for key, fold := range l.Live {
		if l.Seq >= through && !fold.State.Finished() {
			continue
		}
		archived, err := l.isArchived(decider.Stored{Key: key, Seq: fold.LastSeq})
		if err != nil {
			return err
		}
		if archived {
			delete(l.Live, key)
		}
	}
	return nil
}

// LogPark tells the operator of a parked log.
func LogPark(log *slog.Logger, key decider.Key, cause error) {
	log.Error("parked: a record cannot be read", "kind", key.Kind, "id", key.ID, "error", cause)
}

// Open gives a partition's ledger as of its snapshot, or an empty one if none can be used. The
// caller applies the records after its Seq.
func Open(ctx context.Context, conn *bus.Conn, partition int, kinds decider.Kinds, log *slog.Logger) (*Ledger, error) {
	l := New(kinds)
	snapshot, err := conn.LoadSnapshot(ctx, SnapshotName(partition))
	if err != nil && !errors.Is(err, bus.ErrNotFound) {
		return nil, err
	}
	if err == nil {
		extent, err := conn.Partition(partition).Events.Extent(ctx)
		if err != nil {
			return nil, err
		}
		restored, err := Restore(kinds, snapshot)
		switch {
		case err != nil:
			log.Info("reading the whole log", "partition", partition, "reason", err)
		case restored.Seq > extent.LastSeq:
			log.Warn("reading the whole log", "partition", partition, "reason", "the snapshot is ahead of the log")
			// The log will grow past it again, with other records.
			if err := conn.SaveSnapshot(ctx, SnapshotName(partition), nil); err != nil {
				return nil, err
			}
		default:
			l = restored
		}
	}
	l.OnPark = func(key decider.Key, cause error) { LogPark(log, key, cause) }
	if err := l.SkipArchived(ctx, conn, partition); err != nil {
		return nil, err
	}
	return l, l.RetryParked(BusLoader(ctx, conn))
}
