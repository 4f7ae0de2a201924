package faultsim

import (
	"slices"
	"time"

	"github.com/stretchr/testify/assert"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/coordinator"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ledger"
	"hellapagos/internal/pipeline/results"
	"hellapagos/internal/testkit/promises"
)

// streams is what JetStream keeps for one partition. A message's sequence is its index plus one.
type streams struct {
	commands []bus.Command
	// firstSeq is where the commands have been purged to.
	firstSeq uint64
	inTime   []timely
	// skew is how far the clock that stamps commands is off.
	skew time.Duration

	records  []decider.Stored
	logs     map[decider.Key][]decider.Stored
	results  map[decider.Key]results.Stored
	snapshot []byte

	downUntil, fullUntil time.Time
	// restarts ends whatever was in flight to the server.
	restarts int
}

func newStreams() streams {
	return streams{firstSeq: 1, logs: map[decider.Key][]decider.Stored{}, results: map[decider.Key]results.Stored{}}
}

func (w *world) busIsUp() bool { return !w.now.Before(w.streams.downUntil) }

// toServer lets a message arrive, unless the server is down by then or has restarted.
func (w *world) toServer(wait time.Duration, arrive func()) {
	restarts := w.streams.restarts
	w.after(wait, func() {
		if w.busIsUp() && w.streams.restarts == restarts {
			arrive()
		}
	})
}

// publish may lose a command, or store it twice.
func (w *world) publish(command bus.Command, stored func()) {
	if w.mishap(2, "lost command") {
		return
	}
	w.publishOnce(w.latency(), command, stored)
	if w.mishap(3, "duplicated command") {
		w.publishOnce(w.upTo(5*time.Second), command, stored)
	}
}

func (w *world) publishOnce(wait time.Duration, command bus.Command, stored func()) {
	w.toServer(wait, func() {
		s := &w.streams
		command.Seq, command.Time = uint64(len(s.commands)+1), w.now.Add(s.skew)
		s.commands = append(s.commands, command)
		if stored != nil {
			stored()
		}
		for _, c := range w.coordinators {
			c.read()
		}
	})
}

func (s *streams) purge(belowSeq uint64) {
	s.firstSeq = max(s.firstSeq, min(belowSeq, uint64(len(s.commands)+1)))
}

// store gives the record's sequence, or 0 if it was refused.
func (w *world) store(record coordinator.Append) uint64 {
	s := &w.streams
	var lastSeq uint64
	if log := s.logs[record.Key]; len(log) > 0 {
		lastSeq = log[len(log)-1].Seq
	}
	switch {
	case w.now.Before(s.fullUntil):
		return 0
	case lastSeq != record.LastSeq && w.plant != promises.Forked:
		w.note("conflict", record.Key)
		return 0
	case w.plant == promises.Lost && w.mishap(1, "planted"):
		return uint64(len(s.records) + 1)
	}
	stored := decider.Stored{Key: record.Key, Seq: uint64(len(s.records) + 1), Data: record.Record, Time: w.now}
	s.records, s.logs[record.Key] = append(s.records, stored), append(s.logs[record.Key], stored)
	if w.trace != nil {
		w.trace("%s %s %s", w.now.Format(time.StampMilli), record.Key, record.Record)
	}
	for _, p := range w.projectors {
		p.read()
	}
	return stored.Seq
}

func (s *streams) load(key decider.Key) ([]decider.Stored, error) {
	return slices.Clone(s.logs[key]), nil
}

// openLedger is ledger.Open without the bus.
func (w *world) openLedger() *ledger.Ledger {
	opened := ledger.New(kinds)
	if w.streams.snapshot != nil {
		w.note("start from a snapshot")
		restored, err := ledger.Restore(kinds, w.streams.snapshot)
		if assert.NoError(w, err) {
			opened = restored
		}
	}
	opened.OnPark = func(_ decider.Key, cause error) { w.complain("parked: %v", cause) }
	return opened
}

// Errorf lets a world stand in for a test in an assertion.
func (w *world) Errorf(format string, args ...any) { w.complain(format, args...) }
