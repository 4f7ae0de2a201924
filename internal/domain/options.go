package domain

import (
	"cmp"

	"hellapagos/internal/protocol"
)

// The sizes of a table and of the island deck.
const (
	MinSeats = 3
	MaxSeats = 10
	DeckSize = 40
)

const maxTimerSeconds = 86_400

// RulesFor works out a preset and its options for a number of seats.
func RulesFor(settings protocol.Settings, seats int) protocol.Rules {
	rules := protocol.Rules{
		Life: 2, Water: 3, Food: 2, BoatWood: 6, BoatSeats: 4, MaxRounds: 12,
		Deck: protocol.Deck{Water: 14, Food: 14, Boat: 8, Storm: 4},
	}
	if settings.Preset == protocol.PresetLong {
		rules.Water, rules.Food = 5, 5
		rules.BoatWood, rules.BoatSeats = 3*seats, min(seats-1, 4)
	}
	options := settings.Options
	override(&rules.Life, options.Life)
	override(&rules.Water, options.Water)
	override(&rules.Food, options.Food)
	override(&rules.BoatWood, options.BoatWood)
	override(&rules.BoatSeats, options.BoatSeats)
	override(&rules.MaxRounds, options.MaxRounds)
	override(&rules.Deck, options.Deck)
	return rules
}

func override[T any](rule, option *T) {
	if option != nil {
		*rule = *option
	}
}

// CheckSettings refuses, with bad_option, settings that no table may have.
func CheckSettings(settings protocol.Settings) error {
	settings = withDefaults(settings)
	if settings.Preset != protocol.PresetRulebook && settings.Preset != protocol.PresetLong {
		return protocol.Refuse(protocol.BadOption, "preset must be rulebook or long, not %.40q", settings.Preset)
	}
	if settings.Record != protocol.RecordOpen && settings.Record != protocol.RecordSealed {
		return protocol.Refuse(protocol.BadOption, "record must be open or sealed, not %.40q", settings.Record)
	}
	options, timers := settings.Options, settings.Timers
	return cmp.Or(
		checkRange("life", options.Life, 1, 4),
		checkRange("water", options.Water, 0, 9),
		checkRange("food", options.Food, 0, 9),
		checkRange("boat_wood", options.BoatWood, 1, 40),
		checkRange("boat_seats", options.BoatSeats, 2, 10),
		checkRange("max_rounds", options.MaxRounds, 1, 30),
		checkDeck(options.Deck),
		checkRange("timers.choose", timers.Choose, 1, maxTimerSeconds),
		checkRange("timers.vote", timers.Vote, 1, maxTimerSeconds),
		checkRange("timers.board", timers.Board, 1, maxTimerSeconds),
	)
}

func checkRange(option string, value *int, least, most int) error {
	if value != nil && (*value < least || *value > most) {
		return protocol.Refuse(protocol.BadOption, "%s must be from %d to %d, not %d", option, least, most, *value)
	}
	return nil
}

func checkDeck(deck *protocol.Deck) error {
	if deck == nil {
		return nil
	}
	err := cmp.Or(
		checkRange("deck.water", &deck.Water, 0, DeckSize),
		checkRange("deck.food", &deck.Food, 0, DeckSize),
		checkRange("deck.boat", &deck.Boat, 0, DeckSize),
		checkRange("deck.storm", &deck.Storm, 0, DeckSize),
	)
	if sum := deck.Water + deck.Food + deck.Boat + deck.Storm; err == nil && sum != DeckSize {
		return protocol.Refuse(protocol.BadOption, "deck must have %d cards, not %d", DeckSize, sum)
	}
	return err
}

func withDefaults(settings protocol.Settings) protocol.Settings {
	settings.Preset = cmp.Or(settings.Preset, protocol.PresetRulebook)
	settings.Record = cmp.Or(settings.Record, protocol.RecordOpen)
	timers := &settings.Timers
	timers.Choose = cmp.Or(timers.Choose, new(45))
	timers.Vote = cmp.Or(timers.Vote, new(60))
	timers.Board = cmp.Or(timers.Board, new(60))
	return settings
}
