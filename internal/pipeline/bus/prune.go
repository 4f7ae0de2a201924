package bus

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"hellapagos/internal/pipeline/decider"
)

// The server's codes for a write beyond the account's limit, and beyond its own.
const (
	codeAccountFull jetstream.ErrorCode = 10002
	codeServerFull  jetstream.ErrorCode = 10023
)

// Prune replaces a finished log with a tombstone, and says whether there was anything to remove.
// Without the tombstone, the log's ID could be created a second time. With dryRun it changes nothing.
func (c *Conn) Prune(ctx context.Context, key decider.Key, firstSeq uint64, dryRun bool) (pruned bool, err error) {
	// The stream comes first, as a log may move from there to the archive meanwhile.
	pruned, err = c.pruneStream(ctx, key, firstSeq, dryRun)
	if err != nil && !errors.Is(err, ErrConflict) {
		return pruned, err
	}
	archived, unread := c.Archived(ctx, key)
	if unread != nil || archived.Sum == "" && archived.replaced == "" {
		return pruned, errors.Join(err, unread)
	}
	if dryRun {
		return true, nil
	}
	if err := c.AddToCatalog(ctx, Archived{Key: key, Partition: archived.Partition, LastSeq: archived.LastSeq}); err != nil {
		return false, err
	}
	if archived, err = c.Archived(ctx, key); err != nil {
		return false, err
	}
	return true, c.deleteReplaced(ctx, archived)
}

func (c *Conn) pruneStream(ctx context.Context, key decider.Key, firstSeq uint64, dryRun bool) (pruned bool, err error) {
	p := c.Partition(c.PartitionOf(key.ID))
	subject := subjectOf("evt", p.Number, key)
	last, err := p.Events.Last(ctx, subject)
	if errors.Is(err, ErrNotFound) {
		// It is archived, or was lost to damage.
		return false, nil
	}
	if err != nil {
		return false, err
	}
	if storedOf(last).IsTombstone() {
		// A prune that was cut short may have left the records.
		if left, err := p.Events.Count(ctx, subject); err != nil || left == 1 {
			return false, err
		}
	}
	if dryRun {
		return true, nil
	}
	// The tombstone stands at the stream's end, and a purge looks at every file up to it.
	end, err := p.Events.Last(ctx, ">")
	if err == nil {
		err = p.Events.loadIndexes(ctx, firstSeq, end.Seq)
	}
	if err == nil && !storedOf(last).IsTombstone() {
		last.Seq, err = p.appendTombstone(ctx, subject, last.Seq)
	}
	if err != nil {
		return false, err
	}
	return true, p.Events.Purge(ctx, subject, last.Seq)
}

// Tombstone is a message that says that those before it are removed on purpose.
func (c *Conn) Tombstone() []byte {
	return fmt.Appendf(nil, `%s%q,"format":%d}`, decider.TombstonePrefix, time.Now().UTC().Format(time.RFC3339), c.Installation().Format)
}

func (p Partition) appendTombstone(ctx context.Context, subject string, lastSeq uint64) (uint64, error) {
	tombstone := p.conn.Tombstone()
	seq, err := p.Events.AppendAfter(ctx, subject, tombstone, lastSeq)
	if !isOutOfRoom(err) {
		return seq, err
	}
	// At NATS's own limit the room has to come first. The last record holds the ID meanwhile.
	if err := p.Events.Purge(ctx, subject, lastSeq); err != nil {
		return 0, err
	}
	seq, err = p.Events.AppendAfter(ctx, subject, tombstone, lastSeq)
	if isOutOfRoom(err) {
		return 0, ErrNoRoom
	}
	return seq, err
}

// ErrNoRoom says that a log's records are removed, but that NATS has no room for its tombstone yet.
var ErrNoRoom = errors.New("NATS is still at its storage limit")

func isOutOfRoom(err error) bool {
	code := errorCode(err)
	return code == codeAccountFull || code == codeServerFull
}
