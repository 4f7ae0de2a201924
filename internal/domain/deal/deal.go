// Package deal derives all of a game's luck from the server's seed and the players' entropy.
// docs/players/fair-deals.md specifies it. Stored games depend on every byte, so it never changes.
package deal

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"slices"
	"strconv"

	"hellapagos/internal/protocol"
)

// Commitment is what the server publishes of a seed, in hex, before anyone adds entropy.
func Commitment(seed [32]byte) string {
	sum := digest("commitment", seed)
	return hex.EncodeToString(sum[:])
}

// TableSeed is the seed of one table of a tournament. It tells nothing of another table's.
func TableSeed(tournamentSeed [32]byte, round, table int) [32]byte {
	return digest("table", tournamentSeed, strconv.Itoa(round), strconv.Itoa(table))
}

// ParseSeed reads a seed from hex.
func ParseSeed(text string) ([32]byte, error) {
	seed, err := hex.DecodeString(text)
	if err != nil || len(seed) != sha256.Size {
		return [32]byte{}, errors.New("a seed is 64 hex digits")
	}
	return [32]byte(seed), nil
}

// Deal is the key that one game's seating, characters and shuffles come from.
type Deal [32]byte

// New mixes the seed with each player's entropy, in the order of joining.
func New(seed [32]byte, entropy []string) Deal {
	return digest("deal", seed, entropy...)
}

// Seating gives, by seat, the player's place in the order of joining.
func (d Deal) Seating(seats int) []int { return d.permutation(seats, "seating") }

// Lot gives all seats in the order drawn for a round.
func (d Deal) Lot(seats, round int) []int { return d.permutation(seats, "lot "+strconv.Itoa(round)) }

func (d Deal) permutation(length int, name string) []int {
	numbers := make([]int, length)
	for i := range numbers {
		numbers[i] = i
	}
	return shuffle(numbers, &stream{key: d, name: name})
}

// Characters shuffles a ruleset's characters into the order dealt: one for each seat, then the face-down one.
func (d Deal) Characters(all []protocol.Character) []protocol.Character {
	return shuffle(slices.Clone(all), &stream{key: d, name: "characters"})
}

// Deck gives the island deck, top card first, after the game's nth shuffle. The first is 0.
func (d Deal) Deck(mix protocol.Deck, nth int) []protocol.Card {
	cards := slices.Concat(
		slices.Repeat([]protocol.Card{protocol.CardWater}, mix.Water),
		slices.Repeat([]protocol.Card{protocol.CardFood}, mix.Food),
		slices.Repeat([]protocol.Card{protocol.CardBoat}, mix.Boat),
		slices.Repeat([]protocol.Card{protocol.CardStorm}, mix.Storm),
	)
	return shuffle(cards, &stream{key: d, name: "deck " + strconv.Itoa(nth)})
}

// digest hashes a purpose, a key and some texts. Each part follows its length, so no two inputs run together.
func digest(purpose string, key [32]byte, texts ...string) [32]byte {
	message := make([]byte, 0, 128)
	for _, part := range append([]string{"hellapagos/1/" + purpose, string(key[:])}, texts...) {
		message = binary.BigEndian.AppendUint64(message, uint64(len(part)))
		message = append(message, part...)
	}
	return sha256.Sum256(message)
}
