package quickmatch

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain/deal"
	"hellapagos/internal/protocol"
)

func second(n int) time.Time { return time.Unix(1_000_000+int64(n), 0) }

// ask has each player ask at a time, and gives the last one's status less its commitment.
func ask(t *testing.T, q *queue, at int, players ...string) (status Status) {
	t.Helper()
	for _, player := range players {
		var err error
		status, err = q.enter(player, Contribution{}, second(at))
		require.NoError(t, err)
	}
	status.Commitment = ""
	return status
}

func tables(matches []*match) (players [][]string) {
	for _, m := range matches {
		var company []string
		for _, s := range m.company {
			company = append(company, s.player)
		}
		players = append(players, company)
	}
	return players
}

func TestSixAreSeatedAtOnceAndTheRestAfterTheWait(t *testing.T) {
	q := newQueue()
	assert.Equal(t, Status{Waiting: 8, StartsIn: 12}, ask(t, q, 0, "a", "b", "c", "d", "e", "f", "g", "h", "h"))
	assert.Equal(t, [][]string{{"a", "b", "c", "d", "e", "f"}}, tables(q.due(second(1))))
	assert.Equal(t, Status{Waiting: 2, StartsIn: 3}, ask(t, q, 9, "g", "h"))
	assert.Empty(t, q.due(second(11)))
	assert.Equal(t, [][]string{{"g", "h"}}, tables(q.due(second(12))))
}

func TestEntropyCountsOnlyAsAnAnswerToTheTablesCommitment(t *testing.T) {
	q := newQueue()
	ask(t, q, 0, "a", "b", "c", "d", "e")
	shown, err := q.enter("f", Contribution{Entropy: "too early"}, second(5))
	require.NoError(t, err)
	assert.Empty(t, q.due(second(5)), "a full table waits a moment for its last player's entropy")
	for player, commitment := range map[string]string{"a": "another", "f": shown.Commitment} {
		_, err = q.enter(player, Contribution{commitment, "coconut"}, second(5))
		require.NoError(t, err)
	}
	table := createOrder(q.due(second(5))[0]).Table
	seed, err := deal.ParseSeed(table.Seed)
	require.NoError(t, err)
	assert.Equal(t, shown.Commitment, deal.Commitment(seed))
	assert.Equal(t, protocol.Sitter{Player: "a"}, table.Seated[0])
	assert.Equal(t, protocol.Sitter{Player: "f", Entropy: "coconut"}, table.Seated[5])
}

func TestThoseWhoLeaveOrFallSilentAreNotSeated(t *testing.T) {
	q := newQueue()
	ask(t, q, 0, "silent", "leaver", "stayer")
	ask(t, q, 9, "leaver", "stayer")
	q.leave("leaver")
	assert.Equal(t, [][]string{{"stayer"}}, tables(q.due(second(12))))
}

func TestATableIsToldOnlyOnceItIsMadeAndThenForgotten(t *testing.T) {
	q := newQueue()
	ask(t, q, 0, "a", "b", "c", "d", "e", "f")
	made := q.due(second(1))[0]
	assert.Equal(t, Status{Waiting: 6}, ask(t, q, 1, "a"))
	made.madeAt = second(2)
	assert.Empty(t, q.due(second(20)))
	assert.Equal(t, Status{Game: made.game}, ask(t, q, 20, "a"))
	assert.Empty(t, q.due(second(33)))
	assert.Empty(t, q.seekers)
}

func TestPlayersOfATableThatFailedQueueAgain(t *testing.T) {
	q := newQueue()
	ask(t, q, 0, "a", "b", "c", "d", "e", "f")
	q.abandon(q.due(second(1))[0])
	assert.Equal(t, Status{Waiting: 1, StartsIn: 12}, ask(t, q, 60, "a"))
}

func TestTheQueueIsBounded(t *testing.T) {
	q := newQueue()
	for i := range maxSeekers {
		ask(t, q, 0, strconv.Itoa(i))
	}
	_, err := q.enter("late", Contribution{}, second(0))
	assert.Equal(t, protocol.Unavailable, protocol.CodeOf(err))
	assert.Equal(t, maxSeekers, ask(t, q, 1, "0").Waiting)
}
