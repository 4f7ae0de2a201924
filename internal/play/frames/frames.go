// Package frames carries a table's views and chat from its projector to its viewers in every gateway.
package frames

import (
	"bytes"
	"encoding/json"
	"time"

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

	// A frame that With gave has the Public and the Seats of drawn, and moves to set in them.
	drawn           *Frame
	moves           *Moves
	publicWithMoves func() []byte
	// moved is the beginning of the event that tells of the moves.
	moved []byte
}

// Seat is the private part of one player's view.
type Seat struct {
	Number int    `json:"number"`
	Player string `json:"player"`
	// You lacks the move, which changes by itself.
	You  json.RawMessage `json:"you"`
	Move json.RawMessage `json:"move,omitempty"`
}

// Question asks for a table's frame as it is in the log now.
type Question struct {
	Game string `json:"game"`
	// Watch asks for the later frames to be published.
	Watch bool `json:"watch,omitempty"`
	// PublicOnly leaves out the seats.
	PublicOnly bool `json:"public_only,omitempty"`
}

// Current is answered by the projector that owns the game's partition.
var Current = rpc.Read[Question, *Frame]{Name: "frame"}

// Watch is a gateway's periodic list of the tables that it follows in one partition, with
// the versions that it has. The projector goes on publishing their frames, sends again any that
// was lost, and answers with the tables that are no longer live.
var Watch = rpc.Read[map[string]int, []string]{Name: "watch"}

// WatchInterval is how often a gateway sends a Watch.
const WatchInterval = time.Second

// SeatOf is a player's private part, or nil if they have no seat.
func (f *Frame) SeatOf(player string) *Seat {
	for i := range f.Seats {
		if f.Seats[i].Player == player {
			return &f.Seats[i]
		}
	}
	return nil
}

// A quote inside a name is escaped, so no name holds this. Starting at a rare byte makes the search quick.
var hostClaimField = []byte(`_claim":{`)

// HasHostClaim says that a claim on the host's role is waiting.
func (f *Frame) HasHostClaim() bool { return bytes.Contains(f.Public, hostClaimField) }

var youField, moveField, closingBrace = []byte(`,"you":`), []byte(`,"move":`), []byte("}")

// ViewParts gives the pieces that, joined, are the view of a player or of a spectator.
func (f *Frame) ViewParts(player string) [7][]byte {
	public, seat, move := f.public(), f.SeatOf(player), f.moveOf(player)
	switch {
	case seat == nil:
		return [7][]byte{public}
	case move == nil:
		return [7][]byte{unclosed(public), youField, seat.You, closingBrace}
	default:
		return [7][]byte{unclosed(public), youField, unclosed(seat.You), moveField, move, closingBrace, closingBrace}
	}
}

// unclosed is a JSON object that can take another field.
func unclosed(object []byte) []byte { return object[:len(object)-1] }

// View is the view of a player, or of a spectator.
func (f *Frame) View(player string) []byte {
	parts := f.ViewParts(player)
	return bytes.Join(parts[:], nil)
}
