package rules_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

// newFinal takes the best two of east, and of west.
func newFinal(t *testing.T) *event {
	p := swiss(1, 4)
	p.Qualifiers = []protocol.Qualifier{{Tournament: "east", Top: 2}, {Tournament: "west", Top: 2}}
	return newEvent(t, p, 1)
}

func (e *event) rank(qualifier string, asOf int, players ...string) {
	order := rules.NewOrder(rules.Qualify)
	order.Ranking = &rules.Ranking{Qualifier: qualifier, AsOf: asOf, Players: players}
	e.must("", order)
	e.settle()
}

func (e *event) moderate(news rules.Moderated) {
	order := rules.NewOrder(rules.Moderate)
	order.Moderated = &news
	e.must("", order)
	e.settle()
}

func (e *event) holders(qualifier string) (players []string) {
	for _, entrant := range e.Entrants {
		if entrant.Qualifier == qualifier {
			players = append(players, entrant.Player)
		}
	}
	return players
}

func (e *event) statusOf(player string) protocol.EntrantStatus { return e.status(e.NumberOf(player)) }

var rest = command{Type: protocol.DoRest}

func TestAPlacePassesDown(t *testing.T) {
	e := newFinal(t)
	e.do(command{Type: protocol.DoInvite, Players: []string{"guest"}})
	e.rank("west", 1, "a", "guest", "b", "c", "d", "e", "f", "g")
	e.rank("east", 1, "b", "x", "y", "z")
	assert.Equal(t, []string{"a", "b"}, e.holders("west"))
	assert.Equal(t, []string{"x", "y"}, e.holders("east"), "b has qualified already")
	assert.Equal(t, protocol.EntrantInvited, e.statusOf("a"))
	assert.Equal(t, protocol.Forbidden, e.try("c", join), "entry is by invitation")

	require.Empty(t, e.try("a", withdraw))
	assert.Equal(t, []string{"b", "c"}, e.holders("west"))
	assert.Equal(t, protocol.Forbidden, e.try("a", join))

	require.Empty(t, e.try("c", join))
	e.moderate(rules.Moderated{Player: "c", AsOf: 1, Banned: true})
	e.moderate(rules.Moderated{Player: "c", AsOf: 2})
	assert.Equal(t, []string{"b", "d"}, e.holders("west"))
	assert.Equal(t, protocol.EntrantWithdrawn, e.statusOf("c"), "the end of a ban takes no place back")

	e.moderate(rules.Moderated{Player: "e", AsOf: 1, Erased: true})
	e.do(command{Type: protocol.DoDisqualify, Entrant: e.NumberOf("d")})
	assert.Equal(t, []string{"b", "f"}, e.holders("west"))

	e.do(command{Type: protocol.DoInvite, Players: []string{"a"}})
	for _, player := range []string{"a", "b", "x"} {
		require.Empty(t, e.try(player, join))
	}
	e.do(command{Type: protocol.DoStart})
	assert.Len(t, e.Tables[0].Entrants, 3, "only those who joined are seated")
	require.Empty(t, e.try("f", withdraw))
	e.rank("east", 2, "z")
	assert.Zero(t, e.NumberOf("g")+e.NumberOf("z"), "nothing passes after the start")
	e.requireDurable()
}

func TestPlacesFollowAQualifiersRulings(t *testing.T) {
	e := newFinal(t)
	e.rank("east", 1, "a", "b", "c")
	e.rank("west", 1, "a", "x", "y")
	require.Empty(t, e.try("b", join))

	e.rank("east", 3, "a", "c")
	e.rank("east", 2, "a", "b", "c") // It comes late.
	assert.Equal(t, []string{"a", "c"}, e.holders("east"))
	assert.Equal(t, protocol.EntrantReplaced, e.statusOf("b"))
	assert.Equal(t, protocol.Forbidden, e.try("b", join))
	assert.Equal(t, 4, e.Census.Listed)

	e.rank("east", 4, "a", "b", "c")
	assert.Equal(t, []string{"a", "b"}, e.holders("east"), "a ruling can be undone")

	e.do(command{Type: protocol.DoSetQualifiers, Qualifiers: []protocol.Qualifier{{Tournament: "west", Top: 2}}})
	assert.Empty(t, e.holders("east"))
	assert.Equal(t, []string{"a", "x"}, e.holders("west"))
	e.requireDurable()
}

func TestWhoMayQualify(t *testing.T) {
	e := newEvent(t, swiss(1, 5), 1)
	e.join(4)
	e.do(command{Type: protocol.DoAddBots})
	e.do(command{Type: protocol.DoStart})
	e.play(func(number int) (protocol.Status, int) {
		if number == 4 {
			return protocol.Left, 0
		}
		return winners(2, 3, 5)(number)
	})
	e.do(command{Type: protocol.DoDisqualify, Entrant: 3})
	assert.Equal(t, []string{"p2", "p1"}, e.MayQualify(e.standings()))
}

func TestBadQualifiersAndStagesNameTheirCause(t *testing.T) {
	noon := time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)
	final, sooner := []stage{{Format: protocol.FormatFinal}}, new(noon.Add(-time.Hour))
	top := func(tops ...int) (list []protocol.Qualifier) {
		for _, top := range tops {
			list = append(list, protocol.Qualifier{Tournament: player(top), Top: top})
		}
		return list
	}
	for cause, p := range map[string]plan{
		"top must be from 1":            {Qualifiers: top(0)},
		"listed twice":                  {Qualifiers: top(2, 2)},
		"give 11 places":                {Qualifiers: top(5, 6), Stages: final},
		"cannot repeat":                 {Qualifiers: top(3), StartsAt: &noon, Repeat: &protocol.Repeat{Every: protocol.EveryDay}},
		"before that of the tournament": {StartsAt: &noon, Stages: []stage{{Format: protocol.FormatSwiss, StartsAt: sooner}}},
		"stage 3: its starts_at is before that of stage 1": {Stages: []stage{
			{Format: protocol.FormatSwiss, StartsAt: &noon}, {Format: protocol.FormatSwiss}, {Format: protocol.FormatFinal, StartsAt: sooner},
		}},
	} {
		_, err := rules.CompletePlan(p)
		assert.ErrorContains(t, err, cause)
	}
	completed, err := rules.CompletePlan(plan{Qualifiers: top(3, 4), Stages: final})
	require.NoError(t, err)
	assert.Equal(t, 7, completed.TableSize, "a final seats all who qualify")
}

func TestWhateverHappensNoPlaceIsOverfilledOrLeftForALesserPlayer(t *testing.T) {
	e := newFinal(t)
	rankings := map[string][]string{}
	for step := 1; step <= 400; step++ {
		someone := player(e.luck.IntN(40))
		switch e.luck.IntN(8) {
		case 0, 1, 2:
			qualifier, players := []string{"east", "west"}[e.luck.IntN(2)], []string{}
			for _, number := range e.luck.Perm(40)[:12] {
				players = append(players, player(number))
			}
			rankings[qualifier] = players
			e.rank(qualifier, step, players...)
		case 3, 4:
			e.try(someone, join)
		case 5:
			e.try(someone, withdraw)
		case 6:
			e.moderate(rules.Moderated{Player: someone, AsOf: step, Banned: e.luck.IntN(2) == 0})
		case 7:
			e.try(owner, command{Type: protocol.DoReinstate, Entrant: e.NumberOf(someone)})
		}
		for qualifier, players := range rankings {
			held := 0
			for _, player := range players {
				entrant := e.Entrant(e.NumberOf(player))
				if e.QualifierOf(player) == qualifier {
					held++
					require.Empty(t, entrant.Out)
				} else if held < 2 && !e.Moderation[player].Banned {
					require.True(t, entrant != nil && entrant.Out != protocol.EntrantReplaced, "step %d: %s was passed over", step, player)
				}
			}
			require.LessOrEqual(t, held, 2)
			require.Len(t, e.holders(qualifier), held)
		}
	}
	e.requireDurable()
}
