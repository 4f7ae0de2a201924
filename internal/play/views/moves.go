package views

import (
	"hellapagos/internal/domain"
	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/play/frames"
)

// drawing is what a projector remembers of a table's last frame, to tell when the moves alone bring it up to date.
type drawing struct {
	// since is the frame's version, and records counts those that have been published, as it or as moves.
	since, records int
	// away has a bit for each seat that is. A move brings its seat back, which the moves alone do not show.
	away uint
}

func awaySeats(state *domain.State) (away uint) {
	for i := range state.Seats {
		if state.Seats[i].Away {
			away |= 1 << i
		}
	}
	return away
}

func drawingOf(fold *decider.Fold) drawing {
	return drawing{fold.Version, fold.Records, awaySeats(fold.State.(*domain.State))}
}

// follow gives the moves, if they are all that the fold's latest record has changed since the drawing, or nil.
func (d *drawing) follow(fold *decider.Fold, record *events.Record) *frames.Moves {
	state, _ := fold.State.(*domain.State)
	if d.records == 0 || record.Prior != d.records || !record.HoldsOnlyMoves() || awaySeats(state) != d.away {
		return nil
	}
	d.records = fold.Records
	moves := &frames.Moves{Since: d.since, Version: fold.Version, BySeat: make([][]byte, len(state.Seats))}
	for seat := range state.Seats {
		moves.BySeat[seat] = encodeMove(state.Seats[seat].Move)
	}
	return moves
}
