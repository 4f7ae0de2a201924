//go:build system && unix

package storage_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app"
	"hellapagos/internal/app/operator"
	"hellapagos/internal/ops/storage"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/place"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/testkit/apptest"
)

var quiet = operator.Console{Stdout: io.Discard, Stderr: io.Discard}

// flipInStore changes one byte of a file of STORE in place, so that a server that has it open sees that.
func flipInStore(t *testing.T, dir string, at func(content []byte) int) {
	path := filepath.Join(dir, "jetstream", "$G", "streams", "STORE", "msgs", "1.blk")
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	require.NoError(t, err)
	defer file.Close()
	_, err = file.WriteAt([]byte{content[at(content)] ^ 0x40}, int64(at(content)))
	require.NoError(t, err)
}

func middle(content []byte) int { return len(content) / 2 }

func TestABackupOfADamagedFolderFails(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	for number := range 20 {
		server.SignUp(fmt.Sprint("Player ", number))
	}
	flipInStore(t, server.Flags.Data, middle)
	backup := operator.Backup{File: filepath.Join(t.TempDir(), "backup.zip"), Installation: folder(server.Flags.Data)}
	assert.ErrorContains(t, backup.Run(t.Context(), quiet), "stream STORE")
	assert.NoFileExists(t, backup.File)
}

func TestABackupOfADamagedNATSFailsEachTime(t *testing.T) {
	t.Parallel()
	for part, offset := range map[string]int{"value": 60, "subject": 0, "length": -19} {
		store := t.TempDir()
		nats, conn := startNATSIn(t, store, "")
		for key := range 20 {
			require.NoError(t, vault.NewBucket(conn, "p").Put(t.Context(), fmt.Sprint("k", key), make([]byte, 100), 0))
		}
		// A running NATS would copy the sound records that it still has in memory.
		nats.Shutdown()
		nats.WaitForShutdown()
		flipInStore(t, store, func(content []byte) int { return bytes.Index(content, []byte("kv.p.k7")) + offset })
		_, conn = startNATSIn(t, store, "")
		file := filepath.Join(t.TempDir(), "backup.zip")
		for range 2 {
			assert.ErrorContains(t, storage.Backup(t.Context(), conn, nil, "", file), "stream STORE", part)
			assert.NoFileExists(t, file)
		}
	}
}

// firstWrite calls a function as it is first written to.
type firstWrite struct {
	bytes.Buffer
	once sync.Once
	call func()
}

func (w *firstWrite) Write(data []byte) (int, error) {
	w.once.Do(w.call)
	return w.Buffer.Write(data)
}

func TestABackupHoldsAValueThatIsReplacedWhileItIsCopied(t *testing.T) {
	t.Parallel()
	_, conn := startNATS(t)
	people := vault.NewBucket(conn, "p")
	for key := range 20 {
		noise := make([]byte, 900_000)
		_, _ = rand.Read(noise)
		require.NoError(t, people.Put(t.Context(), fmt.Sprint("noise", key), noise, 0))
	}
	for _, key := range []string{"ana", "bo"} {
		require.NoError(t, people.Put(t.Context(), key, []byte("before"), 0))
	}
	copied := &firstWrite{call: func() {
		assert.NoError(t, people.Put(t.Context(), "ana", []byte("after"), time.Hour))
		assert.NoError(t, people.Delete(t.Context(), "bo"))
	}}
	description, err := conn.Stream("STORE").CopyOut(t.Context(), nil, copied)
	require.NoError(t, err)

	require.NoError(t, conn.DeleteStreams(t.Context()))
	require.NoError(t, conn.Stream("STORE").CopyIn(t.Context(), description, 1, &copied.Buffer))
	value, _, err := people.Get(t.Context(), "ana")
	require.NoError(t, err)
	assert.Equal(t, "after", string(value))
	_, _, err = people.Get(t.Context(), "bo")
	assert.ErrorIs(t, err, bus.ErrNotFound)
}

func TestABackupHoldsEveryLogAsOfOneInstant(t *testing.T) {
	t.Parallel()
	_, conn := startNATS(t)
	// Each record of the later partition follows one of the earlier, as a tournament's count follows its game's end.
	first, last := conn.Partition(0), conn.Partition(conn.Partitions()-1)
	writing, stop := context.WithCancel(t.Context())
	var writer sync.WaitGroup
	write := func() {
		for _, p := range []bus.Partition{first, last} {
			_, err := p.Events.Append(t.Context(), fmt.Sprintf("evt.%d.game.g", p.Number), []byte("{}"))
			assert.NoError(t, err)
		}
	}
	write()
	writer.Go(func() {
		for writing.Err() == nil {
			write()
		}
	})
	file := filepath.Join(t.TempDir(), "backup.zip")
	err := storage.Backup(t.Context(), conn, nil, "", file)
	stop()
	writer.Wait()
	require.NoError(t, err)

	nats, restored := startNATS(t)
	restored.Close()
	require.NoError(t, (&operator.Restore{File: file, Installation: onNATS(nats.ClientURL())}).Run(t.Context(), quiet))
	restored = install(t, bus.Options{InProcess: nats})
	causes, err := restored.Partition(first.Number).Events.Extent(t.Context())
	require.NoError(t, err)
	effects, err := restored.Partition(last.Number).Events.Extent(t.Context())
	require.NoError(t, err)
	assert.NotZero(t, effects.Messages)
	assert.Contains(t, []uint64{effects.Messages, effects.Messages + 1}, causes.Messages)
	assert.Equal(t, effects.Messages, effects.LastSeq, "no gap is left where the copy was cut")
}

func onNATS(url string) operator.Installation {
	return operator.Installation{NATSFlags: app.NATSFlags{NATS: url}}
}

func TestAKilledRestoreStartsNothingAndCanBeRunAgain(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	server.Game(3, apptest.Object{})
	file := filepath.Join(t.TempDir(), "backup.zip")
	require.NoError(t, (&operator.Backup{File: file, Installation: folder(server.Flags.Data)}).Run(t.Context(), quiet))
	nats, conn := startNATS(t)
	conn.Close()

	killed, err := bus.Connect(bus.Options{InProcess: nats})
	require.NoError(t, err)
	archive, err := storage.OpenBackup(t.Context(), place.Folder(filepath.Dir(file)), filepath.Base(file))
	require.NoError(t, err)
	defer archive.Close()
	require.NoError(t, archive.Restore(t.Context(), killed, 1))
	killed.Close()

	target := onNATS(nats.ClientURL())
	check := operator.Check{Installation: target}
	require.ErrorContains(t, check.Run(t.Context(), quiet), "a restore has not finished")
	require.NoError(t, (&operator.Restore{File: file, Installation: target}).Run(t.Context(), quiet))
	assert.NoError(t, check.Run(t.Context(), quiet))
}

func TestHealNodeLeavesAloneWhatItCannotReadOrReplace(t *testing.T) {
	t.Parallel()
	heal := func(key string, harm func(store string)) (string, error) {
		store := t.TempDir()
		nats, conn := startNATSIn(t, store, key)
		require.NoError(t, vault.NewBucket(conn, "p").Put(t.Context(), "ana", make([]byte, 1000), 0))
		require.NoError(t, conn.SaveSnapshot(t.Context(), "one", make([]byte, 1000)))
		nats.Shutdown()
		nats.WaitForShutdown()
		harm(store)
		before := readFolder(t, store)
		var said strings.Builder
		err := (&operator.HealNode{Store: store}).Run(operator.Console{Stdout: &said})
		assert.Equal(t, before, readFolder(t, store))
		return said.String(), err
	}
	said, err := heal("a key", func(string) {})
	require.NoError(t, err)
	assert.Contains(t, said, "stream STORE is encrypted")

	said, err = heal("", func(store string) { flipInStore(t, store, middle) })
	assert.ErrorContains(t, err, "one copy")
	assert.Contains(t, said, "stream STORE")

	said, err = heal("", func(store string) {
		block := filepath.Join(store, "jetstream", "$G", "streams", "SNAPSHOTS", "msgs", "1.blk")
		sound, err := os.ReadFile(block)
		require.NoError(t, err)
		sound[middle(sound)] ^= 1
		require.NoError(t, os.WriteFile(block, sound, 0o600))
	})
	require.NoError(t, err, "a stream that is made again stops no start")
	assert.Contains(t, said, "stream SNAPSHOTS")

	_, err = heal("", func(store string) {
		require.NoError(t, os.Remove(filepath.Join(store, "jetstream", "$G", "streams", "STORE", "meta.inf")))
	})
	assert.ErrorContains(t, err, "one copy")
}

func TestRootLeavesADataFolderToItsUser(t *testing.T) {
	t.Parallel()
	require.Zero(t, os.Geteuid(), "this test needs root")
	const service = 65532
	server := apptest.Start(t)
	server.SignUp("Ana")
	file := filepath.Join(t.TempDir(), "backup.zip")
	require.NoError(t, (&operator.Backup{File: file, Installation: folder(server.Flags.Data)}).Run(t.Context(), quiet))
	owned := func() string {
		dir := apptest.DataFolder(t)
		require.NoError(t, os.Chown(dir, service, service))
		return dir
	}
	requireOwned := func(data string) {
		require.NoError(t, filepath.Walk(data, func(path string, info fs.FileInfo, err error) error {
			require.NoError(t, err)
			require.EqualValues(t, service, info.Sys().(*syscall.Stat_t).Uid, path)
			return nil
		}))
	}
	for _, data := range []string{owned(), filepath.Join(owned(), "new")} {
		require.NoError(t, (&operator.Restore{File: file, Installation: folder(data)}).Run(t.Context(), quiet))
		requireOwned(data)
		require.NoError(t, (&operator.Check{Installation: folder(data)}).Run(t.Context(), quiet))
		requireOwned(data)
	}
}
