package frames

import (
	"bytes"
	"strconv"
	"sync"
	"time"
)

// Moves is who has moved in a phase. Most versions of a table differ in nothing else, and for those
// a projector publishes it in place of a frame.
type Moves struct {
	// Since is the version from which nothing else has changed.
	Since, Version int
	// BySeat holds each seat's move as JSON, or nil.
	BySeat [][]byte
	// At and Trace are as a Frame's.
	At    time.Time
	Trace string
}

// A quote inside a name is escaped, so no name holds these.
var versionField, movedField = []byte(`"version":`), []byte(`"moved":`)

// With gives the frame that a projector would draw after the moves, or this one if they do not follow it.
func (f *Frame) With(moves *Moves) *Frame {
	if moves == nil || f.Version < moves.Since || f.Version >= moves.Version {
		return f
	}
	next := *f
	next.Version, next.drawn, next.moves, next.moved = moves.Version, f.base(), moves, moves.eventHead()
	// Most readers take the event "moved", so the view is made only if one asks.
	next.publicWithMoves = sync.OnceValue(func() []byte { return moves.setIn(next.Public) })
	return &next
}

// setIn sets the few values in a public view, which is far cheaper than decoding and encoding it.
func (m *Moves) setIn(drawn []byte) []byte {
	public, rest := copyToValue(make([]byte, 0, len(drawn)+8), drawn, versionField)
	public = strconv.AppendInt(public, int64(m.Version), 10)
	for _, move := range m.BySeat {
		public, rest = copyToValue(public, rest, movedField)
		public = strconv.AppendBool(public, move != nil)
	}
	return append(public, rest...)
}

func (f *Frame) public() []byte {
	if f.moves != nil {
		return f.publicWithMoves()
	}
	return f.Public
}

// copyToValue copies JSON up to a field's value, and gives what follows that value, which holds no comma.
func copyToValue(to, from, field []byte) (copied, rest []byte) {
	before, value, _ := bytes.Cut(from, field)
	return append(append(to, before...), field...), value[max(bytes.IndexByte(value, ','), 0):]
}

func (m *Moves) eventHead() []byte {
	head := strconv.AppendInt(append(make([]byte, 0, 48), `{"version":`...), int64(m.Version), 10)
	head = append(head, `,"seats":[`...)
	for seat, move := range m.BySeat {
		if move != nil {
			head = append(strconv.AppendInt(head, int64(seat), 10), ',')
		}
	}
	return append(bytes.TrimSuffix(head, []byte(",")), ']')
}

func (f *Frame) base() *Frame {
	if f.drawn != nil {
		return f.drawn
	}
	return f
}

// OnlyMovedSince says that the frame differs from an earlier one, which may be nil, only in the moves.
func (f *Frame) OnlyMovedSince(earlier *Frame) bool {
	return earlier != nil && f.drawn == earlier.base()
}

// MovedParts gives the pieces of the event "moved" for a player or a spectator. It is for a frame that With gave.
func (f *Frame) MovedParts(player string) [4][]byte {
	if move := f.moveOf(player); move != nil {
		return [4][]byte{f.moved, moveField, move, closingBrace}
	}
	return [4][]byte{f.moved, closingBrace}
}

func (f *Frame) moveOf(player string) []byte {
	switch seat := f.SeatOf(player); {
	case seat == nil:
		return nil
	case f.moves != nil:
		return f.moves.BySeat[seat.Number]
	default:
		return seat.Move
	}
}
