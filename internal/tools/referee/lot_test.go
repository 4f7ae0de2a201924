package referee_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"hellapagos/internal/tools/referee"
)

func TestAWrongLotIsRefusedWithItsCause(t *testing.T) {
	const contest = `"preset": "contest",`
	seed := contest + `"seed": "` + strings.Repeat("0", 64) + `",`
	for _, c := range []struct{ head, lot, cause string }{
		{contest, `null`, `round 1, lot: missing`},
		{contest, `[0, 1]`, `each of the living seats [0 1 2] once`},
		{contest, `[0, 1, 1]`, `each of the living seats`},
		{contest, `[0, 1, 2, -7]`, `each of the living seats`},
		{``, `[0, 1, 2]`, `the preset rulebook draws no lots`},
		{seed, `[0, 1, 2]`, `round 1, lot: the seed gives`},
		{contest + `"rules_version": 1,`, `null`, `the preset contest has the versions [2 3], not 1`},
		{contest + `"seed": "abc",`, `null`, `a seed is 64 hex digits`},
		{seed + `"entropy": ["a"],`, `null`, `1 entries for 3 players`},
	} {
		_, err := referee.Play(fmt.Appendf(nil, `{%s "characters": ["sailor", "medic", "elder"], "hidden": "scout", "rounds": [
			{"island": ["water", "water", "food", "food"], "lot": %s, "choices": ["food", "food", "food"], "ballots": ["no", "no", "no"]}]}`, c.head, c.lot))
		assert.ErrorContains(t, err, c.cause)
	}
}
