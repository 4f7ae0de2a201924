// Package coordinator owns partitions, folds their commands into the log and runs their clocks,
// for any decider. Core holds all of the logic; the rest carries out its effects.
package coordinator

import (
	"maps"
	"slices"
	"strings"
	"time"

	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ledger"
	"hellapagos/internal/protocol"
)

// maxOpenCommands is how many commands a partition holds undecided before it stops reading.
const maxOpenCommands = 4096

// Effects are what the core wants done. Each Append is answered by Appended or AppendFailed,
// and each of Loads by Loaded or LoadRefused. Posts go on the partition's command stream, and may be lost.
type Effects struct {
	Appends  []Append
	Loads    []decider.Key
	Verdicts []Verdict
	Posts    []bus.Command
	Parked   []Parked
}

// Append is a record to store if its log still ends at LastSeq.
type Append struct {
	Key     decider.Key
	LastSeq uint64
	Record  []byte
	Trace   string
}

// Verdict is the answer to a command. Everything that it depends on is stored.
type Verdict struct {
	Command bus.Command
	Version int
	Refusal *protocol.Refusal
	// Repeat says that the command had been accepted before.
	Repeat bool
	// Stored says that the command is in the record that has just been stored.
	Stored bool
	// DecidedAt is when its batch was begun.
	DecidedAt time.Time
}

// Parked is a log that has just been stopped.
type Parked struct {
	Key   decider.Key
	Cause error
}

// CoreConfig is what a core is handed.
type CoreConfig struct {
	// Name tells this core's ticks from a rival's.
	Name string
	Seed func() [32]byte
	// Observe, if set, sees each fold whenever it equals what is stored. It must not keep it.
	Observe func(Change)
}

// Change is a fold that equals its stored log.
type Change struct {
	Fold *decider.Fold
	// Record is what this coordinator has just stored. It is nil if the fold was read from the log.
	Record *events.Record
	// Trace carries the traces of that record's commands.
	Trace string
}

// Core is one partition's coordinator, as a single-threaded value with no clock and no I/O.
// Its inputs only take note; Advance decides, and returns the effects.
type Core struct {
	config  CoreConfig
	kinds   decider.Kinds
	tables  map[decider.Key]*table
	parked  map[decider.Key]error
	ready   []*table
	busy    map[*table]time.Time
	alarms  alarms
	uptime  uptime
	owed    owed
	backlog backlog
	effects Effects
}

// NewCore takes over a ledger that has been read to the end of its stream. Commands follow from
// after checkpoint, which must have been read before the ledger was.
func NewCore(config CoreConfig, recovered *ledger.Ledger, checkpoint uint64) *Core {
	c := &Core{
		config: config, kinds: recovered.Kinds, parked: recovered.Parked,
		tables: map[decider.Key]*table{}, busy: map[*table]time.Time{},
		backlog: backlog{checkpoint: checkpoint, lastRead: checkpoint},
	}
	c.uptime.noteStored(recovered.Seq)
	for _, key := range sortedKeys(recovered.Live) {
		t := &table{key: key, fold: recovered.Live[key], streamEnd: recovered.Live[key].LastSeq, alarmIndex: unarmed}
		c.tables[key] = t
		c.settle(t, Change{})
	}
	return c
}

// sortedKeys keeps a run the same for the same inputs.
func sortedKeys[V any](byKey map[decider.Key]V) []decider.Key {
	return slices.SortedFunc(maps.Keys(byKey), func(a, b decider.Key) int {
		return strings.Compare(a.ID+a.Kind, b.ID+b.Kind)
	})
}

// Command takes the next message of the command stream. After ErrGap the core must be replaced.
func (c *Core) Command(command bus.Command) error {
	slot, err := c.backlog.read(command.Seq)
	if err != nil {
		return err
	}
	defer c.backlog.release(slot)
	command.Time = c.backlog.inOrder(command.Time)
	switch _, known := c.kinds[command.Key.Kind]; {
	case command.System && command.Key == clockKey:
		c.readClock(command, slot)
	case !known:
		c.refuse(command, protocol.Refuse(protocol.Malformed, "not a command"))
	case c.parked[command.Key] != nil:
		c.refuse(command, ledger.ErrParked)
	default:
		c.enqueue(c.table(command.Key), queued{Command: command, slot: slot})
	}
	return nil
}

// Inspect has visit called with the fold as it is stored, or with nil if the log is parked.
func (c *Core) Inspect(key decider.Key, visit func(*decider.Fold)) {
	if _, known := c.kinds[key.Kind]; !known || c.parked[key] != nil {
		visit(nil)
		return
	}
	t := c.table(key)
	t.inspectors = append(t.inspectors, visit)
	c.markReady(t)
}

// Advance decides whatever can be decided, and gives the effects of all inputs since the last call.
func (c *Core) Advance(now time.Time) Effects {
	ready := c.ready
	c.ready = nil
	for _, t := range ready {
		t.isReady = false
		if c.isFree(t) {
			c.work(t, now)
		}
	}
	c.extendSome(now)
	c.runClock(now)
	effects := c.effects
	c.effects = Effects{}
	return effects
}

// Full says that no more commands should be read for now.
func (c *Core) Full() bool { return c.backlog.open-len(c.owed.waiting) >= maxOpenCommands }

// Idle says that every command read has had its verdict.
func (c *Core) Idle() bool { return c.backlog.open == 0 }

// Checkpoint is the sequence up to which the command stream is dealt with.
func (c *Core) Checkpoint() uint64 { return c.backlog.checkpoint }

// PurgeBelow is where the command stream may be cut. The last tick stays for our successor,
// unless it would hold up the purge for ever.
func (c *Core) PurgeBelow() uint64 {
	if len(c.alarms) > 0 && c.uptime.lastTickSeq > 0 && c.backlog.checkpoint < c.uptime.lastTickSeq+maxOpenCommands {
		return min(c.backlog.checkpoint+1, c.uptime.lastTickSeq)
	}
	return c.backlog.checkpoint + 1
}

// Live is how many logs are in memory.
func (c *Core) Live() int { return len(c.tables) }

// ParkedCount is how many logs are parked.
func (c *Core) ParkedCount() int { return len(c.parked) }

func (c *Core) refuse(command bus.Command, err error) {
	c.effects.Verdicts = append(c.effects.Verdicts, Verdict{Command: command, Refusal: protocol.AsRefusal(err)})
}
