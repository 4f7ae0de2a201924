package referee

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"hellapagos/internal/domain"
	"hellapagos/internal/domain/deal"
	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/protocol"
	"hellapagos/internal/protocol/textfile"
	"hellapagos/internal/tools/jsonfile"
)

// scenario is a file's content. It is also the game's domain.Dealer.
type scenario struct {
	About   json.RawMessage      `json:"about"`
	Preset  string               `json:"preset"`
	Options protocol.Options     `json:"options"`
	Dealt   []protocol.Character `json:"characters"`
	Hidden  protocol.Character   `json:"hidden"`
	// RulesVersion is the preset's first unless given, so that a newer version changes no file's result.
	RulesVersion int `json:"rules_version"`
	// Seed and Entropy, if given, are what the lots come from.
	Seed    string   `json:"seed"`
	Entropy []string `json:"entropy"`
	// Rounds are read one by one, so that an error can name its round.
	Rounds []json.RawMessage `json:"rounds"`
	rounds []round
}

type round struct {
	Island   []protocol.Card   `json:"island"`
	Lot      []int             `json:"lot"`
	Choices  []json.RawMessage `json:"choices"`
	Ballots  []json.RawMessage `json:"ballots"`
	Boarding []json.RawMessage `json:"boarding"`
}

func read(data []byte) (*scenario, error) {
	data = textfile.ToUTF8(data)
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("the scenario is empty")
	}
	data, err := jsonfile.Clean(data)
	if err != nil {
		return nil, err
	}
	var s scenario
	if err := decodeObject(data, &s); err != nil {
		return nil, err
	}
	s.Preset = cmp.Or(s.Preset, protocol.PresetRulebook)
	if err := domain.CheckSettings(protocol.Settings{Preset: s.Preset}); err != nil {
		return nil, errors.New(protocol.AsRefusal(err).Detail)
	}
	versions := ruleset.Versions(s.Preset)
	s.RulesVersion = cmp.Or(s.RulesVersion, versions[0])
	if !slices.Contains(versions, s.RulesVersion) {
		return nil, fmt.Errorf("rules_version: the preset %s has the versions %v, not %d", s.Preset, versions, s.RulesVersion)
	}
	if err := s.checkCharacters(); err != nil {
		return nil, err
	}
	if _, err := deal.ParseSeed(s.Seed); err != nil && (s.Seed != "" || s.Entropy != nil) {
		return nil, fmt.Errorf("seed: %w", err)
	}
	if s.Entropy == nil {
		s.Entropy = make([]string, len(s.Dealt))
	}
	if len(s.Entropy) != len(s.Dealt) {
		return nil, fmt.Errorf("entropy: there are %d entries for %d players", len(s.Entropy), len(s.Dealt))
	}
	if s.Rounds == nil {
		return nil, errors.New(`"rounds" is missing`)
	}
	s.rounds = make([]round, len(s.Rounds))
	for i, raw := range s.Rounds {
		if err := decodeObject(raw, &s.rounds[i]); err != nil {
			return nil, fmt.Errorf("round %d: %w", i+1, err)
		}
	}
	return &s, nil
}

func (s *scenario) checkCharacters() error {
	if seats := len(s.Dealt); seats < domain.MinSeats || seats > domain.MaxSeats {
		return fmt.Errorf("characters: a table has %d to %d seats, not %d", domain.MinSeats, domain.MaxSeats, seats)
	}
	if s.Hidden == "" {
		return errors.New(`"hidden" is missing: one character lies face down`)
	}
	for i, character := range s.Characters(nil) {
		where := fmt.Sprintf("characters: seat %d", i)
		if i == len(s.Dealt) {
			where = "hidden"
		}
		if !slices.Contains(ruleset.ForPreset(s.Preset).IDs(), character) {
			return fmt.Errorf("%s: %.40q is not a character", where, character)
		}
		if first := slices.Index(s.Dealt, character); first >= 0 && first < i {
			return fmt.Errorf("%s: seat %d is the %s already", where, first, character)
		}
	}
	return nil
}

func checkIsland(island []protocol.Card, seats int) error {
	if len(island) != seats+1 {
		return fmt.Errorf("%d seats turn up %d cards, not %d", seats, seats+1, len(island))
	}
	for _, card := range island {
		if !slices.Contains([]protocol.Card{protocol.CardWater, protocol.CardFood, protocol.CardBoat, protocol.CardStorm}, card) {
			return fmt.Errorf("%.40q is not a card: use water, food, boat or storm", card)
		}
	}
	return nil
}

// Seating keeps the scenario's order.
func (s *scenario) Seating(seats int) []int {
	places := make([]int, seats)
	for i := range places {
		places[i] = i
	}
	return places
}

// Characters puts the face-down one after the seats'.
func (s *scenario) Characters([]protocol.Character) []protocol.Character {
	return append(slices.Clip(s.Dealt), s.Hidden)
}

// Deck stacks the islands of the rounds that the nth deck serves, and fills up with cards that are never played.
func (s *scenario) Deck(_ protocol.Deck, nth int) []protocol.Card {
	deck := slices.Repeat([]protocol.Card{protocol.CardWater}, domain.DeckSize)
	size := len(s.Dealt) + 1
	perDeck := domain.DeckSize / size
	for i := 0; i < perDeck && nth*perDeck+i < len(s.rounds); i++ {
		copy(deck[i*size:(i+1)*size], s.rounds[nth*perDeck+i].Island)
	}
	return deck
}
