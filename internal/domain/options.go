package domain

import (
	"cmp"
	"strings"

	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/protocol"
)

// The sizes of a table and of the island deck.
const (
	MinSeats = 3
	MaxSeats = ruleset.MaxSeats
	DeckSize = ruleset.DeckSize
)

const maxTimerSeconds = 86_400

// CheckSettings refuses, with bad_option, settings that no table may have.
func CheckSettings(settings protocol.Settings) error {
	settings = withDefaults(settings)
	if ruleset.ForPreset(settings.Preset) == nil {
		return protocol.Refuse(protocol.BadOption, "preset must be one of %s, not %.40q", strings.Join(ruleset.Presets(), ", "), settings.Preset)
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
		return protocol.Because("out_of_range", "field", option, "min", least, "max", most).Refuse(protocol.BadOption, "%s must be from %d to %d, not %d", option, least, most, *value)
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
		return protocol.Because("deck_size", "field", "deck", "size", DeckSize, "sum", sum).Refuse(protocol.BadOption, "deck must have %d cards, not %d", DeckSize, sum)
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
