package ruleset

import "hellapagos/internal/protocol"

// Character declares a character. The rules, the views and the bots all act on these fields, and never on the ID.
type Character struct {
	ID protocol.Character
	// ExtraWater is added to the water of whoever is dealt the character or swaps to it. It may be negative.
	ExtraWater int
	// Once says that the first use spends the ability.
	Once bool

	// SecondAction allows two actions in one round.
	SecondAction bool
	// ExtraWeight is added to each ballot's weight of 1.
	ExtraWeight int
	// Bonus is the action whose card gives 1 more.
	Bonus protocol.Action
	// Forages is the water or food gained when no such card is left.
	Forages int
	// SavesLife keeps a point of life that would be lost.
	SavesLife bool
	// Stormproof takes no loss from a storm.
	Stormproof bool
	// SeesNextIsland shows the next round's cards.
	SeesNextIsland bool
	// SeesNextLot shows the next round's lot.
	SeesNextLot bool
	// ActsFirst moves to the front of the turn order.
	ActsFirst bool
	// Immune turns an expulsion into nobody's.
	Immune bool
	// Swaps shows the face-down character, and allows becoming it.
	Swaps bool
}

// Character is what a character can still do: nothing, if its ability is spent or the ID is unknown.
func (r *Ruleset) Character(id protocol.Character, spent bool) Character {
	for i := range r.Characters {
		if r.Characters[i].ID == id && !spent {
			return r.Characters[i]
		}
	}
	return Character{}
}

// IDs lists the characters in the order that they have before they are shuffled.
func (r *Ruleset) IDs() []protocol.Character {
	ids := make([]protocol.Character, len(r.Characters))
	for i := range r.Characters {
		ids[i] = r.Characters[i].ID
	}
	return ids
}

// MaxActions is how many actions the character may pick in a round.
func (c Character) MaxActions() int {
	if c.SecondAction {
		return 2
	}
	return 1
}

// Yield is the water, food or wood that gathering or building gives, with or without a card.
// If an ability changed the amount, it also names the character.
func (r *Ruleset) Yield(c *Character, action protocol.Action, card bool) (amount int, ability protocol.Character) {
	switch {
	case action == protocol.ActionBuild:
		amount = 1
	case card:
		amount = r.SupplyCard
	case c.Forages > 0:
		return c.Forages, c.ID
	}
	if card && c.Bonus == action {
		return amount + 1, c.ID
	}
	return amount, ""
}

// WaterChange is how becoming the character changes the water held, which never goes below 0.
func (c Character) WaterChange(held int) int { return max(c.ExtraWater, -held) }
