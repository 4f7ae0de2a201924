package faultsim

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/assert"

	"hellapagos/internal/domain"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ledger"
	"hellapagos/internal/play/views"
	"hellapagos/internal/testkit/promises"
)

const snapshotInterval = 4 * time.Second

// projectorNode drives a real ledger, as projector.Partition does.
type projectorNode struct {
	process
	ledger        *ledger.Ledger
	reading, live bool
}

func (w *world) startProjector() *projectorNode {
	p := &projectorNode{process: process{world: w}}
	w.projectors = append(w.projectors, p)
	p.onBus(func() {
		p.ledger = p.openLedger()
		byID := func(a, b decider.Key) int { return strings.Compare(a.ID, b.ID) }
		for _, key := range slices.SortedFunc(maps.Keys(p.ledger.Live), byID) {
			p.observe(p.ledger.Live[key])
		}
		p.read()
	})
	return p
}

func (p *projectorNode) stop() {
	p.dead = true
	p.projectors = slices.DeleteFunc(slices.Clone(p.projectors), func(other *projectorNode) bool { return other == p })
}

func (p *projectorNode) read() {
	if p.ledger == nil || p.reading {
		return
	}
	p.reading = true
	p.onBus(func() {
		p.reading = false
		for _, stored := range p.streams.records[p.ledger.Seq:] {
			evidence := &p.byID[stored.Key.ID].evidence
			evidence.Witnessed = append(evidence.Witnessed, promises.Witnessed{Seq: stored.Seq, Record: promises.Sum(stored.Data)})
			if fold, _, err := p.ledger.Apply(stored, p.streams.load); assert.NoError(p, err) && fold != nil {
				p.observe(fold)
			}
		}
		if !p.live {
			p.live = true
			p.every(bus.BeatInterval, p.beat)
			p.every(snapshotInterval, p.snapshot)
		}
	})
}

func (p *projectorNode) observe(fold *decider.Fold) {
	if p.live {
		p.show(fold)
	}
	for _, ended := range ledger.EndOf(fold) {
		p.report(ended)
	}
}

func (p *projectorNode) report(ended ledger.Ended) {
	p.onBus(func() {
		if p.mishap(50, "result not stored") {
			p.later(ackTimeout, func() { p.report(ended) })
			return
		}
		if _, stored := p.streams.results[ended.Key]; !stored {
			p.streams.results[ended.Key] = ended.Stored
		}
		p.later(p.latency(), func() { p.ledger.Release(ended) })
	})
}

func (p *projectorNode) beat() {
	seq := p.ledger.Seq
	p.beatTo(func(c *coordinatorNode) { c.core.HeardProjector(seq, c.now) })
}

func (w *world) beatTo(hear func(*coordinatorNode)) {
	for _, c := range w.coordinators {
		if w.busIsUp() {
			c.later(w.latency(), func() { c.input(func() { hear(c) }) })
		}
	}
}

// snapshot may land after a rival's newer one.
func (p *projectorNode) snapshot() {
	if data, err := p.ledger.Snapshot(); assert.NoError(p, err) {
		p.toServer(p.upTo(2*time.Second), func() { p.streams.snapshot = data })
	}
}

// watch answers a gateway that says what it has of a table.
func (p *projectorNode) watch(t *table) {
	fold := p.ledger.Live[t.key()]
	if log := p.streams.logs[t.key()]; fold == nil && len(log) > 0 {
		fold, _ = domain.Kind.Replay(t.id, log)
	}
	if fold != nil && fold.Version > t.version {
		p.show(fold)
	}
}

// show draws a fold, and sends the frame to the gateway.
func (w *world) show(fold *decider.Fold) {
	state, _ := fold.State.(*domain.State)
	frame := views.Draw(state, fold.Version, nameOf)
	if !w.mishap(2, "lost view") {
		open := phase{state.Phase, state.Step, state.Deadline}
		w.toGateway(func() { w.byID[fold.Key.ID].see(frame, open) })
	}
}
