package quickmatch

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
)

func second(n int) time.Time { return time.Unix(1_000_000+int64(n), 0) }

// ask has each player, whose ID is also their name, ask at a time, and gives the last one's status.
func ask(t *testing.T, q *queue, at int, players ...string) (status Status) {
	t.Helper()
	for _, player := range players {
		var err error
		status, err = q.enter(Seeker{player, player}, second(at))
		require.NoError(t, err)
	}
	return status
}

func tables(matches []*match) (players [][]string) {
	for _, m := range matches {
		players = append(players, m.players)
	}
	return players
}

func TestSixAreSeatedAtOnceAndTheRestAfterTheWait(t *testing.T) {
	q := newQueue()
	assert.Equal(t, Status{Waiting: 8, StartsIn: 12}, ask(t, q, 0, "a", "b", "c", "d", "e", "f", "g", "h", "h"))
	assert.Equal(t, [][]string{{"a", "b", "c", "d", "e", "f"}}, tables(q.due(second(0))))
	assert.Equal(t, Status{Waiting: 2, StartsIn: 3}, ask(t, q, 9, "g", "h"))
	assert.Empty(t, q.due(second(11)))
	assert.Equal(t, [][]string{{"g", "h"}}, tables(q.due(second(12))))
}

func TestNamesakesGetDifferentTables(t *testing.T) {
	q := newQueue()
	ask(t, q, 0, "Sara", "SARA", "Omid")
	ask(t, q, 9, "Sara", "SARA", "Omid")
	assert.Equal(t, [][]string{{"Sara", "Omid"}, {"SARA"}}, tables(q.due(second(12))))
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
	made := q.due(second(0))[0]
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
	q.abandon(q.due(second(0))[0])
	assert.Equal(t, Status{Waiting: 1, StartsIn: 12}, ask(t, q, 60, "a"))
}

func TestTheQueueIsBounded(t *testing.T) {
	q := newQueue()
	for i := range maxSeekers {
		ask(t, q, 0, strconv.Itoa(i))
	}
	_, err := q.enter(Seeker{"late", "late"}, second(0))
	assert.Equal(t, protocol.Unavailable, protocol.CodeOf(err))
	assert.Equal(t, maxSeekers, ask(t, q, 1, "0").Waiting)
}
