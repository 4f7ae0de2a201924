package events

import (
	"errors"
	"slices"

	"hellapagos/internal/protocol"
)

// Cards is a run of island cards. It is stored as their initials: "wwfbs".
type Cards []protocol.Card

var cardByInitial = map[byte]protocol.Card{
	'w': protocol.CardWater, 'f': protocol.CardFood, 'b': protocol.CardBoat, 's': protocol.CardStorm,
}

var errUnknownCard = errors.New("unknown island card")

// MarshalText gives the initials.
func (c Cards) MarshalText() ([]byte, error) {
	initials := make([]byte, len(c))
	for i, card := range c {
		if card == "" || cardByInitial[card[0]] != card {
			return nil, errUnknownCard
		}
		initials[i] = card[0]
	}
	return initials, nil
}

// UnmarshalText reads the initials.
func (c *Cards) UnmarshalText(initials []byte) error {
	cards := slices.Grow(Cards(nil), len(initials))
	for _, initial := range initials {
		card, known := cardByInitial[initial]
		if !known {
			return errUnknownCard
		}
		cards = append(cards, card)
	}
	*c = cards
	return nil
}
