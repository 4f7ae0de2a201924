package results_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/results"
	"hellapagos/internal/testkit/bustest"
)

func stored(t *testing.T, conn *bus.Conn) (games []string) {
	require.NoError(t, results.Scan(t.Context(), conn, func(key decider.Key, _ results.Stored, unreadable error) error {
		games = append(games, key.ID)
		return unreadable
	}))
	return games
}

func TestEachResultIsStoredOnceByRivalsAndAfterRestarts(t *testing.T) {
	t.Parallel()
	conn := bustest.New(t)
	var games []string
	for i := 0; len(games) < 300; i++ {
		if game := fmt.Sprint("g", i); conn.PartitionOf(game) == 0 {
			games = append(games, game)
		}
	}
	store := func(index *results.Index, i int, lastSeq uint64) error {
		// Every tenth game began long before the others that end around it.
		firstSeq := uint64(i*10 + 1)
		if i%10 == 0 {
			firstSeq = uint64(i + 1)
		}
		return index.Store(t.Context(), decider.GameKey(games[i]), results.Stored{FirstSeq: firstSeq, LastSeq: lastSeq, Result: []byte("{}")})
	}
	var rivals errgroup.Group
	for range 2 {
		rivals.Go(func() (err error) {
			index := results.NewIndex(conn)
			for i := 0; i < len(games) && err == nil; i++ {
				err = store(index, i, uint64(i*10+5))
			}
			return err
		})
	}
	require.NoError(t, rivals.Wait())
	for _, i := range []int{299, 298, 290, 151, 1, 0} {
		// A ruling has extended its log.
		require.NoError(t, store(results.NewIndex(conn), i, 10_000))
	}
	assert.Equal(t, games, stored(t, conn))
}

func TestAMigrationKeepsTheOrderAndLeavesNoSubjectOfOneResult(t *testing.T) {
	t.Parallel()
	conn := bustest.New(t)
	var games []string
	for i := range 100 {
		games = append(games, fmt.Sprint("g", i))
		_, err := conn.Results().Append(t.Context(), "result.game."+games[i], fmt.Appendf(nil, `{"first_seq":%d,"last_seq":%d,"result":{}}`, i+1, i+9))
		require.NoError(t, err)
	}
	assert.Equal(t, games, stored(t, conn), "the operator's commands read them before a migration too")
	// An earlier attempt was cut short.
	require.NoError(t, results.NewIndex(conn).Store(t.Context(), decider.GameKey("g0"), results.Stored{FirstSeq: 1, LastSeq: 9, Result: []byte("{}")}))

	var processes errgroup.Group
	for range 2 {
		processes.Go(func() error { return results.Migrate(t.Context(), conn) })
	}
	require.NoError(t, processes.Wait())
	require.NoError(t, results.Migrate(t.Context(), conn))
	assert.Equal(t, games, stored(t, conn))
	_, err := conn.Results().Last(t.Context(), "result.game.*")
	assert.ErrorIs(t, err, bus.ErrNotFound)
}
