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

// BusLoader reads logs from the bus. A pruned one reads as empty.
func BusLoader(ctx context.Context, conn *bus.Conn) Loader {
	return func(key decider.Key) ([]decider.Stored, error) {
		log, err := conn.Log(ctx, key)
		if errors.Is(err, decider.ErrPruned) {
			return nil, nil
		}
		return log, err
	}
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
	return l, l.RetryParked(BusLoader(ctx, conn))
}
