package coordinator

import (
	"slices"
	"time"
)

// extensionsAtOnce paces the writes that make up for an outage. Thousands at once would hold up
// the players' moves for seconds, which is another outage, and so on without end.
const extensionsAtOnce = 16

// owed is the tables whose queues hold an outage's extension. A table that gets any other command
// meanwhile does not wait for its turn.
type owed struct {
	waiting, writing []*table
}

func (c *Core) extendSome(now time.Time) {
	o := &c.owed
	o.writing = slices.DeleteFunc(o.writing, func(t *table) bool { return t.inFlight == nil && t.fold != nil || c.tables[t.key] != t })
	for len(o.waiting) > 0 && len(o.writing) < extensionsAtOnce {
		t := o.waiting[0]
		o.waiting = o.waiting[1:]
		if len(o.waiting) == 0 {
			o.waiting = nil
		}
		// A busy table comes to its queue when it settles.
		if c.isFree(t) {
			if c.work(t, now); t.inFlight != nil {
				o.writing = append(o.writing, t)
			}
		}
	}
}
