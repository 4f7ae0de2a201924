package rating

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/people/account"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/lease"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/bustest"
)

// quickMatch is a game that the first of the players wins.
func quickMatch(players ...string) protocol.Result {
	result := protocol.Result{Game: ids.New(), Ending: protocol.Sailed, Origin: &protocol.Origin{Kind: protocol.OriginQuickMatch}}
	for _, id := range players {
		result.Seats = append(result.Seats, protocol.SeatResult{Player: id, Status: protocol.Left})
	}
	result.Seats[0].Status = protocol.Boarded
	return result
}

func TestWhichGamesAreRated(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*protocol.Result)
		rated  bool
	}{
		"a quick match":   {func(*protocol.Result) {}, true},
		"a tournament's":  {func(r *protocol.Result) { r.Origin.Kind = protocol.OriginTournament }, true},
		"a private table": {func(r *protocol.Result) { r.Origin = nil }, false},
		"a rematch":       {func(r *protocol.Result) { r.Origin.Kind = protocol.OriginRematch }, false},
		"with a bot":      {func(r *protocol.Result) { r.Seats[2].Bot = true }, false},
		"aborted":         {func(r *protocol.Result) { r.Ending = protocol.Aborted }, false},
	} {
		result, folded := quickMatch("a", "b", "c"), newCareers()
		test.change(&result)
		folded.add(1, result)
		assert.Equal(t, test.rated, len(folded.Players) == 3, name)
	}
}

type fixture struct {
	*testing.T
	conn   *bus.Conn
	people *account.Directory
}

func newFixture(t *testing.T) fixture {
	conn := bustest.New(t)
	people, err := account.NewDirectory(conn, slog.Default())
	require.NoError(t, err)
	t.Cleanup(people.Close)
	return fixture{t, conn, people}
}

func (f fixture) store(result protocol.Result) {
	data, _ := json.Marshal(result)
	require.NoError(f, f.conn.StoreResult(f.Context(), decider.Key{Kind: decider.Game, ID: result.Game}, bus.StoredResult{Result: data}))
}

// read folds the stream as a new owner does, and gives the leaderboard in pages of 7, and each player's page.
func (f fixture) read() (board []protocol.RatedPlayer, pages []protocol.PlayerPage) {
	ctx, cancel := context.WithTimeout(f.Context(), time.Minute)
	done := make(chan error)
	go func() { done <- New(f.conn, f.people, slog.Default()).Run(ctx) }()
	defer func() { cancel(); require.NoError(f, <-done) }()
	for more := true; more; {
		page, err := leaderboardQuery.AskOwner(ctx, f.conn, lease.SingletonPartition, window{After: len(board), Limit: 7})
		require.NoError(f, err)
		board, more = append(board, page.Players...), page.Next != ""
	}
	for _, line := range board {
		page, err := playerQuery.AskOwner(ctx, f.conn, lease.SingletonPartition, line.ID)
		require.NoError(f, err)
		pages = append(pages, page)
	}
	return board, pages
}

func (f fixture) storeMany(count int) {
	random := rand.New(rand.NewPCG(5, uint64(count)))
	for range count {
		var players []string
		for _, number := range random.Perm(20)[:3+random.IntN(8)] {
			players = append(players, fmt.Sprint("player-", number))
		}
		f.store(quickMatch(players...))
	}
}

func TestASnapshotGivesWhatAFreshFoldDoes(t *testing.T) {
	f := newFixture(t)
	f.storeMany(minUnsavedResults + 10)
	f.read()
	saved, err := New(f.conn, f.people, slog.Default()).load(t.Context())
	require.NoError(t, err)
	require.Equal(t, minUnsavedResults, saved.Rated, "the next start begins at the snapshot")

	f.storeMany(30)
	board, pages := f.read()
	require.Len(t, board, 20)
	for i, line := range board {
		assert.Equal(t, i+1, line.Rank)
		assert.Equal(t, line, pages[i].RatedPlayer)
		assert.Len(t, pages[i].Recent, recentGames)
		assert.LessOrEqual(t, line.Rating, board[max(i-1, 0)].Rating)
	}

	require.NoError(t, f.conn.DropSnapshots(t.Context()))
	freshBoard, freshPages := f.read()
	assert.Equal(t, board, freshBoard)
	assert.Equal(t, pages, freshPages)
}

func TestASnapshotOfAnotherHistoryIsIgnored(t *testing.T) {
	f := newFixture(t)
	f.store(quickMatch("a", "b", "c"))
	want, _ := f.read()
	for _, seq := range []uint64{1, 99} {
		stale := New(f.conn, f.people, slog.Default())
		stale.careers = newCareers()
		stale.careers.add(seq, quickMatch("x", "y", "z"))
		stale.save(t.Context())
		got, _ := f.read()
		assert.Equal(t, want, got)
	}
	require.NoError(t, f.conn.SaveSnapshot(t.Context(), snapshotName, []byte("not a snapshot")))
	got, _ := f.read()
	assert.Equal(t, want, got)
}

func TestAResultThatCannotBeReadIsLeftOut(t *testing.T) {
	f := newFixture(t)
	f.store(quickMatch("a", "b", "c"))
	for i, damaged := range []string{"not JSON", "{}", `{"result": {"seats": 7}}`} {
		_, err := f.conn.Results().Append(t.Context(), "result.game.damaged"+strconv.Itoa(i), []byte(damaged))
		require.NoError(t, err)
	}
	f.store(quickMatch("a", "d", "e"))
	board, _ := f.read()
	assert.Len(t, board, 5)
}
