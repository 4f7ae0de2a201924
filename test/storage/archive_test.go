//go:build system && unix

package storage_test

import (
	"errors"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app/operator"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/results"
	"hellapagos/internal/testkit/apptest"
)

// The games share a partition and fill more than one of its files, so that NATS removes files between the kills.
func TestKillsDuringArchivingLoseAndDoubleNothing(t *testing.T) {
	t.Parallel()
	const games = 320
	models, logs := playModels(t, 1)
	require.NoError(t, models.Stop())
	server := apptest.StartProcess(t, "--archive-after=0s")
	server.Kill()
	onFolder(t, server.Data, games, func(conn *bus.Conn, _ *results.Index, _ int) error {
		game := ids.New()
		for conn.PartitionOf(game) != 0 {
			game = ids.New()
		}
		return storeCopy(t, conn, logs[0], game)
	})
	files := func() int {
		found, _ := filepath.Glob(filepath.Join(server.Data, "archive", "00", "*.hlog"))
		return len(found)
	}
	for files() < games {
		wanted := min(files()+1+rand.IntN(games/3), games)
		server.Restart()
		apptest.Until(t, "more games are archived", func() bool { return files() >= wanted })
		server.Kill()
	}
	server.Restart()
	process, err := folder(server.Data).Open(t.Context())
	require.NoError(t, err)
	defer func() { require.NoError(t, process.Stop()) }()
	apptest.Until(t, "the stream holds no game", func() bool {
		_, err := process.Bus.Partition(0).Events.Last(t.Context(), "evt.0.game.*")
		return errors.Is(err, bus.ErrNotFound)
	})

	var said strings.Builder
	require.NoError(t, (&operator.Check{Installation: folder(server.Data)}).Run(t.Context(), operator.Console{Stdout: &said}), said.String())
	catalog, err := process.Bus.Partition(0).Catalog(t.Context(), decider.Game)
	require.NoError(t, err)
	stored, err := process.Bus.Results().Extent(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []int{games, games, games}, []int{files(), len(catalog), int(stored.Messages)})
	for _, archived := range catalog {
		log, err := process.Bus.Log(t.Context(), archived.Key)
		require.NoError(t, err)
		require.Len(t, log, len(logs[0]))
	}
}
