package faultsim

import (
	"slices"
	"time"
)

const (
	meanFaultGap = 5 * time.Second
	// longestFault outlasts a phase's timer.
	longestFault = 20 * time.Second
)

var faults = []struct {
	name  string
	begin func(w *world, lasts time.Duration)
}{
	{"coordinator crashes", func(w *world, lasts time.Duration) { w.replaceCoordinators(lasts) }},
	{"coordinator hands over", func(w *world, _ time.Duration) {
		for _, c := range w.coordinators {
			if c.core != nil {
				w.streams.purge(c.core.PurgeBelow())
			}
		}
		w.replaceCoordinators(w.upTo(time.Second))
	}},
	{"rival coordinator", (*world).rivalCoordinator},
	{"coordinator is frozen", func(w *world, lasts time.Duration) {
		for _, c := range w.coordinators {
			c.frozenUntil = w.now.Add(lasts)
		}
		w.after(lasts/2, func() { w.rivalCoordinator(lasts) })
	}},
	{"projector crashes", func(w *world, lasts time.Duration) {
		for _, p := range w.projectors {
			p.stop()
		}
		w.after(lasts, func() { w.rivalProjector(0) })
	}},
	{"rival projector", (*world).rivalProjector},
	{"projector is frozen", func(w *world, lasts time.Duration) {
		for _, p := range w.projectors {
			p.frozenUntil = w.now.Add(lasts)
		}
		w.after(lasts/2, func() { w.rivalProjector(lasts) })
	}},
	{"gateways are down", func(w *world, lasts time.Duration) { w.gateway.downUntil = w.now.Add(lasts) }},
	{"bus is down", func(w *world, lasts time.Duration) { w.streams.downUntil = w.now.Add(lasts) }},
	{"disk is full", func(w *world, lasts time.Duration) { w.streams.fullUntil = w.now.Add(lasts) }},
	{"bus's clock jumps", func(w *world, _ time.Duration) { w.streams.skew = w.upTo(time.Second) - time.Second/2 }},
	{"command stream loses its tail", (*world).loseTail},
}

func (w *world) strike() {
	if w.healed {
		return
	}
	fault, lasts := faults[w.random.IntN(len(faults))], 1+w.upTo(longestFault)
	if w.random.IntN(2) == 0 {
		lasts = 1 + lasts/5
	}
	w.note(fault.name, lasts)
	fault.begin(w, lasts)
	w.after(w.upTo(2*meanFaultGap), w.strike)
}

func (w *world) replaceCoordinators(after time.Duration) {
	for _, c := range w.coordinators {
		c.stop()
	}
	w.after(after, func() { w.rivalCoordinator(0) })
}

// rivalCoordinator starts another owner. In the end only the newest stays.
func (w *world) rivalCoordinator(lasts time.Duration) {
	w.startCoordinator()
	w.after(lasts, func() {
		for len(w.coordinators) > 1 {
			w.coordinators[0].stop()
		}
	})
}

func (w *world) rivalProjector(lasts time.Duration) {
	w.startProjector()
	w.after(lasts, func() {
		for len(w.projectors) > 1 {
			w.projectors[0].stop()
		}
	})
}

// loseTail is a single server's power cut. Its command stream is not synced, so it forgets its
// last commands and purges, and gives their sequences out again.
func (w *world) loseTail(lasts time.Duration) {
	s := &w.streams
	s.restarts++
	s.downUntil = w.now.Add(time.Second + lasts)
	kept := uint64(max(len(s.commands)-w.random.IntN(40), 0))
	s.commands = s.commands[:kept]
	s.firstSeq = min(s.firstSeq-w.random.Uint64N(min(s.firstSeq, 40)), kept+1)
	s.inTime = slices.DeleteFunc(s.inTime, func(move timely) bool { return move.seq > kept })
	w.replaceCoordinators(lasts)
}
