package projection_test

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/projection"
	_ "hellapagos/internal/pipeline/projection/driver"
	"hellapagos/internal/testkit/bustest"
)

var notes = projection.Schema{Name: "notes", Tables: `CREATE TABLE notes (text TEXT)`}

func open(t *testing.T, folder string, schema projection.Schema) *projection.Cache {
	cache, err := projection.Open(t.Context(), folder, schema)
	require.NoError(t, err)
	t.Cleanup(cache.Close)
	return cache
}

func note(ctx context.Context, cache *projection.Cache, seq uint64, then error) error {
	return cache.Write(ctx, func(tx *projection.Tx) error {
		return errors.Join(tx.Exec(`INSERT INTO notes VALUES ('secret')`), tx.SetCheckpoint("log", projection.Checkpoint{Seq: seq}), then)
	})
}

// held gives the count of notes, and the checkpoint.
func held(t *testing.T, cache *projection.Cache) (counts [2]uint64) {
	require.NoError(t, cache.Reader.QueryRowContext(t.Context(), `SELECT count(*) FROM notes`).Scan(&counts[0]))
	reached, err := cache.Checkpoint(t.Context(), "log")
	require.NoError(t, err)
	counts[1] = reached.Seq
	return counts
}

func TestRowsAndTheirCheckpointAreKeptOrLostTogether(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "odd ?#% name")
	cache := open(t, folder, notes)
	require.NoError(t, note(t.Context(), cache, 7, nil))
	require.Error(t, note(t.Context(), cache, 8, errors.New("cut short")))
	_, err := cache.Reader.ExecContext(t.Context(), `DELETE FROM notes`)
	require.Error(t, err, "a read never writes")
	cache.Close()

	cache = open(t, folder, notes)
	assert.Equal(t, [2]uint64{1, 7}, held(t, cache))
	require.NoError(t, note(t.Context(), cache, 8, nil))
	require.NoError(t, cache.Wipe(t.Context()))
	assert.Zero(t, held(t, cache))
	for _, name := range []string{"notes.db", "notes.db-wal"} {
		data, err := os.ReadFile(filepath.Join(folder, name))
		require.NoError(t, err)
		assert.NotContains(t, string(data), "secret", name)
	}
}

func TestAFileOfAnotherSchemaOrOfNoneIsReplaced(t *testing.T) {
	folder, newer := t.TempDir(), notes
	newer.Version++
	cache := open(t, folder, notes)
	require.NoError(t, note(t.Context(), cache, 7, nil))
	cache.Close()
	cache = open(t, folder, newer)
	assert.Zero(t, held(t, cache))
	cache.Close()

	require.NoError(t, os.WriteFile(filepath.Join(folder, "notes.db"), []byte("this is no database at all"), 0o600))
	assert.Zero(t, held(t, open(t, folder, notes)))
}

func TestBatchesKeepOrderAndTheirBound(t *testing.T) {
	var sent, stored []int
	source := func(_ context.Context, add func(int) error) (err error) {
		for i := 0; i < 1000 && err == nil; i++ {
			sent, err = append(sent, i), add(i)
		}
		return err
	}
	require.NoError(t, projection.InBatches(t.Context(), 7, source, func(batch []int) error {
		assert.LessOrEqual(t, len(batch), 7)
		stored = append(stored, batch...)
		return nil
	}))
	assert.Equal(t, sent, stored)

	full := errors.New("the disk is full")
	assert.ErrorIs(t, projection.InBatches(t.Context(), 7, source, func([]int) error { return full }), full)
}

func TestACacheOutlivesAFailureButNotARebuild(t *testing.T) {
	conn := bustest.New(t)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var found []uint64
	folder := projection.Folder{Path: t.TempDir(), Bus: conn, Log: slog.New(slog.DiscardHandler)}
	require.NoError(t, folder.Run(ctx, notes, func(ctx context.Context, cache *projection.Cache) error {
		found = append(found, held(t, cache)[0])
		require.NoError(t, note(ctx, cache, 1, nil))
		switch len(found) {
		case 1:
			return errors.Join(conn.DropSnapshots(ctx), errors.New("a passing fault"))
		case 2:
			require.NoError(t, conn.DropCaches(ctx))
		default:
			cancel()
		}
		<-ctx.Done()
		return nil
	}))
	assert.Equal(t, []uint64{0, 1, 0}, found)
}
