package bus

import (
	"context"
	"fmt"
	"time"

	"hellapagos/internal/pipeline/decider"
)

// Prune replaces a finished log with a tombstone, and says whether there was anything to remove.
// Without the tombstone, the log's ID could be created a second time. With dryRun it changes nothing.
func (c *Conn) Prune(ctx context.Context, key decider.Key, dryRun bool) (bool, error) {
	p := c.Partition(c.PartitionOf(key.ID))
	subject := subjectOf("evt", p.Number, key)
	last, err := p.Events.Last(ctx, subject)
	if err != nil {
		return false, fmt.Errorf("prune %s: %w", key, err)
	}
	if storedOf(last).IsTombstone() {
		// A prune that was cut short may have left the records.
		if first, err := p.Events.Next(ctx, subject, 0); err != nil || first.Seq == last.Seq {
			return false, err
		}
	} else if !dryRun {
		tombstone := fmt.Appendf(nil, `%s%q,"format":%d}`, decider.TombstonePrefix, time.Now().UTC().Format(time.RFC3339), c.Installation().Format)
		if last.Seq, err = p.Events.AppendAfter(ctx, subject, tombstone, last.Seq); err != nil {
			return false, fmt.Errorf("prune %s: %w", key, err)
		}
	}
	if dryRun {
		return true, nil
	}
	return true, p.Events.Purge(ctx, subject, last.Seq)
}
