package bus

import (
	"encoding/binary"
	"encoding/json"
	"sync"
	"time"

	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
)

// Frame is one version of a table for all of its viewers, each part encoded once.
type Frame struct {
	Version int `json:"version"`
	// Public is the spectator's view.
	Public json.RawMessage `json:"public"`
	// Seats holds the "you" of each seated person.
	Seats []FrameSeat `json:"seats"`
	// OpenChat says that spectators may read the table's chat.
	OpenChat bool `json:"open_chat"`
	// Final says that the game is over.
	Final bool `json:"final"`
	// At is when a pushed frame was made, and Trace is the trace context of its last command.
	At    time.Time `json:"-"`
	Trace string    `json:"-"`
}

// FrameSeat is the private part of one player's view.
type FrameSeat struct {
	Player string          `json:"player"`
	You    json.RawMessage `json:"you"`
}

// FrameQuestion asks for a table's frame as it is in the log now.
type FrameQuestion struct {
	Game string `json:"game"`
	// Watch asks for the later frames to be published.
	Watch bool `json:"watch,omitempty"`
}

// FrameQuery is answered by the projector that owns the game's partition.
var FrameQuery = Read[FrameQuestion, *Frame]{Name: "frame"}

// WatchQuery is a gateway's periodic list of the tables that it follows in one partition, with
// the versions that it has. The projector goes on publishing their frames, sends again any that
// was lost, and answers with the tables that are no longer live.
var WatchQuery = Read[map[string]int, []string]{Name: "watch"}

// WatchInterval is how often a gateway sends a WatchQuery.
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

// AppendView appends the view of a player, or of a spectator, to a buffer.
func (f *Frame) AppendView(buffer []byte, player string) []byte {
	you := f.You(player)
	if you == nil {
		return append(buffer, f.Public...)
	}
	buffer = append(append(buffer, f.Public[:len(f.Public)-1]...), `,"you":`...)
	return append(append(buffer, you...), '}')
}

// A table's subject carries frames and chat, told apart by their first byte.
const (
	tagFrame = 'f'
	tagChat  = 'c'

	flagOpenChat = 1
	flagFinal    = 2

	usualSeats = 6
)

func tableSubject(game string) string { return "view.table." + game }

var frameBuffers = sync.Pool{New: func() any { return new([]byte) }}

// PublishFrame sends a frame to the gateways that follow the table.
func (c *Conn) PublishFrame(game string, frame *Frame) error {
	var flags byte
	if frame.OpenChat {
		flags |= flagOpenChat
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
	return c.nc.Publish(tableSubject(game), data)
}

// PublishChat sends a stored message to the gateways that follow the table.
func (c *Conn) PublishChat(game string, message protocol.Message) error {
	data, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return c.nc.Publish(tableSubject(game), append([]byte{tagChat}, data...))
}

// SubscribeTable hears a table's frames, and its chat as JSON, in order.
func (c *Conn) SubscribeTable(game string, onFrame func(*Frame), onChat func([]byte)) (stop func(), err error) {
	if !ids.Valid(game) {
		return nil, protocol.Refuse(protocol.NotFound, "no such game")
	}
	return c.subscribe(tableSubject(game), func(data []byte) {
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
	frame := &Frame{OpenChat: flags&flagOpenChat != 0, Final: flags&flagFinal != 0, Version: int(r.number())}
	if at := r.number(); at != 0 {
		frame.At = time.Unix(0, at)
	}
	frame.Trace, frame.Public = string(r.field()), r.field()
	for frame.Seats = make([]FrameSeat, 0, usualSeats); len(r.data) > 0; {
		frame.Seats = append(frame.Seats, FrameSeat{string(r.field()), r.field()})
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
