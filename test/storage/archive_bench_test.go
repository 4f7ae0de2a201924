//go:build system && unix

package storage_test

import (
	"bytes"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"hellapagos/internal/app/standalone"
	"hellapagos/internal/domain/bot"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/embedded"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/results"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

var (
	archivedCount = flag.Int("archived", 100_000, "how many archived games the larger start has; the smaller has a tenth")
	dueCount      = flag.Int("due", 2000, "how many games are archived while moves are timed")
)

const (
	modelGames = 10
	// probeTables each take a move every probePause.
	probeTables = 20
	probePause  = 100 * time.Millisecond
)

// longGame takes ten rounds and about 120 moves, which is 58 KB in NATS. A usual game has a third of that.
var longGame = apptest.Object{"preset": "long", "options": apptest.Object{"life": 4, "water": 9, "food": 9, "boat_wood": 40, "max_rounds": 10}}

// playModels has five people play whole games through the API, with command IDs like the pages'. It gives their logs.
func playModels(b testing.TB, games int) (server *apptest.Server, logs [][]decider.Stored) {
	server = apptest.Start(b, func(flags *standalone.Serve) { flags.ArchiveAfter = 0 })
	for range games {
		game, players := server.Game(5, longGame)
		for turn, view := 0, players[0].View(game); view.Phase != protocol.PhaseOver; turn++ {
			if view = players[turn%5].View(game); view.You.Legal != nil && view.You.Move == nil {
				command := staysAlive(view)
				command.ID = hex.EncodeToString(randomBytes(16))
				players[turn%5].Send(game, command).OK()
			}
		}
		log, err := server.Bus.Log(b.Context(), decider.GameKey(game))
		require.NoError(b, err)
		logs = append(logs, log)
	}
	return server, logs
}

// staysAlive chooses at random but avoids death, and votes nobody out, so that the game runs to its last round.
func staysAlive(view protocol.View) protocol.Command {
	command, _ := bot.Move(view, protocol.Normal, uint64(view.Version))
	legal := view.You.Legal
	safe := slices.DeleteFunc(slices.Clone(legal.Actions), func(action protocol.Action) bool { return slices.Contains(legal.Fatal, action) })
	if view.Phase == protocol.PhaseChoose && len(safe) > 0 {
		command = protocol.Command{Type: command.Type, Step: command.Step, Actions: []protocol.Action{safe[int(randomBytes(1)[0])%len(safe)]}}
	}
	command.Expel = nil
	return command
}

func randomBytes(count int) []byte {
	random := make([]byte, count)
	_, _ = rand.Read(random)
	return random
}

// BenchmarkArchiveSize weighs an archived game of five people.
func BenchmarkArchiveSize(b *testing.B) {
	server, logs := playModels(b, modelGames)
	var records, plain int
	for _, log := range logs {
		apptest.Until(b, "the game is archived", func() bool {
			archived, err := server.Bus.Archived(b.Context(), log[0].Key)
			return err == nil && archived.Exists()
		})
		for _, stored := range log {
			records, plain = records+1, plain+len(stored.Data)
		}
	}
	b.ReportMetric(float64(records)/modelGames, "records/game")
	b.ReportMetric(float64(plain)/modelGames/1e3, "plain-KB/game")
	b.ReportMetric(float64(folderBytes(filepath.Join(server.Flags.Data, "archive")))/modelGames/1e3, "archived-KB/game")
	b.ReportMetric(0, "ns/op")
}

// onFolder works on a stopped data folder, with no fsync, on many games at once.
func onFolder(b testing.TB, data string, games int, work func(conn *bus.Conn, index *results.Index, number int) error) {
	server, err := embedded.Start(data, embedded.Options{}, slog.New(slog.DiscardHandler))
	require.NoError(b, err)
	defer server.Close()
	conn := install(b, bus.Options{InProcess: server})
	defer conn.Close()
	index := results.NewIndex(conn)
	var group errgroup.Group
	group.SetLimit(64)
	for number := range games {
		group.Go(func() error { return work(conn, index, number) })
	}
	require.NoError(b, group.Wait())
}

// storeCopy stores a game's log again under another ID.
func storeCopy(b testing.TB, conn *bus.Conn, log []decider.Stored, game string) (err error) {
	var seq uint64
	for i := 0; i < len(log) && err == nil; i++ {
		seq, err = conn.AppendAlone(b.Context(), decider.GameKey(game), bytes.ReplaceAll(log[i].Data, []byte(log[i].Key.ID), []byte(game)), seq)
	}
	return err
}

// addArchived leaves in NATS what archiving leaves of so many games: results, the catalog, and removed records.
// To take seconds, each log is one record. It gets no file, as a start reads none.
func addArchived(b *testing.B, data string, games int) {
	onFolder(b, data, games, func(conn *bus.Conn, index *results.Index, number int) error {
		key := decider.GameKey(ids.New())
		seq, err := conn.AppendAlone(b.Context(), key, []byte("{}"), 0)
		if err != nil {
			return err
		}
		result := protocol.Result{Game: key.ID, Ending: protocol.Sailed, Rounds: 8, EndedAt: time.Now().UTC()}
		for seat := range 5 {
			player := "p" + ids.Derive(fmt.Sprint((number*5+seat)%5000))
			result.Seats = append(result.Seats, protocol.SeatResult{Player: player, Character: "fisher", Status: protocol.Boarded, Built: 4, Rounds: 8, Moves: 16})
		}
		encoded, _ := json.Marshal(result)
		if err := index.Store(b.Context(), key, results.Stored{FirstSeq: seq, LastSeq: seq, Result: encoded}); err != nil {
			return err
		}
		line := bus.Archived{Key: key, Partition: conn.PartitionOf(key.ID), FirstSeq: seq, LastSeq: seq, Sum: hex.EncodeToString(randomBytes(8))}
		return errors.Join(conn.AddToCatalog(b.Context(), line), conn.Retire(b.Context(), key))
	})
	onFolder(b, data, 16, func(conn *bus.Conn, _ *results.Index, number int) error {
		extent, err := conn.Partition(number).Events.Extent(b.Context())
		if err != nil {
			return err
		}
		return conn.Partition(number).NoteArchiving(b.Context(), extent.LastSeq)
	})
}

// BenchmarkArchiveStart starts serve, with its cache, on a tenth of the archived games and then on all.
func BenchmarkArchiveStart(b *testing.B) {
	data, program := apptest.DataFolder(b), buildProgram(b)
	measure := func(name string, added int) (seconds, megabytes float64) {
		addArchived(b, data, added)
		var times, sizes []float64
		// The first start makes the cache.
		for range 6 {
			server := startServe(b, program, data)
			times = append(times, server.await("/v1/leaderboard?limit=1").Seconds())
			time.Sleep(time.Second) // It hands the start's garbage back meanwhile.
			sizes = append(sizes, server.residentMB())
			server.stop()
		}
		seconds, megabytes = slices.Sorted(slices.Values(times[1:]))[2], slices.Sorted(slices.Values(sizes[1:]))[2]
		b.ReportMetric(seconds, name+"-start-s")
		b.ReportMetric(megabytes, name+"-MB")
		return seconds, megabytes
	}
	fewSeconds, fewMB := measure("tenth", *archivedCount/10)
	allSeconds, allMB := measure("all", *archivedCount-*archivedCount/10)
	b.ReportMetric(allSeconds/fewSeconds, "time-ratio")
	b.ReportMetric(allMB/fewMB, "memory-ratio")
	b.ReportMetric(0, "ns/op")
}

// BenchmarkArchiveMoves times moves on serve, with --sync always: as usual, and while it archives a backlog of games.
func BenchmarkArchiveMoves(b *testing.B) {
	models, logs := playModels(b, modelGames)
	require.NoError(b, models.Stop())
	data, program := apptest.DataFolder(b), buildProgram(b)
	onFolder(b, data, *dueCount, func(conn *bus.Conn, _ *results.Index, number int) error {
		return storeCopy(b, conn, logs[number%len(logs)], ids.New())
	})
	server := startServe(b, program, data)
	server.await("/v1/leaderboard")
	tables := map[string]*apptest.Client{}
	for range probeTables {
		game, players := server.Game(3, apptest.Object{"timers": apptest.Object{"choose": 3600}})
		tables[game] = players[0]
	}
	// These moves also pass the time until the results and snapshots are stored.
	timeMoves(server, tables, func(since time.Duration) bool { return since > 4*time.Second })
	server.stop()

	server = startServe(b, program, data)
	server.await("/v1/leaderboard")
	usual := timeMoves(server, tables, func(since time.Duration) bool { return since > 10*time.Second })
	server.stop()

	server = startServe(b, program, data, "--archive-after=0s")
	defer server.stop()
	server.await("/v1/leaderboard")
	const moved = "hellapagos_archived_logs_total"
	began, before, cpuBefore := time.Now(), server.metric(moved), server.cpuSeconds()
	meanwhile := timeMoves(server, tables, func(time.Duration) bool { return server.metric(moved) >= float64(*dueCount) })
	b.ReportMetric((float64(*dueCount)-before)/time.Since(began).Seconds(), "archived/s")
	b.ReportMetric((server.cpuSeconds()-cpuBefore)/time.Since(began).Seconds(), "archiving-cores")
	reportP99(b, "usual", usual)
	reportP99(b, "archiving", meanwhile)
	b.ReportMetric(0, "ns/op")
}

func timeMoves(server serve, tables map[string]*apptest.Client, isDone func(since time.Duration) bool) (took []time.Duration) {
	var noting sync.Mutex
	var moving sync.WaitGroup
	done := make(chan struct{})
	for game, player := range tables {
		time.Sleep(probePause / probeTables)
		moving.Go(func() {
			ticks := time.NewTicker(probePause)
			defer ticks.Stop()
			for turn := 0; ; turn++ {
				select {
				case <-done:
					return
				case <-ticks.C:
				}
				move := apptest.Object{"type": "choose", "step": 1, "actions": []string{[]string{"build", "sabotage"}[turn%2]}}
				one := timed(func() apptest.Response { return player.At(server.Site).Send(game, move) })
				noting.Lock()
				took = append(took, one)
				noting.Unlock()
			}
		})
	}
	for began := time.Now(); !isDone(time.Since(began)); {
		time.Sleep(250 * time.Millisecond)
	}
	close(done)
	moving.Wait()
	return took
}
