package app_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app"
	"hellapagos/internal/app/operator"
	"hellapagos/internal/app/standalone"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/embedded"
	"hellapagos/internal/pipeline/ledger"
	"hellapagos/internal/pipeline/results"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func folder(data string) operator.Installation {
	return operator.Installation{Data: data, NATSFlags: app.NATSFlags{Replicas: 1}}
}

func printing(to io.Writer) operator.Console { return operator.Console{Stdout: to, Stderr: io.Discard} }

var quiet = printing(io.Discard)

// finished plays a short game, and waits for its result.
func finished(t *testing.T, server *apptest.Server) (string, []*apptest.Client) {
	game, players := server.Game(3, object{"options": object{"max_rounds": 1}})
	server.Finish(game, players...)
	apptest.Until(t, "its result is stored", func() bool {
		_, err := results.NewIndex(server.Bus).OfGame(t.Context(), game)
		return err == nil
	})
	return game, players
}

func gameKey(id string) decider.Key { return decider.Key{Kind: decider.Game, ID: id} }

// store puts a message at the end of a game's log, behind the coordinator's back.
func store(t *testing.T, conn *bus.Conn, game, data string) {
	lastSeq, err := conn.LastSeq(t.Context(), gameKey(game))
	require.NoError(t, err)
	stored := make(chan error, 1)
	conn.Partition(conn.PartitionOf(game)).Append(gameKey(game), []byte(data), "", lastSeq, func(_ uint64, err error) { stored <- err })
	require.NoError(t, <-stored)
}

func TestRebuildThrowsAWrongSnapshotAway(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	game, players := server.Game(3, object{"timers": object{"choose": 600}})
	right := players[0].View(game)

	partition := server.Bus.PartitionOf(game)
	wrong := ledger.New(app.Kinds())
	require.NoError(t, server.Bus.Partition(partition).ScanRecords(t.Context(), 0, func(stored decider.Stored) error {
		_, _, err := wrong.Apply(stored, nil)
		return err
	}))
	snapshot, err := wrong.Snapshot()
	require.NoError(t, err)
	require.NoError(t, server.Bus.SaveSnapshot(t.Context(), ledger.SnapshotName(partition), bytes.Replace(snapshot, []byte(`"wood":0`), []byte(`"wood":5`), 1)))
	server.Restart()
	require.Equal(t, 5, players[0].View(game).Wood, "start-up uses the snapshot")

	var said strings.Builder
	require.NoError(t, (&operator.Rebuild{Installation: folder(server.Flags.Data)}).Run(t.Context(), printing(&said)))
	assert.Contains(t, said.String(), "1 live, 0 parked")
	assert.Equal(t, right.Seats, players[0].View(game).Seats)
	assert.Zero(t, players[0].View(game).Wood)
	for _, player := range players {
		player.Send(game, choose(1, "sabotage")).OK()
	}
	for _, happening := range players[0].View(game).Story[0].Happenings {
		assert.Zero(t, happening.Amount, "the coordinator has dropped the snapshot too")
	}
	assert.NotContains(t, server.Logs.String(), "starting a partition again", "a rebuild is no failure")
}

func TestABackupMovesAWholeInstallation(t *testing.T) {
	t.Parallel()
	old := apptest.Start(t)
	over, veterans := finished(t, old)
	live, players := old.Game(3, object{"options": object{"max_rounds": 1}, "timers": object{"choose": 600}})
	version := players[0].Send(live, withID("a", choose(1, "build"))).Version()
	players[1].Send(live, object{"type": "say", "text": "سلام"}).OK()
	file := filepath.Join(t.TempDir(), "backup.zip")
	backup := &operator.Backup{File: file, Installation: folder(old.Flags.Data)}
	require.NoError(t, backup.Run(t.Context(), quiet))
	require.ErrorContains(t, backup.Run(t.Context(), quiet), "exists already")

	restore := &operator.Restore{File: file, Installation: folder(apptest.DataFolder(t))}
	require.NoError(t, restore.Run(t.Context(), quiet))
	require.ErrorContains(t, restore.Run(t.Context(), quiet), "already holds players or games")
	moved := apptest.Start(t, func(flags *standalone.Serve) { flags.Data = restore.Data })
	require.ErrorIs(t, restore.Run(t.Context(), quiet), embedded.ErrDataInUse)

	for path, reader := range map[string]*apptest.Client{over: veterans[0], over + "/history": veterans[0], live + "/chat": players[0]} {
		assert.Equal(t, string(reader.Get("/v1/games/"+path).OK().Body), string(reader.At(moved.Site).Get("/v1/games/"+path).OK().Body))
	}
	for i := range players {
		players[i] = players[i].At(moved.Site)
	}
	assert.Equal(t, version, players[0].Send(live, withID("a", choose(1, "build"))).Version())
	moved.Finish(live, players...)

	whole, err := os.ReadFile(file)
	require.NoError(t, err)
	flipped := bytes.Clone(whole)
	flipped[100] ^= 1
	for cause, data := range map[string][]byte{"is damaged": flipped, "not a whole backup": whole[:len(whole)/2]} {
		require.NoError(t, os.WriteFile(file, data, 0o600))
		restore.Data = filepath.Join(t.TempDir(), "untouched")
		require.ErrorContains(t, restore.Run(t.Context(), quiet), cause)
		assert.NoDirExists(t, restore.Data)
	}
}

func TestAnOperatorsCommandSetsNothingUpOnTheWrongNATS(t *testing.T) {
	t.Parallel()
	nats := emptyNATS(t)
	wrong := operator.Installation{NATSFlags: app.NATSFlags{NATS: nats.ClientURL(), Replicas: 1}}
	backup := &operator.Backup{File: filepath.Join(t.TempDir(), "backup.zip"), Installation: wrong}
	require.ErrorContains(t, backup.Run(t.Context(), quiet), "no installation answers")
	assert.NoFileExists(t, backup.File)
	assert.Zero(t, nats.GlobalAccount().JetStreamUsage().Streams)
}

func TestAnOperatorsCommandDoesNotGuessBetweenAFolderAndACluster(t *testing.T) {
	t.Parallel()
	for cause, cluster := range map[string]app.NATSFlags{
		"give only one":               {NATS: emptyNATS(t).ClientURL(), Replicas: 1},
		"--replicas is for a cluster": {Replicas: 3},
	} {
		both := operator.Installation{Data: filepath.Join(t.TempDir(), "untouched"), NATSFlags: cluster}
		require.ErrorContains(t, (&operator.Prune{Before: "2026-01-31", Installation: both}).Run(t.Context(), quiet), cause)
		require.ErrorContains(t, (&operator.Restore{File: "testdata/format-1/backup.zip", Installation: both}).Run(t.Context(), quiet), cause)
		assert.NoDirExists(t, both.Data)
	}
}

func TestPruneRemovesOldGamesAndKeepsTheirResults(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	host := server.SignUp("Ana")
	create := func() apptest.Response { return host.Do(http.MethodPost, "/v1/games", nil, "Idempotency-Key", "k") }
	var abandoned struct{ ID string }
	create().Expect(http.StatusCreated).Into(&abandoned)
	host.Send(abandoned.ID, object{"type": "leave"}).OK()
	apptest.Until(t, "its result is stored", func() bool {
		_, err := results.NewIndex(server.Bus).OfGame(t.Context(), abandoned.ID)
		return err == nil
	})
	old, _ := finished(t, server)
	live, players := server.Game(3, object{"options": object{"max_rounds": 1}})
	cut := time.Now()
	recent, _ := finished(t, server)

	prune := func(dryRun bool) string {
		var said strings.Builder
		command := operator.Prune{Before: cut.Format(time.RFC3339Nano), DryRun: dryRun, Installation: folder(server.Flags.Data)}
		require.NoError(t, command.Run(t.Context(), printing(&said)))
		return said.String()
	}
	assert.Equal(t, "Games to prune: 2.\n", prune(true))
	host.View(old)
	assert.Equal(t, "Games pruned: 2.\n", prune(false))
	assert.Equal(t, "Games pruned: 0.\n", prune(false))

	for range 2 {
		for _, route := range []string{"", "/history", "/record"} {
			host.Get("/v1/games/"+old+route).Refused(http.StatusNotFound, protocol.NotFound)
		}
		create().Refused(http.StatusNotFound, protocol.NotFound)
		_, err := results.NewIndex(server.Bus).OfGame(t.Context(), old)
		require.NoError(t, err)
		host.View(recent)
		server.Restart()
	}
	server.Finish(live, players...)
	assert.NotContains(t, server.Logs.String(), "parked")
}

func TestAnUnreadableRecordParksOnlyItsTableUntilItIsGone(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	bad, players := server.Game(3, object{"options": object{"max_rounds": 1}})
	neighbour := players[0].Create(nil)
	for server.Bus.PartitionOf(neighbour) != server.Bus.PartitionOf(bad) {
		neighbour = players[0].Create(nil)
	}
	store(t, server.Bus, bad, `{"format":1,"prior":4,"commands":[{"events":[{"type":"from_the_future","secret":"hush"}]}]}`)
	for range 2 {
		players[0].Send(bad, choose(1, "build")).Refused(http.StatusLocked, protocol.Parked)
		players[0].Get("/v1/games/"+bad).Refused(http.StatusLocked, protocol.Parked)
		players[0].Send(neighbour, object{"type": "add_bot"}).OK()
		server.Restart()
	}
	assert.Contains(t, server.Logs.String(), "from_the_future")
	assert.NotContains(t, server.Logs.String(), "hush")

	var notes strings.Builder
	command := operator.Log{Game: bad, Installation: folder(server.Flags.Data)}
	require.NoError(t, command.Run(t.Context(), operator.Console{Stdout: io.Discard, Stderr: &notes}))
	assert.Contains(t, notes.String(), "from_the_future")

	seq, err := server.Bus.LastSeq(t.Context(), gameKey(bad))
	require.NoError(t, err)
	require.NoError(t, server.Bus.Partition(server.Bus.PartitionOf(bad)).Events.Shred(t.Context(), seq))
	server.Restart()
	server.Finish(bad, players...)
}

func TestLogKeepsARunningGamesSecretsUnlessAsked(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	game, players := server.Game(3, object{"options": object{"max_rounds": 1}})
	players[0].Send(game, choose(1, "sabotage")).OK()
	log := func(secrets bool) string {
		var said strings.Builder
		require.NoError(t, (&operator.Log{Game: game, Secrets: secrets, Installation: folder(server.Flags.Data)}).Run(t.Context(), printing(&said)))
		for line := range strings.Lines(said.String()) {
			require.True(t, json.Valid([]byte(line)), line)
		}
		return said.String()
	}
	assert.Contains(t, log(false), players[0].ID)
	assert.NotContains(t, log(false), "sabotage")
	assert.Contains(t, log(true), "sabotage")
	seed := server.Finish(game, players...).Seed
	require.NoError(t, server.Stop())
	assert.Contains(t, log(false), seed, "a stopped server's folder is read too")
}

func TestAFullCommandStreamIsEmptiedThoughNoTickFits(t *testing.T) {
	t.Parallel()
	site := apptest.Start(t)
	game, players := site.Game(3, object{"timers": object{"choose": 3600}})
	partition := site.Bus.Partition(site.Bus.PartitionOf(game))
	lastTick := func() uint64 {
		tick, _ := partition.Commands.Last(t.Context(), "sys.*.partition.clock")
		return tick.Seq
	}
	var kept uint64
	apptest.Until(t, "the clock has ticked", func() bool { kept = lastTick(); return kept > 0 })

	// The purge keeps the last tick, so it frees nothing if that is the first message.
	// A tick may come while the stream fills, and then what lies before that one is cut.
	for range 3 {
		require.NoError(t, partition.Commands.Purge(t.Context(), "", kept))
		fill(t, partition.Commands, fmt.Sprintf("cmd.%d.game.%s", partition.Number, game))
		kept = max(kept, lastTick())
	}
	apptest.Until(t, "commands are judged again", func() bool {
		return players[0].Send(game, object{"type": "start"}).Code() != protocol.Unavailable
	})
}

// fill appends ever smaller messages to a command stream. It also ends if the stream is purged meanwhile.
func fill(t *testing.T, stream bus.Stream, subject string) {
	for size, left := bus.MaxMessageBytes, 60; size > 0 && left > 0; left-- {
		if _, err := stream.Append(t.Context(), subject, make([]byte, size)); err != nil {
			require.ErrorContains(t, err, "maximum bytes exceeded")
			size /= 2
		}
	}
}
