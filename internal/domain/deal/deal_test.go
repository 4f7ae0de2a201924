package deal_test

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"hellapagos/internal/domain/deal"
	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/protocol"
)

// The values are those of docs/players/fair-deals.md, from the Python on that page.
func TestTheWorkedExample(t *testing.T) {
	var seed [32]byte
	for i := range seed {
		seed[i] = byte(i)
	}
	assert.Equal(t, "0164b2c84fe62c0c489f507ac728b58aba1e397598aa1b21425273a1d0db54f1", deal.Commitment(seed))
	table := deal.TableSeed(seed, 2, 5)
	assert.Equal(t, "c950cbd55fc0ad7369e0fe683ab26c20b33655e0ac6a3e7a5fe93e29ced681cb", hex.EncodeToString(table[:]))

	dealt := deal.New(seed, []string{"coconut", "", "موج", "42"})
	assert.Equal(t, "3fd9548087d96b0d63279986ec0d6e93a227b635e3777bc6b129d14f19764546", hex.EncodeToString(dealt[:]))
	assert.Equal(t, []int{1, 2, 0, 3}, dealt.Seating(4))
	assert.Equal(t, "[forager dowser athlete sailor drifter carpenter scout fisher diplomat elder lookout medic]", fmt.Sprint(dealt.Characters(ruleset.ByVersion(1).IDs())))
	for nth, want := range []string{"wbffwfffffbwfwfswsbwwbbwwwffsbwbwwffswfb", "ffwssfwwbffwbfffwsffwwfbfbbwwbbwffsbwwww"} {
		initials := ""
		for _, card := range dealt.Deck(protocol.Deck{Water: 14, Food: 14, Boat: 8, Storm: 4}, nth) {
			initials += string(card[0])
		}
		assert.Equal(t, want, initials)
	}
}

func TestInputsDoNotRunTogether(t *testing.T) {
	var seed [32]byte
	assert.NotEqual(t, deal.New(seed, []string{"ab", "c"}), deal.New(seed, []string{"a", "bc"}))
	assert.NotEqual(t, deal.New(seed, []string{"a"}), deal.New(seed, []string{"a", ""}))
	assert.NotEqual(t, deal.TableSeed(seed, 1, 11), deal.TableSeed(seed, 11, 1))
}

func TestACardIsAsLikelyInAnyPlace(t *testing.T) {
	const deals, places = 8000, 40
	var counts [places]float64
	for i := range deals {
		deck := deal.New([32]byte{}, []string{strconv.Itoa(i)}).Deck(protocol.Deck{Water: places - 1, Storm: 1}, 0)
		counts[slices.Index(deck, protocol.CardStorm)]++
	}
	chiSquared, expected := 0.0, float64(deals)/places
	for _, count := range counts {
		chiSquared += (count - expected) * (count - expected) / expected
	}
	assert.Less(t, chiSquared, 72.1, "the 99.9th percentile for 39 degrees of freedom")
}
