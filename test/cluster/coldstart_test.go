//go:build system && unix

package cluster_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"hellapagos/internal/app/standalone"
	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/results"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/internal/testkit/gametest"
)

var scale = flag.Float64("scale", 1, "the benchmarks' size: 1 is 10,000 live and 100,000 finished games")

func scaled(count int) int { return max(int(float64(count)**scale), 1) }

// BenchmarkColdStart times hellapagos serve, with --sync always, from its start until a move has
// been stored and shown in every partition.
func BenchmarkColdStart(b *testing.B) {
	child := apptest.StartProcess(b)
	child.Kill()
	filler := apptest.Start(b, func(flags *standalone.Serve) { flags.Data = child.Data })
	probes := seatProbes(filler.Site, filler.Bus, filler.URL)
	live, finished := scaled(10_000), scaled(100_000)
	records := fill(b, filler.Bus, live, finished)
	require.NoError(b, filler.Stop())
	b.Logf("%d live and %d finished games, in %d records", live, finished, records)

	for _, after := range []string{"after-stop-s", "after-kill-s"} {
		began := time.Now()
		child.Restart()
		probes[0].hall.urls = []string{child.URL}
		longestMove(b, probes, func() {})
		took := time.Since(began)
		b.ReportMetric(took.Seconds(), after)
		expectWithin(b, took, crashTarget)
		// Meanwhile every live table is given back the time that it was down.
		b.ReportMetric(longestMove(b, probes, func() { time.Sleep(crashTarget) }).Seconds(), "longest-move-"+after)
		child.Kill()
	}
}

// fill stores logs straight into the event streams, where the running projector finds them. The
// live games lie evenly among the finished ones.
func fill(b *testing.B, conn *bus.Conn, live, finished int) (records int) {
	const models = 50
	var halves, wholes [models][][]byte
	for number := range models {
		halves[number], wholes[number] = modelLogs(b, uint64(number))
	}
	var storing errgroup.Group
	storing.SetLimit(64)
	var lastFinished [64]string
	for number := range live + finished {
		game, log := fmt.Sprint("filler", number), wholes[rand.IntN(models)]
		partition := conn.PartitionOf(game)
		if number%(1+finished/live) == 0 {
			log = halves[rand.IntN(models)]
		} else {
			lastFinished[partition] = game
		}
		records += len(log)
		storing.Go(func() error {
			for _, record := range log {
				record = bytes.ReplaceAll(record, []byte("PLAYER"), fmt.Appendf(nil, "player-%d-", number%(live+1)))
				if _, err := conn.Partition(partition).Events.Append(b.Context(), fmt.Sprintf("evt.%d.game.%s", partition, game), record); err != nil {
					return err
				}
			}
			return nil
		})
	}
	require.NoError(b, storing.Wait())
	for _, game := range lastFinished[:conn.Partitions()] {
		for _, err := results.NewIndex(conn).OfGame(b.Context(), game); game != "" && errors.Is(err, bus.ErrNotFound); _, err = results.NewIndex(conn).OfGame(b.Context(), game) {
			time.Sleep(100 * time.Millisecond)
		}
	}
	return records
}

// modelLogs plays five people at random, with day-long timers. The first half of the log has a
// record for each move. The whole has one for each phase, which keeps the filling to minutes.
func modelLogs(b *testing.B, number uint64) (half, whole [][]byte) {
	table, random, day := gametest.New(b, number), rand.New(rand.NewPCG(number, 0)), new(86_400)
	table.Now = time.Now().UTC()
	seating := protocol.NewTable{Settings: protocol.Settings{Timers: protocol.Timers{Choose: day, Vote: day, Board: day}}}
	for seat := range 5 {
		seating.Seated = append(seating.Seated, protocol.Sitter{Player: fmt.Sprint("PLAYER", seat)})
	}
	phaseEnds := map[int]bool{0: true}
	for table.Create("", seating); !table.Finished(); phaseEnds[len(table.Accepted)-1] = true {
		for _, seat := range table.Living() {
			table.Move(seat, gametest.RandomMove(table.State, seat, random))
		}
	}
	log := table.Log()
	var entries []events.Entry
	for place, stored := range log {
		if place < len(log)/2 {
			half = append(half, stored.Data)
		}
		record := decode(b, stored)
		entries = append(entries, record.Entries...)
		if phaseEnds[place] {
			record.Prior, record.Entries, entries = len(whole), entries, nil
			data, err := record.Encode()
			require.NoError(b, err)
			whole = append(whole, data)
		}
	}
	return half, whole
}

func decode(b *testing.B, stored decider.Stored) events.Record {
	record, err := events.Game.DecodeRecord(stored.Data)
	require.NoError(b, err)
	return record
}
