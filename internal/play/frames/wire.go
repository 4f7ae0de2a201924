package frames

import (
	"encoding/binary"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/nonblocking"
)

// A table's subject carries frames, moves and chat, told apart by their first byte.
const (
	tagFrame = 'F'
	tagMoves = 'm'
	tagChat  = 'c'

	flagOpenChat    = 1
	flagFinal       = 2
	flagPrivatePast = 4

	usualSeats = 6
)

var topic = bus.RawTopic{Name: "table"}

// Publish sends a frame to the gateways that follow the table.
func Publish(conn *bus.Conn, game string, frame *Frame) error {
	flags := 0
	if frame.OpenChat {
		flags |= flagOpenChat
	}
	if frame.PrivatePast {
		flags |= flagPrivatePast
	}
	if frame.Final {
		flags |= flagFinal
	}
	buffer := nonblocking.Borrow()
	defer nonblocking.GiveBack(buffer)
	data := appendHead(*buffer, tagFrame, frame.Version, frame.At, frame.Trace)
	data = appendField(appendNumber(data, flags), frame.Public)
	for _, seat := range frame.Seats {
		data = appendField(appendNumber(data, seat.Number), seat.Player)
		data = appendField(appendField(data, seat.You), seat.Move)
	}
	*buffer = data
	return topic.Publish(conn, game, data)
}

// PublishMoves is a Publish of only the moves.
func PublishMoves(conn *bus.Conn, game string, moves *Moves) error {
	buffer := nonblocking.Borrow()
	defer nonblocking.GiveBack(buffer)
	data := appendNumber(appendHead(*buffer, tagMoves, moves.Version, moves.At, moves.Trace), moves.Since)
	for _, move := range moves.BySeat {
		data = appendField(data, move)
	}
	*buffer = data
	return topic.Publish(conn, game, data)
}

// hear takes a table's frames, moves and chat.
func (h *Hub) hear(game string, data []byte) {
	h.mu.Lock()
	t := h.tables[game]
	h.mu.Unlock()
	if t == nil || len(data) < 2 {
		return
	}
	switch r := (&fieldReader{data: data[1:]}); data[0] {
	case tagChat:
		t.say(r.data)
	case tagFrame:
		if frame := r.frame(); !r.damaged && len(frame.Public) > 0 {
			h.timeDelivery(t.offer(frame, false), frame.Trace, frame.At)
		}
	case tagMoves:
		if moves := r.moves(); !r.damaged {
			h.timeDelivery(t.offerMoves(moves), moves.Trace, moves.At)
		}
	}
}

func appendHead(data []byte, tag byte, version int, at time.Time, trace string) []byte {
	var nanoseconds int64
	if !at.IsZero() {
		nanoseconds = at.UnixNano()
	}
	return appendField(binary.AppendVarint(appendNumber(append(data, tag), version), nanoseconds), trace)
}

func appendNumber(data []byte, number int) []byte { return binary.AppendVarint(data, int64(number)) }

func appendField[T ~string | ~[]byte](data []byte, field T) []byte {
	return append(appendNumber(data, len(field)), field...)
}

type fieldReader struct {
	data    []byte
	damaged bool
}

func (r *fieldReader) head() (version int, at time.Time, trace string) {
	version = int(r.number())
	if nanoseconds := r.number(); nanoseconds != 0 {
		at = time.Unix(0, nanoseconds)
	}
	return version, at, string(r.field())
}

func (r *fieldReader) frame() *Frame {
	frame := &Frame{Seats: make([]Seat, 0, usualSeats)}
	frame.Version, frame.At, frame.Trace = r.head()
	flags := r.number()
	frame.OpenChat, frame.PrivatePast, frame.Final = flags&flagOpenChat != 0, flags&flagPrivatePast != 0, flags&flagFinal != 0
	for frame.Public = r.field(); len(r.data) > 0; {
		frame.Seats = append(frame.Seats, Seat{Number: int(r.number()), Player: string(r.field()), You: r.field(), Move: r.field()})
	}
	return frame
}

func (r *fieldReader) moves() *Moves {
	moves := &Moves{BySeat: make([][]byte, 0, usualSeats)}
	moves.Version, moves.At, moves.Trace = r.head()
	for moves.Since = int(r.number()); len(r.data) > 0; {
		moves.BySeat = append(moves.BySeat, r.field())
	}
	return moves
}

func (r *fieldReader) number() int64 {
	number, size := binary.Varint(r.data)
	if size <= 0 {
		r.data, r.damaged = nil, true
		return 0
	}
	r.data = r.data[size:]
	return number
}

// field gives nil for an empty one.
func (r *fieldReader) field() []byte {
	size := r.number()
	if size < 0 || size > int64(len(r.data)) {
		r.data, r.damaged = nil, true
		return nil
	}
	if size == 0 {
		return nil
	}
	field := r.data[:size:size]
	r.data = r.data[size:]
	return field
}
