package coordinator

import (
	"cmp"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ledger"
)

// table is one log in memory. While a batch is in flight its fold is ahead of what is stored,
// and nobody may see it.
type table struct {
	key decider.Key
	// fold is nil when it has to be loaded. So is a new log's, as its ID may be an archived one's.
	fold *decider.Fold
	// streamEnd is where the log ends in its stream, which is 0 if all of it is archived.
	streamEnd uint64
	// awaitsArchive says that its load is no longer up to NATS.
	awaitsArchive bool
	queue         []queued
	inspectors    []func(*decider.Fold)
	inFlight      *batch
	isReady       bool
	// failingSince is when the first of the writes that keep failing was begun.
	failingSince time.Time
	// shortLoads counts the loads in a row that ended before streamEnd.
	shortLoads int

	alarmAt    time.Time
	alarmIndex int
}

type queued struct {
	bus.Command
	slot *slot
	// ifAlarmed marks the partition's own command, which is for logs with a running clock.
	ifAlarmed bool
}

func (c *Core) table(key decider.Key) *table {
	t := c.tables[key]
	if t == nil {
		t = &table{key: key, alarmIndex: unarmed}
		c.tables[key] = t
	}
	return t
}

func (c *Core) enqueue(t *table, command queued) {
	c.backlog.hold(command.slot)
	t.queue = append(t.queue, command)
	if command.ifAlarmed {
		c.owed.waiting = append(c.owed.waiting, t)
	} else {
		c.markReady(t)
	}
}

func (c *Core) isFree(t *table) bool {
	_, busy := c.busy[t]
	return !busy && c.tables[t.key] == t
}

func (c *Core) markReady(t *table) {
	if !t.isReady {
		t.isReady = true
		c.ready = append(c.ready, t)
	}
}

// work starts the table's next load or write, if it needs one.
func (c *Core) work(t *table, now time.Time) {
	if t.fold == nil {
		c.load(t, now)
		return
	}
	t.inspect(t.fold)
	if len(t.queue) > 0 {
		b, err := c.decide(t, now)
		switch {
		case err != nil:
			c.park(t, err)
			return
		case len(b.record.Entries) > 0:
			t.inFlight, c.busy[t] = b, cmp.Or(t.failingSince, now)
			c.effects.Appends = append(c.effects.Appends, Append{t.key, t.streamEnd, b.encoded, b.trace})
			return
		}
		c.conclude(t, b)
	}
	c.evictIfDone(t)
}

func (t *table) inspect(fold *decider.Fold) {
	for _, visit := range t.inspectors {
		visit(fold)
	}
	t.inspectors = nil
}

func (c *Core) load(t *table, now time.Time) {
	c.busy[t] = now
	c.effects.Loads = append(c.effects.Loads, t.key)
}

// Appended says that a table's record is stored. Only now do its verdicts go out.
func (c *Core) Appended(key decider.Key, seq uint64) {
	t := c.tables[key]
	b := t.inFlight
	delete(c.busy, t)
	t.inFlight, t.streamEnd = nil, seq
	t.fold.Place(seq, b.record)
	c.uptime.noteStored(seq)
	c.conclude(t, b)
	c.settle(t, Change{Record: &b.record, Trace: b.trace})
}

// AppendFailed says that a record may or may not be stored. The log is read again, and the
// commands, which are still queued, are decided again.
func (c *Core) AppendFailed(key decider.Key) {
	t := c.tables[key]
	t.inFlight, t.fold, t.failingSince = nil, nil, c.busy[t]
	c.effects.Loads = append(c.effects.Loads, key)
}

// maxShortLoads outlasts an election, at one load each failurePause. After that the records are taken for lost.
const maxShortLoads = 50

// LoadedShort says that a log's last load lacked records that were stored.
func (c *Core) LoadedShort(key decider.Key) bool {
	t := c.tables[key]
	return t != nil && t.shortLoads > 0
}

// Loaded hands over a table's whole log, as read from the stream's leader. A deposed leader may
// still answer, with less than was stored, so such a log is read again.
func (c *Core) Loaded(key decider.Key, log []decider.Stored) {
	t := c.tables[key]
	var lastSeq uint64
	if len(log) > 0 {
		lastSeq = log[len(log)-1].Seq
	}
	if lastSeq < t.streamEnd && t.shortLoads < maxShortLoads {
		t.shortLoads++
		c.effects.Loads = append(c.effects.Loads, key)
		return
	}
	t.shortLoads = 0
	delete(c.busy, t)
	fold, err := c.kinds[key.Kind].Replay(key.ID, log)
	if err != nil {
		c.park(t, err)
		return
	}
	t.fold, t.streamEnd, t.awaitsArchive = fold, decider.StreamEnd(log), false
	c.uptime.noteStored(fold.LastSeq)
	if len(c.alarms) == 0 && !fold.State.Alarm().IsZero() {
		// Nobody has watched the service since this clock was started.
		c.uptime.up = earlier(c.uptime.up, fold.BusTime)
	}
	c.settle(t, Change{})
}

// AwaitsArchive says that a load may be slow, and that this is no outage for the other tables.
func (c *Core) AwaitsArchive(key decider.Key) { c.tables[key].awaitsArchive = true }

// LoadRefused answers a load of a log that is pruned, or that the archive does not give. Its commands get the refusal.
func (c *Core) LoadRefused(key decider.Key, refusal error) {
	delete(c.busy, c.tables[key])
	c.drop(c.tables[key], refusal)
}

// settle is called whenever a fold has come to equal its stored log.
func (c *Core) settle(t *table, change Change) {
	if t.fold.Records > 0 {
		c.alarms.set(t, t.fold.State.Alarm())
		if c.config.Observe != nil {
			change.Fold = t.fold
			c.config.Observe(change)
		}
	}
	c.markReady(t)
}

func (c *Core) conclude(t *table, b *batch) {
	c.effects.Verdicts = append(c.effects.Verdicts, b.verdicts...)
	t.failingSince = time.Time{}
	for _, command := range t.queue[:b.taken] {
		c.backlog.release(command.slot)
	}
	t.queue = t.queue[b.taken:]
	if len(t.queue) == 0 {
		t.queue = nil
	}
}

func (c *Core) evictIfDone(t *table) {
	if t.alarmIndex == unarmed && (t.fold.Records == 0 || t.fold.State.Finished()) {
		delete(c.tables, t.key)
	}
}

// park stops one log and refuses its commands, so that the checkpoint moves on.
func (c *Core) park(t *table, cause error) {
	c.parked[t.key] = cause
	c.effects.Parked = append(c.effects.Parked, Parked{t.key, cause})
	c.drop(t, ledger.ErrParked)
}

func (c *Core) drop(t *table, refusal error) {
	for _, command := range t.queue {
		if !command.ifAlarmed {
			c.refuse(command.Command, refusal)
		}
		c.backlog.release(command.slot)
	}
	t.inspect(nil)
	c.alarms.set(t, time.Time{})
	delete(c.tables, t.key)
}
