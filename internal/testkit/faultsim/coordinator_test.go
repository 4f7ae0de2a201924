package faultsim

import (
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/stretchr/testify/assert"

	"hellapagos/internal/domain"
	"hellapagos/internal/pipeline/coordinator"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/promises"
)

const (
	ackTimeout   = 3 * time.Second
	failurePause = 200 * time.Millisecond
)

// coordinatorNode carries out a real core's effects, as coordinator.Partition does.
type coordinatorNode struct {
	process
	core               *coordinator.Core
	readSeq            uint64
	reading, advancing bool
}

func (w *world) startCoordinator() *coordinatorNode {
	c := &coordinatorNode{process: process{world: w}}
	w.coordinators = append(w.coordinators, c)
	c.recover()
	return c
}

// recover takes three trips to the bus, between which a rival may move on.
func (c *coordinatorNode) recover() {
	c.onBus(func() {
		c.readSeq = c.streams.firstSeq - 1
		c.onBus(func() {
			recovered := c.openLedger()
			c.onBus(func() {
				for _, stored := range c.streams.records[recovered.Seq:] {
					assert.NoError(c, recovered.Recover(stored, c.streams.load))
				}
				c.core = coordinator.NewCore(c.config(), recovered, c.readSeq)
				c.keepTime()
				c.every(time.Second, c.purge)
			})
		})
	})
}

func (c *coordinatorNode) config() coordinator.CoreConfig {
	config := coordinator.CoreConfig{Name: fmt.Sprint(c.random.Uint64()), Seed: func() (seed [32]byte) {
		binary.BigEndian.PutUint64(seed[:], c.random.Uint64())
		return seed
	}}
	if c.plant == promises.Twice {
		config.Observe = func(change coordinator.Change) { change.Fold.Answers.Clear() }
	}
	return config
}

func (c *coordinatorNode) stop() {
	c.dead = true
	c.coordinators = slices.DeleteFunc(slices.Clone(c.coordinators), func(other *coordinatorNode) bool { return other == c })
}

func (c *coordinatorNode) keepTime() {
	c.read()
	c.advance()
	c.later(c.core.NextAdvance(c.now), c.keepTime)
}

func (c *coordinatorNode) purge() {
	below := c.core.PurgeBelow()
	c.toServer(c.latency(), func() { c.streams.purge(below) })
}

func (c *coordinatorNode) read() {
	if c.core == nil || c.reading || c.readSeq >= uint64(len(c.streams.commands)) {
		return
	}
	c.reading = true
	c.onBus(func() {
		c.reading = false
		for _, command := range c.streams.commands[max(c.readSeq, c.streams.firstSeq-1):] {
			if c.core.Command(command) != nil {
				c.note("gap in the commands")
				c.startAgain()
				return
			}
			c.readSeq = command.Seq
		}
		c.input(func() {})
	})
}

// startAgain keeps the node's place among the coordinators, and nothing else.
func (c *coordinatorNode) startAgain() {
	c.dead = true
	next := &coordinatorNode{process: process{world: c.world}}
	c.coordinators = slices.Clone(c.coordinators)
	c.coordinators[slices.Index(c.coordinators, c)] = next
	next.later(failurePause, next.recover)
}

// input lets other inputs come in before the core advances.
func (c *coordinatorNode) input(give func()) {
	if c.core == nil {
		return
	}
	give()
	if !c.advancing {
		c.advancing = true
		c.later(c.upTo(2*time.Millisecond), func() {
			c.advancing = false
			c.advance()
		})
	}
}

func (c *coordinatorNode) advance() {
	effects := c.core.Advance(c.now)
	for _, record := range effects.Appends {
		c.append(record)
	}
	for _, verdict := range effects.Verdicts {
		c.answer(verdict)
	}
	for _, key := range effects.Loads {
		c.onBus(func() {
			log, _ := c.streams.load(key)
			c.later(c.latency(), func() { c.input(func() { c.core.Loaded(key, log) }) })
		})
	}
	for _, command := range effects.Posts {
		if c.plant != promises.Unfinished || command.Type != string(protocol.TimeOut) {
			c.publish(command, nil)
		}
	}
	for _, parked := range effects.Parked {
		c.complain("parked: %v", parked.Cause)
	}
}

func (c *coordinatorNode) append(record coordinator.Append) {
	settled := false
	settle := func(wait time.Duration, outcome func()) {
		c.later(wait, func() {
			if !settled {
				settled = true
				c.input(outcome)
			}
		})
	}
	fail := func() { c.core.AppendFailed(record.Key) }
	settle(ackTimeout, fail)
	if c.plant == promises.Phantom {
		c.showEarly(record)
	}
	wait := c.latency()
	if c.mishap(1, "late write") {
		wait = c.upTo(4 * ackTimeout)
	}
	c.toServer(wait, func() {
		switch seq := c.store(record); {
		case c.mishap(1, "lost acknowledgement"):
		case seq == 0:
			settle(failurePause, fail)
		default:
			settle(c.latency(), func() { c.core.Appended(record.Key, seq) })
		}
	})
}

// showEarly is a planted fault: it draws a record before it is stored.
func (c *coordinatorNode) showEarly(record coordinator.Append) {
	log, _ := c.streams.load(record.Key)
	if fold, err := domain.Kind.Replay(record.Key.ID, append(log, decider.Stored{Data: record.Record})); err == nil {
		c.show(fold)
	}
}
