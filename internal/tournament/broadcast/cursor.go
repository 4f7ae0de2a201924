package broadcast

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ledger"
)

var errNotDue = errors.New("the record is not due")

// due says whether a record that was decided at a time may be shown.
type due func(decided time.Time) bool

func atOnce(time.Time) bool { return true }

// cursor reads a log in order, and stops before the first record that is not due.
type cursor struct {
	key decider.Key
	seq uint64
	// next is when the record that it stopped at was decided, which saves reading it again.
	next time.Time
}

func (c *cursor) advance(ctx context.Context, conn *bus.Conn, isDue due, take func(decider.Stored) error) error {
	if !c.next.IsZero() && !isDue(c.next) {
		return nil
	}
	c.next = time.Time{}
	if last, err := conn.LastSeq(ctx, c.key); err != nil || last <= c.seq {
		return err
	}
	err := conn.ReadLog(ctx, c.key, c.seq, func(stored decider.Stored) error {
		var record struct {
			At time.Time `json:"at"`
		}
		if json.Unmarshal(stored.Data, &record) != nil || record.At.IsZero() {
			return ledger.ErrParked
		}
		if !isDue(record.At) {
			c.next = record.At
			return errNotDue
		}
		if err := take(stored); err != nil {
			return err
		}
		c.seq = stored.Seq
		return nil
	})
	if errors.Is(err, errNotDue) {
		return nil
	}
	return err
}
