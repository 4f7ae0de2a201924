package domain

import (
	"hellapagos/internal/domain/deal"
	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
)

// Dealer is the source of all luck. A live game's is a deal.Deal, whose methods say what these give.
type Dealer interface {
	Seating(seats int) []int
	Characters(all []protocol.Character) []protocol.Character
	Deck(mix protocol.Deck, nth int) []protocol.Card
	Lot(seats, round int) []int
}

// NewScripted is a table whose luck comes from a script, not from its seed.
func NewScripted(id string, script Dealer) *State { return &State{ID: id, script: script} }

// SeedBytes is the seed, which Evolve has checked.
func (s *State) SeedBytes() [32]byte {
	seed, _ := deal.ParseSeed(s.Seed)
	return seed
}

func (s *State) dealer() Dealer {
	if s.script != nil {
		return s.script
	}
	return deal.New(s.SeedBytes(), s.Entropy)
}

func (d *draft) setUp() {
	seats, dealer := len(d.Seats), d.dealer()
	characters := dealer.Characters(d.Ruleset().IDs())
	d.emit(&events.Started{
		Rules:      d.Ruleset().Table(d.Settings, seats),
		Seating:    dealer.Seating(seats),
		Characters: characters[:seats],
		Hidden:     characters[seats],
	})
	d.shuffle()
	d.reveal()
}

func (d *draft) shuffle() {
	d.emit(&events.Shuffled{Deck: d.dealer().Deck(d.Rules.Deck, d.Shuffles)})
}
