// Package domain holds the rules of the game. Decide turns a command into events or a refusal, and
// Evolve applies an event. Each file is named for its part of docs/players/rules.md.
package domain

import (
	"slices"
	"time"

	"hellapagos/internal/domain/record"
	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
)

// Kind lets the pipeline run games.
var Kind = decider.Kind{
	Name:   decider.Game,
	Events: events.Game,
	New:    func(id string) decider.State { return New(id) },
}

// DecidingKind is a Kind whose states keep no Chain. No decision depends on it, and a coordinator shows it to nobody.
var DecidingKind = decider.Kind{
	Name:   decider.Game,
	Events: events.Game,
	New:    func(id string) decider.State { return &State{ID: id, unchained: true} },
}

// State is one table, secrets and all. Evolve never writes into a slice other than Seats and Story,
// nor through a pointer, so views may share the rest.
type State struct {
	ID           string            `json:"id"`
	RulesVersion int               `json:"rules_version"`
	Seed         string            `json:"seed"`
	Settings     protocol.Settings `json:"settings"`
	Origin       *protocol.Origin  `json:"origin,omitempty"`
	Creator      string            `json:"creator,omitempty"`
	HostPlayer   string            `json:"host,omitempty"`
	Invited      []string          `json:"invited,omitempty"`
	Removed      []string          `json:"removed,omitempty"`
	// HostClaim is a claim on the host's role that is waiting.
	HostClaim *protocol.HostClaim `json:"host_claim,omitempty"`
	// Seats are in the order of joining until the game starts.
	Seats []Seat `json:"seats,omitempty"`
	// Entropy is each player's, in the order of joining.
	Entropy []string `json:"entropy,omitempty"`

	// Phase is empty before the table is created.
	Phase  protocol.Phase  `json:"phase"`
	Step   int             `json:"step"`
	Round  int             `json:"round"`
	Ending protocol.Ending `json:"ending,omitempty"`

	Rules    protocol.Rules     `json:"rules"`
	Hidden   protocol.Character `json:"hidden,omitempty"`
	Deck     events.Cards       `json:"deck,omitempty"`
	Shuffles int                `json:"shuffles"`
	Island   events.Cards       `json:"island,omitempty"`
	Wood     int                `json:"wood"`
	// Order is this round's turn order, and keeps those who went out during the round.
	Order []int `json:"order,omitempty"`
	// FirstLot is the first round's order, in a ruleset that puts builders first. It breaks the ties that remain.
	FirstLot []int `json:"first_lot,omitempty"`
	// Story tells of the last round and this one.
	Story []protocol.Round `json:"story,omitempty"`

	CreatedAt time.Time `json:"created_at"`
	// MadePublicAt is when the host last turned the table from private to public.
	MadePublicAt time.Time `json:"made_public_at,omitzero"`
	// ActiveAt is the time of the last event.
	ActiveAt      time.Time `json:"active_at"`
	RoundOpenedAt time.Time `json:"round_opened_at,omitzero"`
	PhaseOpenedAt time.Time `json:"phase_opened_at"`
	// Deadline stands still while the table is paused, and moves when it resumes.
	Deadline time.Time `json:"deadline,omitzero"`
	// RunningSince is the time before which the open phase is owed nothing for an outage.
	RunningSince   time.Time `json:"running_since,omitzero"`
	PausedAt       time.Time `json:"paused_at,omitzero"`
	PausedBySystem bool      `json:"paused_by_system,omitempty"`
	// DesertedRounds counts the rounds that have begun since a living person was last present.
	DesertedRounds int `json:"deserted_rounds,omitempty"`

	// Chain is how far the game's record has come.
	Chain record.Chain `json:"chain"`

	unchained bool
	script    Dealer
	listener  func(record.Line, []byte)
}

// Seat is one player.
type Seat struct {
	Player    string             `json:"player"`
	Bot       protocol.Strength  `json:"bot,omitempty"`
	Character protocol.Character `json:"character,omitempty"`
	Spent     bool               `json:"spent,omitempty"`
	Status    protocol.Status    `json:"status"`
	Life      int                `json:"life"`
	Water     int                `json:"water"`
	Food      int                `json:"food"`
	Built     int                `json:"built"`
	// BuiltIn has a bit for each round in which the seat built, in a ruleset that puts builders first.
	BuiltIn int `json:"built_in,omitempty"`
	// Move is the seat's secret move in the open phase.
	Move      *protocol.Move `json:"move,omitempty"`
	Away      bool           `json:"away,omitempty"`
	Misses    int            `json:"misses,omitempty"`
	Reclaimed int            `json:"reclaimed,omitempty"`
	Barred    protocol.Bar   `json:"barred,omitempty"`
	// Rounds is the last round begun alive, and Moves counts the phases moved in.
	Rounds int `json:"rounds"`
	Moves  int `json:"moves"`
	// ChatFrom is the table's MadePublicAt as it was when the player sat down.
	ChatFrom time.Time `json:"chat_from,omitzero"`
}

// New is a table before any event.
func New(id string) *State { return &State{ID: id} }

// Alive says whether the seat is still in the game.
func (s *Seat) Alive() bool { return s.Status == protocol.Alive }

// SeatOf finds a player's seat.
func (s *State) SeatOf(player string) (int, bool) {
	for i := range s.Seats {
		if s.Seats[i].Player == player {
			return i, true
		}
	}
	return 0, false
}

// Host is the host's player ID, or empty at a table that has none.
func (s *State) Host() string { return s.HostPlayer }

// Playing says whether a phase is open for moves.
func (s *State) Playing() bool {
	return s.Phase == protocol.PhaseChoose || s.Phase == protocol.PhaseVote || s.Phase == protocol.PhaseBoard
}

// Awaits says whether a seat may move in the open phase and has not.
func (s *State) Awaits(seat int) bool {
	return s.Playing() && s.isLiving(seat) && s.Seats[seat].Move == nil
}

// Finished implements decider.State.
func (s *State) Finished() bool { return s.Phase == protocol.PhaseOver }

// Sealed says whether ballots and replaced choices stay secret for good.
func (s *State) Sealed() bool { return s.Settings.Record == protocol.RecordSealed }

// Living lists the living seats, lowest first.
func (s *State) Living() []int { return s.seatsWith(protocol.Alive) }

// Winners lists the seats that boarded.
func (s *State) Winners() []int { return s.seatsWith(protocol.Boarded) }

func (s *State) seatsWith(status protocol.Status) []int {
	seats := make([]int, 0, len(s.Seats))
	for i := range s.Seats {
		if s.Seats[i].Status == status {
			seats = append(seats, i)
		}
	}
	return seats
}

func (s *State) isLiving(seat int) bool {
	return seat >= 0 && seat < len(s.Seats) && s.Seats[seat].Alive()
}

// without copies a list, less one item.
func without[T any](items []T, index int) []T {
	if len(items) == 1 {
		return nil
	}
	return slices.Concat(items[:index], items[index+1:])
}
