//go:build system && unix

package compat_test

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

// played is what playEverything has left on a server.
type played struct {
	host  *apptest.Client
	games []string
	// paths answer the same for good.
	paths []string
}

// playEverything finishes rated games with both kinds of record, and tournaments of bots at small and large tables.
func playEverything(t *testing.T, site *apptest.Site) played {
	p := played{paths: []string{"/v1/me", "/v1/leaderboard"}}
	for _, record := range []string{"open", "sealed"} {
		game, players := site.Game(4, apptest.Object{"record": record})
		players[0].Send(game, apptest.Object{"type": "say", "text": "سلام"}).OK()
		site.Finish(game, players...)
		p.host, p.games = players[0], append(p.games, game)
		p.paths = append(p.paths, "/v1/players/"+p.host.ID)
	}
	for _, size := range []int{3, 5, 8, 10} {
		event := p.host.Host(apptest.Swiss(2, size))
		event.Send("add_bots", "count", 2*size).OK()
		event.Send("start").OK()
		event.Await(apptest.Over)
		require.Len(t, event.Standings(), 2*size)
		for _, route := range []string{"", "/standings", "/entrants", "/tables", "/audit"} {
			p.paths = append(p.paths, "/v1/tournaments/"+event.ID+route)
		}
		for _, table := range event.Tables() {
			p.games = append(p.games, table.Game)
		}
	}
	for _, game := range p.games {
		p.paths = append(p.paths, "/v1/games/"+game, "/v1/games/"+game+"/history")
	}
	return p
}

func (p played) replies(site *apptest.Site) map[string]any {
	replies := map[string]any{}
	for _, path := range p.paths {
		var reply any
		p.host.At(site).Get(path).OK().Into(&reply)
		replies[path] = reply
	}
	return replies
}

func TestWhatTheReleaseWroteAnswersTheSameAndVerifies(t *testing.T) {
	t.Parallel()
	old := serve(t, *release, apptest.DataFolder(t))
	p := playEverything(t, old.Site)
	old.Restart()
	then := p.replies(old.Site)
	records := map[string][]byte{}
	for _, game := range p.games {
		records[game] = p.host.Get("/v1/games/" + game + "/record").OK().Body
	}
	old.Kill()

	server := serve(t, *today, old.Data)
	assert.Equal(t, then, apptest.OnlyFieldsOf(then, p.replies(server.Site)))
	verify := func(record []byte) (string, error) {
		file := filepath.Join(t.TempDir(), "record.ndjson")
		require.NoError(t, os.WriteFile(file, record, 0o600))
		return run(t, *today, "hellapagos", "verify", file)
	}
	for game, record := range records {
		assert.Equal(t, string(record), string(p.host.At(server.Site).Get("/v1/games/"+game+"/record").OK().Body))
		said, err := verify(record)
		require.NoError(t, err, said)
	}

	_, err := verify(bytes.Replace(records[p.games[0]], []byte(`"seat":1`), []byte(`"seat":2`), 1))
	require.Error(t, err, "a changed record verifies")
	encoded, err := json.Marshal(then)
	require.NoError(t, err)
	var planted any
	require.NoError(t, json.Unmarshal(bytes.Replace(encoded, []byte(`"rank":1`), []byte(`"rank":2`), 1), &planted))
	assert.NotEqual(t, then, apptest.OnlyFieldsOf(then, planted), "a changed standing goes unnoticed")
}

// blocks reads the files that hold the lasting streams' records.
func blocks(t *testing.T, data string) map[string]string {
	paths, err := filepath.Glob(filepath.Join(data, "jetstream/*/streams/*/msgs/*.blk"))
	require.NoError(t, err)
	contents := map[string]string{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		// NATS gives an empty file a new number at each start.
		if len(content) > 0 && !strings.Contains(path, "CMD_") {
			contents[path] = string(content)
		}
	}
	require.NotEmpty(t, contents)
	return contents
}

func TestTheReleaseRefusesAMigratedFolderAndChangesNothing(t *testing.T) {
	t.Parallel()
	server := serve(t, *release, apptest.DataFolder(t))
	game, players := server.Game(3, apptest.Object{"timers": apptest.Object{"choose": 600}})
	players[0].Move(game)
	server.Kill()
	server = serve(t, *today, server.Data)
	players[1].At(server.Site).Move(game)
	server.Kill()

	before := blocks(t, server.Data)
	said, err := run(t, *release, "hellapagos", "serve", "--data", server.Data, "--listen", "127.0.0.1:0")
	require.Error(t, err)
	assert.Contains(t, said, "its data is in format 3, and this release reads up to format 2; run a newer release")
	assert.Equal(t, before, blocks(t, server.Data))

	server.Restart()
	for i := range players {
		players[i] = players[i].At(server.Site)
	}
	assert.Equal(t, protocol.PhaseOver, server.Finish(game, players...).Phase)
}
