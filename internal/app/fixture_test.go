package app_test

import (
	"archive/zip"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app/operator"
	"hellapagos/internal/app/standalone"
	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

var writeFixture = flag.Bool("write-fixture", false, "store this release's format under testdata, if it is not there yet")

// fixture is what a release answered of the data stored beside it. It is never made again.
type fixture struct {
	Players []*apptest.Client
	// Replies are the first player's, by path.
	Replies               map[string]json.RawMessage
	Live, Waiting, Pruned string
	MoveVersion           int
	// The rest is empty in format 1. RecoveryCode is the second player's, and Banned is by the reason.
	Weekly, RecoveryCode string
	Banned               map[string]*apptest.Client
}

func TestWhatEveryReleaseStoredOpensWhole(t *testing.T) {
	t.Parallel()
	current := filepath.Join("testdata", "format-"+strconv.Itoa(events.Format))
	if _, err := os.Stat(current); *writeFixture && err != nil {
		makeFixture(t, current)
	}
	require.DirExists(t, filepath.Join("testdata", "format-"+strconv.Itoa(events.Format-1)),
		"a released format needs a fixture: run this test with -write-fixture at the release")
	dirs, err := filepath.Glob("testdata/format-*")
	require.NoError(t, err)
	for _, dir := range dirs {
		t.Run(dir+"/data", func(t *testing.T) {
			t.Parallel()
			files, err := zip.OpenReader(filepath.Join(dir, "data.zip"))
			require.NoError(t, err)
			defer files.Close()
			data := apptest.DataFolder(t)
			require.NoError(t, os.CopyFS(data, files))
			checkFixture(t, dir, data)
		})
		t.Run(dir+"/backup", func(t *testing.T) {
			t.Parallel()
			restore := operator.Restore{File: filepath.Join(dir, "backup.zip"), Installation: folder(apptest.DataFolder(t))}
			require.NoError(t, restore.Run(t.Context(), quiet))
			checkFixture(t, dir, restore.Data)
		})
	}
}

func checkFixture(t *testing.T, dir, data string) {
	var want fixture
	stored, err := os.ReadFile(filepath.Join(dir, "replies.json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(stored, &want))
	server := apptest.Start(t, func(flags *standalone.Serve) { flags.Data = data })
	for i, player := range want.Players {
		want.Players[i] = player.At(server.Site)
	}
	host := want.Players[0]
	for path, reply := range want.Replies {
		var then, now any
		require.NoError(t, json.Unmarshal(reply, &then))
		host.Get(path).OK().Into(&now)
		if fields, _ := then.(map[string]any); strings.HasPrefix(path, "/v1/tournaments/") {
			// A tournament's log moves on by itself: it hears of the outage, and of what moderators did.
			// Its chat closes a day after its end.
			delete(fields, "version")
			you, _ := fields["you"].(map[string]any)
			delete(you, "chat")
		}
		assert.Equal(t, then, apptest.OnlyFieldsOf(then, now), path)
	}
	host.Get("/v1/games/"+want.Pruned).Refused(404, protocol.NotFound)

	assert.Equal(t, want.MoveVersion, host.Send(want.Live, withID("move", choose(1, "sabotage"))).Version())
	assert.Equal(t, []protocol.Action{"sabotage"}, host.View(want.Live).You.Move.Actions)
	server.Finish(want.Live, want.Players...)

	waiting := apptest.Tournament{TournamentCreated: protocol.TournamentCreated{ID: want.Waiting}}.As(host)
	waiting.Send("resume").OK()
	for _, table := range waiting.Tables() {
		server.Finish(table.Game, want.Players...)
	}
	waiting.Await(apptest.Over)
	for reason, banned := range want.Banned {
		refusal := banned.At(server.Site).Post("/v1/games", object{})
		refusal.Refused(403, protocol.Banned)
		assert.Contains(t, string(refusal.Body), reason)
	}
	if want.Weekly != "" {
		signedInAs(t, server, want.Players[1], recoverBy(server, want.RecoveryCode))
		weekly := apptest.Tournament{TournamentCreated: protocol.TournamentCreated{ID: want.Weekly}}.As(host)
		weekly.Send("add_bots", "count", 3).OK()
		weekly.Send("start").OK()
		weekly.Await(func(seen protocol.Tournament) bool { return seen.RepeatedAs != "" })
	}
	assert.NotContains(t, server.Logs.String(), "parked")

	// A token that the release signed does all that a new one can.
	assert.Contains(t, gamesOf(host, ""), want.Live+" over")
	signedInAs(t, server, host, recoverBy(server, recoveryCode(host)))
}
