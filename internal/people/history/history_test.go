package history

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/people/account"
	"hellapagos/internal/people/rating"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/projection"
	_ "hellapagos/internal/pipeline/projection/driver"
	"hellapagos/internal/pipeline/results"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/bustest"
)

// quickMatch is a game that the first of the players wins.
func quickMatch(players ...string) protocol.Result {
	result := protocol.Result{Game: ids.New(), Ending: protocol.Sailed, Rounds: 3, Origin: &protocol.Origin{Kind: protocol.OriginQuickMatch}}
	for _, id := range players {
		result.Seats = append(result.Seats, protocol.SeatResult{Player: id, Status: protocol.Left, Moves: 3})
	}
	result.Seats[0].Status = protocol.Boarded
	return result
}

type fixture struct {
	*testing.T
	conn   *bus.Conn
	people *account.Directory
	folder string
}

func newFixture(t *testing.T) fixture {
	conn := bustest.New(t)
	people, err := account.NewDirectory(conn)
	require.NoError(t, err)
	t.Cleanup(people.Close)
	return fixture{t, conn, people, t.TempDir()}
}

func (f fixture) store(result protocol.Result) {
	data, _ := json.Marshal(result)
	require.NoError(f, results.NewIndex(f.conn).Store(f.Context(), decider.Key{Kind: decider.Game, ID: result.Game}, results.Stored{Result: data}))
}

func (f fixture) start() (ctx context.Context, stop func()) {
	ctx, cancel := context.WithTimeout(f.Context(), time.Minute)
	cache, err := projection.Open(ctx, f.folder, Schema)
	require.NoError(f, err)
	var running sync.WaitGroup
	running.Go(func() { _ = Run(ctx, f.conn, f.people, cache) })
	return ctx, func() { cancel(); running.Wait(); cache.Close() }
}

// read gives the leaderboard in pages of 7, and each player's page.
func (f fixture) read() (board []protocol.RatedPlayer, pages []protocol.PlayerPage) {
	ctx, stop := f.start()
	defer stop()
	for more := true; more; {
		page, err := leaderboardQuery.Ask(ctx, f.conn, window{After: len(board), Limit: 7})
		require.NoError(f, err)
		board, more = append(board, page.Players...), page.Next != ""
	}
	for _, line := range board {
		page, err := PageOf(ctx, f.conn, line.ID)
		require.NoError(f, err)
		pages = append(pages, page)
	}
	return board, pages
}

func TestAKeptCacheAndANewOneAgreeWithAPlainFold(t *testing.T) {
	t.Parallel()
	f, random, skills := newFixture(t), rand.New(rand.NewPCG(5, 5)), map[string]rating.Skill{}
	play := func(players ...string) {
		f.store(quickMatch(players...))
		before, won := make([]rating.Skill, len(players)), make([]bool, len(players))
		for i, id := range players {
			before[i], won[i] = cmp.Or(skills[id], rating.Newcomer()), i == 0
		}
		for i, after := range rating.Rate(before, won) {
			skills[players[i]] = after
		}
	}
	play("tied-winner", "tied-c", "tied-a", "tied-b")
	for range 2 {
		f.read()
		for range 60 {
			var players []string
			for _, number := range random.Perm(20)[:3+random.IntN(8)] {
				players = append(players, fmt.Sprint("player-", number))
			}
			play(players...)
		}
	}
	board, pages := f.read()
	order := slices.SortedFunc(maps.Keys(skills), func(a, b string) int {
		return cmp.Or(cmp.Compare(skills[b].Rating(), skills[a].Rating()), cmp.Compare(a, b))
	})
	require.Len(t, board, len(order))
	for i, line := range board {
		assert.Equal(t, []any{i + 1, order[i], skills[order[i]]}, []any{line.Rank, line.ID, rating.Skill{Mu: line.Mu, Sigma: line.Sigma}})
		assert.Equal(t, line, pages[i].RatedPlayer)
		assert.Len(t, pages[i].Recent, min(line.Games, recentGames))
	}

	f.folder = t.TempDir()
	newBoard, newPages := f.read()
	assert.Equal(t, board, newBoard)
	assert.Equal(t, pages, newPages)
}

func TestStatsCountBotsApartAndThinALongChart(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for range 250 {
		f.store(quickMatch("a", "b", "c"))
	}
	withBot, aborted, unplayed := quickMatch("b", "a", "bot"), quickMatch("a", "b", "c"), quickMatch("a", "b", "c")
	withBot.Seats[1].Character, withBot.Seats[2].Bot = "fisher", true
	aborted.Ending = protocol.Aborted
	unplayed.Origin, unplayed.Seats[0].Moves = nil, 0
	for _, result := range []protocol.Result{withBot, aborted, unplayed} {
		f.store(result)
	}
	ctx, stop := f.start()
	defer stop()
	stats, err := statsQuery.Ask(ctx, f.conn, "a")
	require.NoError(t, err)
	assert.Equal(t, []protocol.Tally{{Games: 251, Wins: 250}, {Games: 250, Wins: 250}, {Games: 1}}, []protocol.Tally{stats.Tally, stats.WithPeople, stats.WithBots})
	assert.Equal(t, map[protocol.Character]protocol.Tally{"fisher": {Games: 1}}, stats.ByCharacter)
	page, err := PageOf(ctx, f.conn, "a")
	require.NoError(t, err)
	require.Len(t, stats.Ratings, maxRatingPoints)
	first := rating.Rate(slices.Repeat([]rating.Skill{rating.Newcomer()}, 3), []bool{true, false, false})[0]
	assert.Equal(t, []float64{first.Rating(), page.Rating}, []float64{stats.Ratings[0].Rating, stats.Ratings[maxRatingPoints-1].Rating})
}

func TestACacheOfAnotherHistoryIsEmptied(t *testing.T) {
	t.Parallel()
	longer, shorter := newFixture(t), newFixture(t)
	shorter.folder = longer.folder
	longer.store(quickMatch("a", "b", "c"))
	longer.store(quickMatch("a", "b", "d"))
	shorter.store(quickMatch("x", "y", "z"))
	for range 2 {
		board, _ := longer.read()
		assert.Len(t, board, 4)
		board, _ = shorter.read()
		assert.Len(t, board, 3)
	}
}

func TestAResultThatCannotBeReadIsLeftOut(t *testing.T) {
	t.Parallel()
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

func TestNamesLeaveTheFileHoweverTheirRowsHaveMoved(t *testing.T) {
	t.Parallel()
	folder, random := t.TempDir(), rand.New(rand.NewPCG(7, 7))
	cache, err := projection.Open(t.Context(), folder, Schema)
	require.NoError(t, err)
	defer cache.Close()
	h, seq := &History{cache: cache}, uint64(0)
	var named, erased []listing
	for i := range 5000 {
		id, name := strconv.Itoa(i), "stays here"
		if i%4 != 0 {
			name = "zubaida " + strings.Repeat("x", random.IntN(20))
			erased = append(erased, listing{id: id, hadName: true})
		}
		named = append(named, listing{id: id, name: name})
	}
	for round := range 3 {
		entries := make([]results.Entry, 5000)
		for i := range entries {
			seq++
			first := random.IntN(len(named) - 2)
			entries[i] = results.Entry{Seq: seq, Game: new(quickMatch(named[first].id, named[first+1].id, named[first+2].id))}
		}
		require.NoError(t, cache.Write(t.Context(), func(tx *projection.Tx) error {
			return (&batch{players: map[string]*player{}}).record(tx, entries)
		}))
		if round == 0 {
			require.NoError(t, h.storeListings(t.Context(), named, 0))
		}
	}
	require.NoError(t, h.storeListings(t.Context(), erased, 0))

	file, err := os.ReadFile(filepath.Join(folder, "history.db"))
	require.NoError(t, err)
	assert.NotZero(t, bytes.Count(file, []byte("stays here")))
	assert.Zero(t, bytes.Count(file, []byte("zubaida")))
}
