package promises

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"hellapagos/internal/domain"
	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/play/views"
)

type commandKey struct{ player, id string }

// reading is one pass over a game's log. It counts versions and commands itself, and leaves the
// pipeline's own bookkeeping out, as that is what it checks.
type reading struct {
	id     string
	game   *Game
	name   func(string) string
	report *Report

	state    *domain.State
	version  int
	stored   map[commandKey]int
	extended map[int64]bool
	// unmatched holds the sightings whose version has not been reached.
	unmatched map[int][]Sighting
}

func check(id string, game *Game, name func(string) string, report *Report) {
	r := &reading{
		id: id, game: game, name: name, report: report, state: domain.New(id),
		stored: map[commandKey]int{}, extended: map[int64]bool{}, unmatched: map[int][]Sighting{},
	}
	for _, sighting := range game.Sightings {
		r.unmatched[sighting.Version] = append(r.unmatched[sighting.Version], sighting)
	}
	if err := r.readLog(); err != nil {
		r.found(Forked, "its log does not fold: %v", err)
	}
	r.checkAcks()
	r.checkWitnesses()
	for _, version := range slices.Sorted(maps.Keys(r.unmatched)) {
		r.found(Phantom, "version %d was shown, and the log ends at %d", version, r.version)
	}
	if !r.state.Finished() || !game.HasResult {
		r.found(Unfinished, "it is in the phase %q at step %d, and has a result: %t", r.state.Phase, r.state.Step, game.HasResult)
	}
}

func (r *reading) found(breach Breach, format string, args ...any) {
	r.report.Findings[breach] = append(r.report.Findings[breach], "game "+r.id+": "+fmt.Sprintf(format, args...))
}

func (r *reading) readLog() (err error) {
	defer decider.Contain(&err)
	for place, stored := range r.game.Log {
		record, err := events.Game.DecodeRecord(stored.Data)
		if err != nil {
			return err
		}
		if record.Prior != place {
			r.found(Forked, "its record %d was decided after %d records", place+1, record.Prior)
		}
		for _, entry := range record.Entries {
			if err := r.readEntry(entry, record.At); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *reading) readEntry(entry events.Entry, at time.Time) error {
	if len(entry.Events) > 0 {
		r.version++
	}
	key := commandKey{entry.By, entry.ID}
	if first, twice := r.stored[key]; twice {
		r.found(Twice, "the command %s of %s is stored at versions %d and %d", entry.ID, entry.By, first, r.version)
	} else if entry.ID != "" {
		r.stored[key] = r.version
	}
	for _, event := range entry.Events {
		r.checkClock(event, at)
		if err := r.state.Evolve(event, at); err != nil {
			return err
		}
	}
	r.checkSightings()
	return nil
}

func (r *reading) checkClock(event events.Event, at time.Time) {
	switch event := event.(type) {
	case *events.Extended:
		r.report.Extensions++
		if r.extended[event.Until.UnixNano()] {
			r.found(Twice, "the outage that ended at %s is made up for twice", event.Until)
		}
		r.extended[event.Until.UnixNano()] = true
	case *events.PhaseClosed:
		if event.By == events.ByDeadline {
			r.report.TimeOuts++
		}
		for _, seat := range event.Missed {
			// No phase waits for a seat that is away.
			player, awaited := r.state.Seats[seat].Player, !r.state.Seats[seat].Away
			if slices.Contains(r.game.Diligent, player) || awaited && slices.Contains(r.game.InTime, Turn{player, r.state.Step}) {
				r.found(Missed, "%s missed step %d, open from %s to %s", player, r.state.Step,
					r.state.PhaseOpenedAt.Format(time.StampMilli), at.Format(time.StampMilli))
			}
		}
	}
}

// checkSightings draws the views again from the log, and compares every byte.
func (r *reading) checkSightings() {
	sightings := r.unmatched[r.version]
	if len(sightings) == 0 {
		return
	}
	delete(r.unmatched, r.version)
	frame := views.Draw(r.state, r.version, r.name)
	for _, sighting := range sightings {
		if Sum(frame.View(sighting.Player)) != sighting.View {
			r.found(Phantom, "%q was shown a version %d that the log does not give", sighting.Player, r.version)
		}
	}
}

func (r *reading) checkAcks() {
	for _, ack := range r.game.Acks {
		switch version, stored := r.stored[commandKey{ack.Player, ack.ID}]; {
		case !stored:
			r.found(Lost, "the command %s of %s was acknowledged at version %d, and is not in the log", ack.ID, ack.Player, ack.Version)
		case version != ack.Version:
			r.found(Twice, "the command %s of %s is stored at version %d, and was answered with %d", ack.ID, ack.Player, version, ack.Version)
		}
	}
}

func (r *reading) checkWitnesses() {
	final := map[uint64]Digest{}
	for _, stored := range r.game.Log {
		final[stored.Seq] = Sum(stored.Data)
	}
	for _, witnessed := range r.game.Witnessed {
		if final[witnessed.Seq] != witnessed.Record {
			r.found(Forked, "the record that was read at sequence %d is no longer there", witnessed.Seq)
		}
	}
}
