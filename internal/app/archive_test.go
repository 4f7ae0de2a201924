package app_test

import (
	"errors"
	"fmt"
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
	"hellapagos/internal/ops/storage"
	"hellapagos/internal/pipeline/archive"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ledger"
	places "hellapagos/internal/pipeline/place"
	"hellapagos/internal/pipeline/results"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/internal/tournament/rules"
)

func archivingAtOnce(flags *standalone.Serve) { flags.ArchiveAfter = 0 }

// awaitArchived waits until a log has left its stream, and gives its file in a data folder's own archive.
func awaitArchived(t *testing.T, server *apptest.Server, key decider.Key) (file string) {
	t.Helper()
	apptest.Until(t, "the log has left its stream", func() bool {
		_, err := server.Bus.LastInStream(t.Context(), key)
		return errors.Is(err, bus.ErrNotFound)
	})
	archived, err := server.Bus.Archived(t.Context(), key)
	require.NoError(t, err)
	require.True(t, archived.Exists())
	return filepath.Join(server.Flags.Data, "archive", archive.Name(archived))
}

// seatedCup is a public tournament whose one table has begun.
func seatedCup(t *testing.T, server *apptest.Server) (cup apptest.Tournament, game string, entrants []*apptest.Client) {
	plan := apptest.Swiss(1, 3)
	plan["public"], plan["options"] = true, object{"max_rounds": 1}
	cup = server.SignUp("Host").Host(plan)
	for _, name := range []string{"Ana", "Bo", "Cy"} {
		entrants = append(entrants, server.SignUp(name))
		cup.As(entrants[len(entrants)-1]).Send("join").OK()
	}
	cup.Send("start").OK()
	apptest.Until(t, "the table is seated", func() bool { return len(cup.Tables()) == 1 })
	game = cup.Tables()[0].Game
	apptest.Until(t, "its game exists", func() bool { return entrants[0].Get("/v1/games/"+game).Code() != protocol.NotFound })
	return cup, game, entrants
}

func resultsOf(t *testing.T, conn *bus.Conn, id string) (count int) {
	require.NoError(t, results.Scan(t.Context(), conn, func(key decider.Key, _ results.Stored, unreadable error) error {
		if key.ID == id {
			count++
		}
		return unreadable
	}))
	return count
}

func checked(t *testing.T, data string) (string, error) {
	var said strings.Builder
	err := (&operator.Check{Installation: folder(data)}).Run(t.Context(), printing(&said))
	return said.String(), err
}

func TestAnArchivedLogAnswersAsBefore(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	cup, game, entrants := seatedCup(t, server)
	server.Finish(game, entrants...)
	cup.Await(apptest.Over)
	ana, here := entrants[0], folder(server.Flags.Data)
	create := func() apptest.Response { return ana.Do(http.MethodPost, "/v1/games", nil, "Idempotency-Key", "k") }
	var abandoned, again struct{ ID string }
	create().Expect(http.StatusCreated).Into(&abandoned)
	left := ana.Send(abandoned.ID, withID("bye", object{"type": "leave"})).Version()
	apptest.Until(t, "the lobby has its result", func() bool { return resultsOf(t, server.Bus, abandoned.ID) == 1 })
	answers := func() map[string]string {
		all := map[string]string{}
		for _, path := range []string{
			"/v1/games/" + game + "/record", "/v1/games/" + game + "/replay", "/v1/games/" + game + "/history",
			"/v1/tournaments/" + cup.ID + "/standings", "/v1/tournaments", "/v1/me/games",
		} {
			all[path] = string(ana.Get(path).OK().Body)
		}
		all["view"] = fmt.Sprint(ana.View(game).Version, ana.View(game).Phase)
		var printed strings.Builder
		require.NoError(t, (&operator.Log{Game: game, Installation: here}).Run(t.Context(), printing(&printed)))
		all["log"] = printed.String()
		return all
	}
	before := answers()
	require.Contains(t, before["/v1/tournaments"], cup.ID)

	archivingAtOnce(&server.Flags)
	server.Restart()
	gameFile, cupFile := awaitArchived(t, server, gameKey(game)), awaitArchived(t, server, rules.Log(cup.ID))
	awaitArchived(t, server, gameKey(abandoned.ID))
	require.NoError(t, (&operator.Rebuild{Installation: here}).Run(t.Context(), quiet))
	assert.Equal(t, before, answers())

	create().Expect(http.StatusCreated).Into(&again)
	assert.Equal(t, abandoned, again)
	assert.Equal(t, protocol.PhaseOver, ana.View(abandoned.ID).Phase, "its ID has made no new table")
	assert.Equal(t, left, ana.Send(abandoned.ID, withID("bye", object{"type": "leave"})).Version())

	for _, winner := range []int{2, 3} {
		cup.Send("correct", "round", 1, "table", 1, "winners", []int{winner}, "reason", "Agreed").OK()
		assert.Equal(t, entrants[winner-1].ID, cup.Standings()[0].Player)
		require.FileExists(t, awaitArchived(t, server, rules.Log(cup.ID)))
	}
	assert.NoFileExists(t, cupFile)
	assert.Equal(t, 1, resultsOf(t, server.Bus, cup.ID))

	for _, count := range []int{2, 0} {
		var said strings.Builder
		require.NoError(t, (&operator.Prune{Before: "2200-01-01", Installation: here}).Run(t.Context(), printing(&said)))
		assert.Equal(t, fmt.Sprintf("Games pruned: %d.\n", count), said.String())
	}
	assert.NoFileExists(t, gameFile)
	server.Restart()
	ana.Get("/v1/games/"+game).Refused(http.StatusNotFound, protocol.NotFound)
	create().Refused(http.StatusNotFound, protocol.NotFound)
	assert.Equal(t, entrants[2].ID, cup.Standings()[0].Player)
	said, err := checked(t, server.Flags.Data)
	require.NoError(t, err, said)
	assert.NotContains(t, server.Logs.String(), "parked")
}

func TestABrokenArchiveIsNamedAndStopsNoGame(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, archivingAtOnce)
	cup, game, entrants := seatedCup(t, server)
	cup.Send("add_organiser", "player", entrants[0].ID).OK()
	final := entrants[0].Host(object{"qualifiers": []object{{"tournament": cup.ID, "top": 1}}})
	server.Finish(game, entrants...)
	cup.Await(apptest.Over)
	file, ana := awaitArchived(t, server, gameKey(game)), entrants[0]
	awaitArchived(t, server, rules.Log(cup.ID))
	requireNamed := func(fault decider.ArchiveFault) {
		t.Helper()
		for _, reply := range []apptest.Response{
			ana.Get("/v1/games/" + game + "/record"), ana.Get("/v1/games/" + game + "/replay"), ana.Send(game, object{"type": "leave"}),
		} {
			reply.Refused(http.StatusServiceUnavailable, protocol.Unavailable)
			assert.Contains(t, string(reply.Body), "the archive "+string(fault))
			assert.NotContains(t, string(reply.Body), server.Flags.Data)
		}
	}

	whole, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(file, whole[:len(whole)-1], 0o600))
	requireNamed(decider.FileDamaged)
	require.NoError(t, os.Remove(file))
	requireNamed(decider.FileMissing)
	said, err := checked(t, server.Flags.Data)
	require.ErrorIs(t, err, standalone.ErrDamaged)
	assert.Contains(t, said, file)
	backup := operator.Backup{File: filepath.Join(t.TempDir(), "backup.zip"), Installation: folder(server.Flags.Data)}
	require.ErrorContains(t, backup.Run(t.Context(), quiet), file)
	require.NoError(t, os.WriteFile(file, whole, 0o600))

	// A file stands in the folder's way, and the caches are lost as well.
	require.NoError(t, server.Stop())
	dir := filepath.Join(server.Flags.Data, "archive")
	require.NoError(t, errors.Join(os.Rename(dir, dir+".away"), os.WriteFile(dir, nil, 0o600), os.RemoveAll(filepath.Join(server.Flags.Data, "cache"))))
	server.Restart()
	requireNamed(decider.OutOfReach)
	ana.Get("/v1/games/"+game).Refused(http.StatusServiceUnavailable, protocol.Unavailable)
	cup.Get("").Refused(http.StatusServiceUnavailable, protocol.Unavailable)
	assert.Contains(t, string(final.Get("/championship").OK().Body), cup.ID)
	ana.Get("/v1/games/neverwas").Refused(http.StatusNotFound, protocol.NotFound)
	ana.Get("/v1/tournaments").OK()
	meanwhile, _ := finished(t, server)
	ana.Get("/v1/games/" + meanwhile + "/record").OK()

	require.NoError(t, errors.Join(os.Remove(dir), os.Rename(dir+".away", dir)))
	awaitArchived(t, server, gameKey(meanwhile))
	ana.Get("/v1/games/" + game + "/record").OK()
	apptest.Until(t, "the list has the tournament again", func() bool { return strings.Contains(string(ana.Get("/v1/tournaments").OK().Body), cup.ID) })
}

func TestACrashAtAnyStepOfArchivingLosesAndDoublesNothing(t *testing.T) {
	t.Parallel()
	server, ctx := apptest.Start(t), t.Context()
	files, err := archive.Open(server.Bus, "", server.Flags.Data)
	require.NoError(t, err)
	logs := map[string][]decider.Stored{}
	for _, step := range []string{"written", "listed", "its end is removed", "its start is removed", "removed behind a snapshot"} {
		game, _ := finished(t, server)
		log, err := server.Bus.Log(ctx, gameKey(game))
		require.NoError(t, err)
		logs[game] = log
		archived, err := files.Write(ctx, log)
		require.NoError(t, err)
		if step == "written" {
			continue
		}
		partition := server.Bus.Partition(archived.Partition)
		require.NoError(t, partition.NoteArchiving(ctx, archived.LastSeq))
		require.NoError(t, server.Bus.AddToCatalog(ctx, archived))
		removed := map[string][]decider.Stored{"its end is removed": log[4:], "its start is removed": log[:4], "removed behind a snapshot": log}[step]
		for _, stored := range removed {
			require.NoError(t, partition.Events.Delete(ctx, stored.Seq))
		}
		if len(removed) == len(log) {
			saveSnapshotOf(t, server.Bus, log[:4])
		}
	}
	requireWhole := func() {
		for game, log := range logs {
			read, err := server.Bus.Log(ctx, gameKey(game))
			require.NoError(t, err)
			require.Len(t, read, len(log))
			for i := range log {
				assert.Equal(t, string(log[i].Data), string(read[i].Data))
			}
			assert.Equal(t, protocol.PhaseOver, server.Spectator().View(game).Phase)
			server.SignUp("Late").Send(game, object{"type": "join"}).Refused(http.StatusConflict, protocol.AlreadyStarted)
			assert.Equal(t, 1, resultsOf(t, server.Bus, game))
		}
	}
	server.Restart()
	requireWhole()

	archivingAtOnce(&server.Flags)
	server.Restart()
	for game := range logs {
		awaitArchived(t, server, gameKey(game))
	}
	requireWhole()
	assert.Len(t, awaitFiles(t, 1, server.Flags.Data, "archive", "*", "*"), len(logs))
	assert.NotContains(t, server.Logs.String(), "parked")
}

// saveSnapshotOf stores a snapshot in which a log has come only so far.
func saveSnapshotOf(t *testing.T, conn *bus.Conn, log []decider.Stored) {
	early := ledger.New(app.Kinds())
	for _, stored := range log {
		require.NoError(t, early.Recover(stored, nil))
	}
	snapshot, err := early.Snapshot()
	require.NoError(t, err)
	require.NoError(t, conn.SaveSnapshot(t.Context(), ledger.SnapshotName(conn.PartitionOf(log[0].Key.ID)), snapshot))
}

func TestBackupsCoverTheArchiveAndARestoreSetsLaterLogsAside(t *testing.T) {
	t.Parallel()
	site, place, kept := apptest.Start(t, archivingAtOnce), t.TempDir(), t.TempDir()
	old, _ := finished(t, site)
	awaitArchived(t, site, gameKey(old))
	record := site.Spectator().Get("/v1/games/" + old + "/record").OK().Body
	cup, game, entrants := seatedCup(t, site)
	byHand := filepath.Join(kept, "by-hand.zip")
	require.NoError(t, (&operator.Backup{File: byHand, Installation: folder(site.Flags.Data)}).Run(t.Context(), quiet))

	backingUpTo(place, time.Second, time.Second)(&site.Flags)
	site.Restart()
	first := awaitFiles(t, 1, place, "*.zip")[0]
	copied := awaitFiles(t, 1, place, "archived", "*", "*", "*"+old+"*")[0]
	made, err := os.Stat(copied)
	require.NoError(t, err)
	site.Finish(game, entrants...)
	awaitArchived(t, site, gameKey(game))
	firstRecord := site.Spectator().Get("/v1/games/" + game + "/record").OK().Body
	apptest.Until(t, "a backup lists the tournament and its game too", func() bool {
		made := awaitFiles(t, 1, place, "*.zip")
		listed, _ := storage.ArchivedIn(t.Context(), places.Folder(place), filepath.Base(made[len(made)-1]))
		return len(listed) == 3
	})
	still, err := os.Stat(copied)
	require.NoError(t, err)
	assert.True(t, os.SameFile(made, still), "it is copied only once")

	// The machine is lost, and only the place is left.
	require.NoError(t, site.Stop())
	scheduled := awaitFiles(t, 1, place, "*.zip")
	data, said := restored(t, scheduled[len(scheduled)-1], "")
	assert.Contains(t, said, "archived logs. Copied")
	elsewhere := apptest.Start(t, func(flags *standalone.Serve) { flags.Data = data })
	assert.Equal(t, record, elsewhere.Spectator().Get("/v1/games/"+old+"/record").OK().Body)

	site.Restart()
	require.NoError(t, (&operator.Prune{Before: "2200-01-01", Installation: folder(site.Flags.Data)}).Run(t.Context(), quiet))
	apptest.Until(t, "the copy goes with the last backup that lists it", func() bool {
		_, err := os.Stat(copied)
		return errors.Is(err, os.ErrNotExist)
	})
	assert.NoFileExists(t, first)
	require.NoError(t, errors.Join(site.Stop(), elsewhere.Stop()))

	// The backup from mid-tournament meets an archive that has the tournament's end.
	var console strings.Builder
	restore := &operator.Restore{File: byHand, Installation: folder(apptest.DataFolder(t))}
	restore.Archive = filepath.Join(data, "archive")
	require.NoError(t, os.Remove(awaitFiles(t, 1, restore.Archive, "*", "*"+old+"*")[0]))
	require.NoError(t, restore.Run(t.Context(), printing(&console)))
	assert.Contains(t, console.String(), "Copied 1 ")
	assert.Contains(t, console.String(), "Set aside")
	site.Flags.Data, site.Flags.Archive, site.Flags.BackupTo = restore.Data, restore.Archive, ""
	site.Restart()
	assert.Equal(t, record, site.Spectator().Get("/v1/games/"+old+"/record").OK().Body)
	require.NotEqual(t, protocol.PhaseOver, entrants[0].View(game).Phase)
	entrants[0].Send(game, choose(1, "sabotage")).OK()
	entrants[0].Send(game, choose(1, "build")).OK()
	site.Finish(game, entrants...)
	cup.Await(apptest.Over)
	awaitArchived(t, site, gameKey(game))
	assert.NotEqual(t, firstRecord, site.Spectator().Get("/v1/games/"+game+"/record").OK().Body)
	said, err = checked(t, site.Flags.Data)
	require.NoError(t, err, "the commands find the archive with no flag: %s", said)
	require.NoError(t, site.Stop())
}
