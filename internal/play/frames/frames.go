// Package frames carries a table's views and chat from its projector to its viewers in every gateway.
package frames

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"sync"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/rpc"
)

// Frame is one version of a table for all of its viewers, each part encoded once.
type Frame struct {
	Version int `json:"version"`
	// Public is the spectator's view.
	Public json.RawMessage `json:"public"`
	// Seats holds the "you" of each seated person.
	Seats []Seat `json:"seats"`
	// OpenChat says that spectators may read the table's chat.
	OpenChat bool `json:"open_chat"`
	// PrivatePast says that the table was private once, so its readers differ in how much earlier chat they get.
	PrivatePast bool `json:"private_past,omitempty"`
	// Final says that the game is over.
	Final bool `json:"final"`
	// At is when a pushed frame was made, and Trace is the trace context of its last command.
	At    time.Time `json:"-"`
	Trace string    `json:"-"`
}

// Seat is the private part of one player's view.
type Seat struct {
	Player string          `json:"player"`
	You    json.RawMessage `json:"you"`
}

// Question asks for a table's frame as it is in the log now.
type Question struct {
	Game string `json:"game"`
	// Watch asks for the later frames to be published.
	Watch bool `json:"watch,omitempty"`
}

// Current is answered by the projector that owns the game's partition.
var Current = rpc.Read[Question, *Frame]{Name: "frame"}

// Watch is a gateway's periodic list of the tables that it follows in one partition, with
// the versions that it has. The projector goes on publishing their frames, sends again any that
// was lost, and answers with the tables that are no longer live.
var Watch = rpc.Read[map[string]int, []string]{Name: "watch"}

// WatchInterval is how often a gateway sends a Watch.
const WatchInterval = time.Second

// You is a player's private part, or nil if they have no seat.
func (f *Frame) You(player string) []byte {
	for _, seat := range f.Seats {
		if seat.Player == player {
			return seat.You
		}
	}
	return nil
}

// A quote inside a name is escaped, so no name holds this. Starting at a rare byte makes the search quick.
var hostClaimField = []byte(`_claim":{`)

// HasHostClaim says that a claim on the host's role is waiting.
func (f *Frame) HasHostClaim() bool { return bytes.Contains(f.Public, hostClaimField) }

var youField, closingBrace = []byte(`,"you":`), []byte("}")

// ViewParts gives the pieces that, joined, are the view of a player or of a spectator.
func (f *Frame) ViewParts(player string) [4][]byte {
	you := f.You(player)
	if you == nil {
		return [4][]byte{f.Public}
	}
	return [4][]byte{f.Public[:len(f.Public)-1], youField, you, closingBrace}
}

// View is the view of a player, or of a spectator.
func (f *Frame) View(player string) []byte {
	parts := f.ViewParts(player)
	return bytes.Join(parts[:], nil)
}

// A table's subject carries frames and chat, told apart by their first byte.
const (
	tagFrame = 'f'
	tagChat  = 'c'

	flagOpenChat    = 1
	flagFinal       = 2
	flagPrivatePast = 4

	usualSeats = 6
)

var topic = bus.RawTopic{Name: "table"}

var frameBuffers = sync.Pool{New: func() any { return new([]byte) }}

// Publish sends a frame to the gateways that follow the table.
func Publish(conn *bus.Conn, game string, frame *Frame) error {
	var flags byte
	if frame.OpenChat {
		flags |= flagOpenChat
	}
	if frame.PrivatePast {
		flags |= flagPrivatePast
	}
	if frame.Final {
		flags |= flagFinal
	}
	var at int64
	if !frame.At.IsZero() {
		at = frame.At.UnixNano()
	}
	buffer, _ := frameBuffers.Get().(*[]byte)
	defer frameBuffers.Put(buffer)
	data := append((*buffer)[:0], tagFrame, flags)
	data = binary.AppendVarint(binary.AppendVarint(data, int64(frame.Version)), at)
	data = appendField(appendField(data, frame.Trace), frame.Public)
	for _, seat := range frame.Seats {
		data = appendField(appendField(data, seat.Player), seat.You)
	}
	*buffer = data
	return topic.Publish(conn, game, data)
}

// subscribe hears a table's frames, and its chat as JSON, in order.
func subscribe(conn *bus.Conn, game string, onFrame func(*Frame), onChat func([]byte)) (stop func(), err error) {
	if !ids.Valid(game) {
		return nil, errNoGame
	}
	return topic.Subscribe(conn, game, func(data []byte) {
		switch {
		case len(data) < 2:
		case data[0] == tagChat:
			onChat(data[1:])
		case data[0] == tagFrame:
			if frame, ok := decodeFrame(data[1], data[2:]); ok {
				onFrame(frame)
			}
		}
	})
}

func appendField[T ~string | ~[]byte](data []byte, field T) []byte {
	return append(binary.AppendVarint(data, int64(len(field))), field...)
}

func decodeFrame(flags byte, data []byte) (*Frame, bool) {
	r := fieldReader{data: data}
	frame := &Frame{OpenChat: flags&flagOpenChat != 0, PrivatePast: flags&flagPrivatePast != 0, Final: flags&flagFinal != 0, Version: int(r.number())}
	if at := r.number(); at != 0 {
		frame.At = time.Unix(0, at)
	}
	frame.Trace, frame.Public = string(r.field()), r.field()
	for frame.Seats = make([]Seat, 0, usualSeats); len(r.data) > 0; {
		frame.Seats = append(frame.Seats, Seat{string(r.field()), r.field()})
	}
	return frame, !r.damaged && len(frame.Public) > 0
}

type fieldReader struct {
	data    []byte
	damaged bool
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

func (r *fieldReader) field() []byte {
	size := r.number()
	if size < 0 || size > int64(len(r.data)) {
		r.data, r.damaged = nil, true
		return nil
	}
	field := r.data[:size:size]
	r.data = r.data[size:]
	return field
}
