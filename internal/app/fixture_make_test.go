package app_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/app/operator"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

// makeFixture stores one of everything. Chat is stored and not checked, as it expires.
func makeFixture(t *testing.T, dir string) {
	server := apptest.Start(t)
	installation := folder(server.Flags.Data)
	made := fixture{Replies: map[string]json.RawMessage{}}
	made.Pruned, made.Players = finished(t, server)
	require.NoError(t, (&operator.Prune{Before: time.Now().Format(time.RFC3339Nano), Installation: installation}).Run(t.Context(), quiet))
	host, rules := made.Players[0], object{"boat_wood": 2, "boat_seats": 2}
	table := func(record string) string {
		game := host.Create(object{"record": record, "options": rules, "timers": object{"choose": 86400}})
		for _, player := range made.Players[1:] {
			player.Send(game, object{"type": "join", "entropy": player.ID}).OK()
		}
		host.Send(game, object{"type": "start"}).OK()
		host.Send(game, object{"type": "say", "text": "سلام"}).OK()
		return game
	}
	tournament := func() apptest.Tournament {
		plan := apptest.Swiss(1, 3)
		plan["options"] = rules
		event := host.Host(plan)
		event.Post("/roster", "name,team,rating\nآرش,North,1500\n").OK()
		for _, player := range made.Players {
			event.As(player).Send("join").OK()
		}
		event.Send("announce", "text", "Welcome").OK()
		event.Send("start").OK()
		apptest.Until(t, "its table exists", func() bool {
			tables := event.Tables()
			return len(tables) > 0 && host.Get("/v1/games/"+tables[0].Game).Code() == ""
		})
		return event
	}
	paths := []string{"/v1/me", "/v1/leaderboard", "/v1/players/" + host.ID}
	for _, record := range []string{"open", "sealed"} {
		game := table(record)
		server.Finish(game, made.Players...)
		paths = append(paths, "/v1/games/"+game, "/v1/games/"+game+"/history")
	}
	over := tournament()
	server.Finish(over.Tables()[0].Game, made.Players...)
	over.Await(apptest.Over)
	for _, route := range []string{"", "/standings", "/entrants", "/tables", "/audit"} {
		paths = append(paths, "/v1/tournaments/"+over.ID+route)
	}
	waiting := tournament()
	waiting.Send("pause").OK()
	host.Await(waiting.Tables()[0].Game, func(view protocol.View) bool { return view.Paused })
	made.Waiting, made.Live = waiting.ID, table("open")
	made.MoveVersion = host.Send(made.Live, withID("move", choose(1, "sabotage"))).Version()

	server.Restart()
	for _, path := range paths {
		made.Replies[path] = host.Get(path).OK().Body
	}
	require.NoError(t, os.MkdirAll(dir, 0o755))
	require.NoError(t, (&operator.Backup{File: filepath.Join(dir, "backup.zip"), Installation: installation}).Run(t.Context(), quiet))
	require.NoError(t, server.Stop())

	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	require.NoError(t, archive.AddFS(os.DirFS(server.Flags.Data)))
	require.NoError(t, archive.Close())
	replies, err := json.Marshal(made)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "data.zip"), packed.Bytes(), 0o644))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "replies.json"), append(replies, '\n'), 0o644))
}
