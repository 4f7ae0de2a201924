package views

import (
	"hash/maphash"
	"time"

	"hellapagos/internal/domain"
	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/play/frames"
	"hellapagos/internal/protocol"
)

// drawing is what a projector remembers of a table's last frame, to tell when the moves alone bring it up to date.
type drawing struct {
	// since is the frame's version, and records counts those that have been published, as it or as moves.
	since, records int
	// seats is a hash, as names must not linger.
	seats uint64
}

var seatsSeed = maphash.MakeSeed()

// hashSeats notices what may come with a move but is not in its event: a seat that is back, or a new name.
func hashSeats(public *protocol.View) uint64 {
	var hash maphash.Hash
	hash.SetSeed(seatsSeed)
	for _, seat := range public.Seats {
		seat.Moved = false
		maphash.WriteComparable(&hash, seat)
	}
	return hash.Sum64()
}

// begin notes a frame that one gateway has asked for, unless the others have been sent one.
func (d *drawing) begin(fold *decider.Fold, public *protocol.View) {
	if d.records == 0 {
		d.follow(fold, public, nil)
	}
}

// follow notes what is about to be published, and says whether the moves are enough.
func (d *drawing) follow(fold *decider.Fold, public *protocol.View, record *events.Record) (since int, onlyMoved bool) {
	seats := hashSeats(public)
	onlyMoved = record != nil && record.Prior == d.records && seats == d.seats && holdsOnlyMoves(record)
	if !onlyMoved {
		d.since, d.seats = fold.Version, seats
	}
	d.records = fold.Records
	return d.since, onlyMoved
}

func holdsOnlyMoves(record *events.Record) bool {
	for _, entry := range record.Entries {
		for _, event := range entry.Events {
			if _, isMove := event.(*events.Moved); !isMove {
				return false
			}
		}
	}
	return true
}

func movesOf(state *domain.State, since, version int, trace string) *frames.Moves {
	moves := &frames.Moves{Since: since, Version: version, BySeat: make([][]byte, len(state.Seats)), At: time.Now(), Trace: trace}
	for seat := range state.Seats {
		moves.BySeat[seat] = encodeMove(state.Seats[seat].Move)
	}
	return moves
}
