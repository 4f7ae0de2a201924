//go:build system && unix

package storage_test

import (
	"flag"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app"
	"hellapagos/internal/app/standalone"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/embedded"
	"hellapagos/internal/pipeline/filestore"
	"hellapagos/internal/pipeline/ledger"
	"hellapagos/internal/pipeline/results"
	"hellapagos/internal/testkit/apptest"
)

var (
	oldMegabytes = flag.Int("megabytes", 1000, "the size of the partition that is checked and pruned")
	syncFlag     = flag.String("sync", "always", "the --sync of the server that is pruned")
)

const (
	recordBytes    = 500
	recordsPerGame = 80
)

// idsOnFirstPartition gives ever more IDs.
func idsOnFirstPartition(conn *bus.Conn) func() decider.Key {
	number := 0
	return func() decider.Key {
		for number++; conn.PartitionOf(fmt.Sprint("g", number)) != 0; {
			number++
		}
		return decider.Key{Kind: decider.Game, ID: fmt.Sprint("g", number)}
	}
}

// writeOldGames fills partition 0 with filler in the shape of finished games, 32 of them at a time,
// and gives a log that has one record at each end.
func writeOldGames(b *testing.B, data string) (farApart decider.Key) {
	server, err := embedded.Start(data, embedded.Options{}, slog.New(slog.DiscardHandler))
	require.NoError(b, err)
	defer server.Close()
	conn := install(b, bus.Options{InProcess: server})
	defer conn.Close()
	nextKey, filler := idsOnFirstPartition(conn), make([]byte, recordBytes)
	farApart = nextKey()
	appendRecord(b, conn, farApart, filler)
	for written := 0; written < *oldMegabytes*1e6; written += 32 * recordsPerGame * recordBytes {
		var games sync.WaitGroup
		for range 32 {
			key := nextKey()
			games.Go(func() {
				result := results.Stored{FirstSeq: appendRecord(b, conn, key, filler), Result: []byte("{}")}
				for range recordsPerGame - 1 {
					result.LastSeq = appendRecord(b, conn, key, filler)
				}
				assert.NoError(b, results.NewIndex(conn).Store(b.Context(), key, result))
			})
		}
		games.Wait()
	}
	// The snapshot spares the server folding the filler.
	empty := ledger.New(app.Kinds())
	empty.Seq = appendRecord(b, conn, farApart, filler)
	snapshot, err := empty.Snapshot()
	require.NoError(b, err)
	require.NoError(b, conn.SaveSnapshot(b.Context(), ledger.SnapshotName(0), snapshot))
	return farApart
}

func BenchmarkUpkeep(b *testing.B) {
	data := apptest.DataFolder(b)
	farApart := writeOldGames(b, data)
	began := time.Now()
	found, err := filestore.Inspect(data)
	require.NoError(b, err)
	require.Empty(b, found)
	b.ReportMetric(time.Since(began).Seconds()*1e9/float64(folderBytes(data)), "check-s/GB")

	server := apptest.Start(b, func(flags *standalone.Serve) { flags.Data, flags.Sync = data, *syncFlag })
	host := server.SignUp("Ana")
	movesDuring := func(name string, work func()) {
		done := make(chan struct{})
		go func() { defer close(done); work() }()
		took := timeCommands(server, host, done)
		slices.Sort(took)
		b.ReportMetric(took[len(took)*99/100].Seconds()*1e3, name+"-p99-ms")
		b.ReportMetric(took[len(took)-1].Seconds()*1e3, name+"-max-ms")
	}
	movesDuring("idle", func() { time.Sleep(3 * time.Second) })
	movesDuring("read", func() {
		log, err := server.Bus.Log(b.Context(), farApart)
		assert.NoError(b, err)
		assert.Len(b, log, 2)
	})
	began = time.Now()
	movesDuring("prune", func() { b.Log(prune(b, data)) })
	b.ReportMetric(time.Since(began).Seconds(), "prune-s")
}

// timeCommands sends stored commands to tables of partition 0, one after another, until done closes.
func timeCommands(server *apptest.Server, host *apptest.Client, done <-chan struct{}) (took []time.Duration) {
	pace := time.NewTicker(20 * time.Millisecond)
	defer pace.Stop()
	for {
		game := host.Create(nil)
		for server.Bus.PartitionOf(game) != 0 {
			game = host.Create(nil)
		}
		// A player may send only so many commands to one table.
		for number := range 200 {
			began := time.Now()
			host.Send(game, apptest.Object{"type": "configure", "settings": apptest.Object{"timers": apptest.Object{"choose": 60 + number}}}).OK()
			took = append(took, time.Since(began))
			select {
			case <-done:
				return took
			case <-pace.C:
			}
		}
	}
}
