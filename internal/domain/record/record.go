// Package record is the export format of a finished game: hash-chained lines of JSON, with no names.
// docs/players/fair-deals.md specifies it. Players keep a record's last hash, so the bytes of a line never change.
package record

import "hellapagos/internal/protocol"

// Format names this format, in a record's first line.
const Format = "hellapagos-record/1"

// Kind says which fields a line has.
type Kind string

// The kinds of line.
const (
	// Table comes first: the seed, the settings and the Players in the order of joining.
	Table Kind = "table"
	// Deal has the Rules, the Seats as they start and the Hidden character.
	Deal Kind = "deal"
	// Shuffle has the Cards of a new deck, top first.
	Shuffle Kind = "shuffle"
	// Reveal has the Cards that begin a Round, and its Lot if the ruleset draws lots.
	Reveal Kind = "reveal"
	// Replaced has a Move that its Seat took back. A sealed record has none.
	Replaced Kind = "replaced"
	// Moves closes a Phase, with the seats that Missed it and, but for sealed ballots, the Moves by seat.
	Moves Kind = "moves"
	// Outcome has a Round's Happenings, and the Wood and Seats after it.
	Outcome Kind = "outcome"
	// Reseat hands a Seat to another Player ID.
	Reseat Kind = "reseat"
	// End comes last, with the Ending and the Winners.
	End Kind = "end"
)

// Line is one line of a record, less its hash.
type Line struct {
	// Number counts from 1.
	Number int  `json:"n"`
	Kind   Kind `json:"kind"`

	Format       string            `json:"format,omitempty"`
	Game         string            `json:"game,omitempty"`
	RulesVersion int               `json:"rules_version,omitempty"`
	Commitment   string            `json:"commitment,omitempty"`
	Seed         string            `json:"seed,omitempty"`
	Origin       *protocol.Origin  `json:"origin,omitempty"`
	Preset       string            `json:"preset,omitempty"`
	Options      protocol.Options  `json:"options,omitzero"`
	Record       string            `json:"record,omitempty"`
	Players      []protocol.Sitter `json:"players,omitempty"`

	Round      int                  `json:"round,omitempty"`
	Phase      protocol.Phase       `json:"phase,omitempty"`
	Cards      []protocol.Card      `json:"cards,omitempty"`
	Lot        []int                `json:"lot,omitempty"`
	Seat       *int                 `json:"seat,omitempty"`
	Player     string               `json:"player,omitempty"`
	Move       *protocol.Move       `json:"move,omitempty"`
	Moves      []*protocol.Move     `json:"moves,omitempty"`
	Missed     []int                `json:"missed,omitempty"`
	Happenings []protocol.Happening `json:"happenings,omitempty"`
	Rules      *Rules               `json:"rules,omitempty"`
	Wood       *int                 `json:"wood,omitempty"`
	Seats      []Seat               `json:"seats,omitempty"`
	Hidden     protocol.Character   `json:"hidden,omitempty"`
	Ending     protocol.Ending      `json:"ending,omitempty"`
	Winners    []int                `json:"winners,omitempty"`
}

// Seat is a seat's counts. It has the Player in the deal only.
type Seat struct {
	Player    string             `json:"player,omitempty"`
	Character protocol.Character `json:"character"`
	Status    protocol.Status    `json:"status"`
	Life      int                `json:"life"`
	Water     int                `json:"water"`
	Food      int                `json:"food"`
	Built     int                `json:"built"`
}

// Rules are the numbers of a table that a record hashes. They are listed here so that a new field of
// protocol.Rules changes no hash. One that a later ruleset adds here must be left out when empty.
type Rules struct {
	Life      int           `json:"life"`
	Water     int           `json:"water"`
	Food      int           `json:"food"`
	BoatWood  int           `json:"boat_wood"`
	BoatSeats int           `json:"boat_seats"`
	MaxRounds int           `json:"max_rounds"`
	Deck      protocol.Deck `json:"deck"`
}

// RulesOf picks the hashed numbers.
func RulesOf(r protocol.Rules) *Rules {
	return &Rules{r.Life, r.Water, r.Food, r.BoatWood, r.BoatSeats, r.MaxRounds, r.Deck}
}
