package faultsim

import (
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/coordinator"
	"hellapagos/internal/play/frames"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/promises"
)

const resendAfter = time.Second

// gateway stands for all of them.
type gateway struct {
	downUntil time.Time
	tickets   uint64
	waiting   map[uint64]*request
	// sent holds every request by ticket, so that each answer to its copies is audited.
	sent []*request
}

// request is a command that is sent until it has an answer.
type request struct {
	command bus.Command
	stored  func()
	then    func(*protocol.Refusal)
}

func (w *world) gatewayIsUp() bool { return w.busIsUp() && !w.now.Before(w.gateway.downUntil) }

func (w *world) toGateway(arrive func()) {
	w.after(w.latency(), func() {
		if w.gatewayIsUp() {
			arrive()
		}
	})
}

func (w *world) startGateway() {
	clock := &process{world: w}
	clock.every(bus.BeatInterval, func() {
		if w.gatewayIsUp() || w.plant == promises.Missed {
			w.beatTo(func(c *coordinatorNode) { c.core.HeardGateway(c.now) })
		}
	})
	clock.every(frames.WatchInterval, func() {
		for _, p := range w.projectors {
			if w.gatewayIsUp() && p.live {
				p.later(w.latency(), func() {
					for _, t := range w.tables {
						if !t.over {
							p.watch(t)
						}
					}
				})
			}
		}
	})
}

func (w *world) ticket(r *request) {
	w.gateway.tickets++
	r.command.Ticket = w.gateway.tickets
	w.gateway.sent = append(w.gateway.sent, r)
}

func (w *world) send(r *request) {
	w.ticket(r)
	w.gateway.waiting[r.command.Ticket] = r
	w.keepSending(r)
}

func (w *world) keepSending(r *request) {
	if w.gateway.waiting[r.command.Ticket] == nil {
		return
	}
	if w.gatewayIsUp() {
		w.publish(r.command, r.stored)
	}
	w.after(resendAfter, func() { w.keepSending(r) })
}

func (w *world) answer(verdict coordinator.Verdict) {
	command := verdict.Command
	if command.Ticket == 0 || w.mishap(3, "lost verdict") {
		return
	}
	w.toGateway(func() {
		if verdict.Refusal == nil {
			evidence := &w.byID[command.Key.ID].evidence
			evidence.Acks = append(evidence.Acks, promises.Ack{Player: command.By, ID: command.ID, Version: verdict.Version})
		}
		delete(w.gateway.waiting, command.Ticket)
		if r := w.gateway.sent[command.Ticket-1]; r.then != nil {
			then := r.then
			r.then = nil
			then(verdict.Refusal)
		}
	})
}
