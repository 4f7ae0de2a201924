package filestore_test

import (
	"bytes"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/embedded"
	"hellapagos/internal/pipeline/filestore"
	"hellapagos/internal/pipeline/vault"
)

// write runs a server on the folder for as long as work takes.
func write(t *testing.T, data string, work func(*bus.Conn)) {
	// A compaction drops the notes of deletions, and would come in the middle of a slow run.
	server, err := embedded.Start(data, embedded.Options{CompactInterval: time.Hour}, slog.New(slog.DiscardHandler))
	require.NoError(t, err)
	defer server.Close()
	conn, err := bus.Connect(bus.Options{InProcess: server, OnStored: server.Stored})
	require.NoError(t, err)
	defer conn.Close()
	require.NoError(t, conn.Install(t.Context(), 1, events.Format))
	work(conn)
}

func storeBlock(data string, number int) string {
	return filepath.Join(data, "jetstream", "$G", "streams", "STORE", "msgs", fmt.Sprint(number, ".blk"))
}

// inspectWith gives the damage that is found while a file has another content, or is missing for nil.
func inspectWith(t *testing.T, data, path string, content []byte) []filestore.Damage {
	original, err := os.ReadFile(path)
	require.NoError(t, err)
	defer func() { require.NoError(t, os.WriteFile(path, original, 0o600)) }()
	require.NoError(t, os.Remove(path))
	if content != nil {
		require.NoError(t, os.WriteFile(path, content, 0o600))
	}
	found, err := filestore.Inspect(data)
	require.NoError(t, err)
	return found
}

func TestEveryFlippedByteAndEveryCutIsFoundButATornWriteIsNot(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	write(t, data, func(conn *bus.Conn) {
		people := vault.NewBucket(conn, "p")
		require.NoError(t, people.Put(t.Context(), "a", []byte("Ana"), 0))
		require.NoError(t, people.Put(t.Context(), "b", []byte("Bo"), time.Hour))
		require.NoError(t, people.Delete(t.Context(), "a"))
	})
	path := storeBlock(data, 1)
	sound, err := os.ReadFile(path)
	require.NoError(t, err)
	for at := range sound {
		flipped := bytes.Clone(sound)
		flipped[at] ^= 1 << (at % 8)
		assert.Len(t, inspectWith(t, data, path, flipped), 1, "flipped at %d", at)
		assert.Len(t, inspectWith(t, data, path, sound[:at]), 1, "cut at %d", at)
	}
	for _, torn := range [][]byte{sound[:3], sound[:25], sound[:60], make([]byte, 4096), slices.Concat(sound[:40], make([]byte, 500))} {
		assert.Empty(t, inspectWith(t, data, path, slices.Concat(sound, torn)))
	}

	require.NoError(t, os.WriteFile(path, slices.Concat(sound, sound[:60]), 0o600))
	write(t, data, func(conn *bus.Conn) {
		value, _, err := vault.NewBucket(conn, "p").Get(t.Context(), "b")
		require.NoError(t, err)
		assert.Equal(t, "Bo", string(value))
	})
}

func TestAnOlderFileThatIsMissingIsToldFromOneThatNATSRemoved(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	fill := func(conn *bus.Conn) {
		for key := range 12 {
			require.NoError(t, vault.NewBucket(conn, "p").Put(t.Context(), fmt.Sprint("k", key), make([]byte, 900_000), 0))
		}
	}
	write(t, data, fill)
	assert.Contains(t, fmt.Sprint(inspectWith(t, data, storeBlock(data, 2), nil)), "2.blk is missing")
	assert.Contains(t, fmt.Sprint(inspectWith(t, data, storeBlock(data, 2), []byte{})), "2.blk is cut")

	write(t, data, fill)
	require.NoFileExists(t, storeBlock(data, 2))
	found, err := filestore.Inspect(data)
	require.NoError(t, err)
	assert.Empty(t, found)
}

// crashBeforeListing leaves the folder as kill -9 does, if work is done in the second after a listing.
func crashBeforeListing(t *testing.T, data string, work func(*bus.Conn)) {
	marker := filestore.NewMarker(data, false)
	require.NoError(t, marker.List(true))
	marker.Close()
	path := filepath.Join(data, "marks", "STORE")
	marks, err := os.ReadFile(path)
	require.NoError(t, err)
	write(t, data, work)
	require.NoError(t, os.WriteFile(path, marks, 0o600))
}

func TestAFileThatNATSRemovedJustBeforeACrashIsNoDamage(t *testing.T) {
	t.Parallel()
	const keys = 12
	for name, test := range map[string]struct {
		ttl    time.Duration
		remove func(bucket vault.Bucket, key string) error
	}{
		"replaced": {0, func(b vault.Bucket, key string) error { return b.Put(t.Context(), key, nil, 0) }},
		"deleted":  {0, func(b vault.Bucket, key string) error { return b.Delete(t.Context(), key) }},
		"shredded": {0, func(b vault.Bucket, key string) error { return b.Shred(t.Context(), key) }},
		"expired":  {4 * time.Second, func(vault.Bucket, string) error { return nil }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			data := t.TempDir()
			write(t, data, func(conn *bus.Conn) {
				for key := range keys {
					require.NoError(t, vault.NewBucket(conn, "p").Put(t.Context(), fmt.Sprint("k", key), make([]byte, 900_000), test.ttl))
				}
			})
			if test.ttl == 0 {
				crashBeforeListing(t, data, func(*bus.Conn) {})
				assert.Contains(t, fmt.Sprint(inspectWith(t, data, storeBlock(data, 2), nil)), "2.blk is missing", "its records are needed")
			}
			crashBeforeListing(t, data, func(conn *bus.Conn) {
				for key := range keys {
					require.NoError(t, test.remove(vault.NewBucket(conn, "p"), fmt.Sprint("k", key)))
				}
				require.Eventually(t, func() bool {
					_, err := os.Stat(storeBlock(data, 2))
					return err != nil
				}, time.Minute, 10*time.Millisecond)
			})
			found, err := filestore.Inspect(data)
			require.NoError(t, err)
			assert.Empty(t, found)
		})
	}
}

func TestAStartPassesOverOnlyUntouchedFullFilesOfResults(t *testing.T) {
	t.Parallel()
	data := t.TempDir()
	write(t, data, func(conn *bus.Conn) {
		for range 10 {
			_, err := conn.Results().Append(t.Context(), "result.0.game", make([]byte, 900_000))
			require.NoError(t, err)
		}
	})
	count := func(inspect func(string) ([]filestore.Damage, error)) int {
		found, err := inspect(data)
		require.NoError(t, err)
		return len(found)
	}
	assert.Zero(t, count(filestore.InspectForStart))
	path := filepath.Join(data, "jetstream", "$G", "streams", "RESULTS", "msgs", "1.blk")
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	content[1000] ^= 1
	require.NoError(t, os.WriteFile(path, content, 0o600))
	require.NoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(time.Second)))
	assert.Equal(t, 1, count(filestore.InspectForStart))

	require.NoError(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
	assert.Zero(t, count(filestore.InspectForStart))
	assert.Equal(t, 1, count(filestore.Inspect))
	require.NoError(t, os.Remove(path))
	assert.Equal(t, 1, count(filestore.InspectForStart))
}
