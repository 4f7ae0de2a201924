// Package ruleset holds what differs between versions of the game: the characters, the presets and the
// variant rules. A game keeps the version that it was dealt under, so a released ruleset never changes:
// a new character or number is a new version.
package ruleset

import (
	"maps"
	"slices"

	"hellapagos/internal/protocol"
)

// Ruleset is one version of the rules.
type Ruleset struct {
	Version int
	// Presets give a table's numbers from its count of seats.
	Presets map[string]func(seats int) protocol.Rules
	// Characters are in the order that they have before they are shuffled.
	Characters []Character
	// SupplyCard is the water or food that a card gives.
	SupplyCard int
	// Salvage is the water, and the food, that a sabotage gives if it removes wood.
	Salvage int
	// SabotageCost is what such a sabotage takes from the saboteur's standing.
	SabotageCost int
	// ByLot draws each round's order. Otherwise the order goes clockwise.
	ByLot bool
	// BuildersFirst breaks a tie in standing against whoever last spent a round on something other than building.
	// Otherwise the round's turn order breaks it.
	BuildersFirst bool
}

// all lists the rulesets by version, from 1.
var all = []*Ruleset{&version1, &version2, &version3}

// Newest is the highest version.
func Newest() int { return len(all) }

// ByVersion is nil for a version that this release does not know.
func ByVersion(version int) *Ruleset {
	if version < 1 || version > len(all) {
		return nil
	}
	return all[version-1]
}

// ForPreset is the newest ruleset that has a preset, which new tables get. It is nil if none has.
func ForPreset(preset string) *Ruleset {
	for _, rules := range slices.Backward(all) {
		if rules.Presets[preset] != nil {
			return rules
		}
	}
	return nil
}

// Versions lists those that have a preset, oldest first.
func Versions(preset string) (versions []int) {
	for _, rules := range all {
		if rules.Presets[preset] != nil {
			versions = append(versions, rules.Version)
		}
	}
	return versions
}

// Presets names the presets of all versions.
func Presets() []string {
	var names []string
	for _, rules := range all {
		names = slices.AppendSeq(names, maps.Keys(rules.Presets))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Table works out a preset and its options for a number of seats.
func (r *Ruleset) Table(settings protocol.Settings, seats int) protocol.Rules {
	rules, options := r.Presets[settings.Preset](seats), settings.Options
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

// The sizes of the largest table and of the island deck, in every version.
const (
	MaxSeats = 10
	DeckSize = 40
)

// MissedChoice gathers what a player holds less of, food on a tie.
func MissedChoice(water, food int) protocol.Action {
	if water < food {
		return protocol.ActionWater
	}
	return protocol.ActionFood
}
