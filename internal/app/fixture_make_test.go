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

	paths = append(paths, made.addClub()...)
	paths = append(paths, made.addModeration(t, server)...)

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

// addClub stores a season with a weekly event that is years away, and an entrant's answer.
func (made *fixture) addClub() (paths []string) {
	host := made.Players[0]
	var season protocol.SeasonSummary
	host.Post("/v1/seasons", object{"name": "Winter"}).Expect(201).Into(&season)
	event := host.Host(object{
		"name": "Weekly", "public": true, "season": season.ID, "description": "Bring snacks", "question": "Which club?",
		"conditions": object{"password": "raft"}, "starts_at": time.Now().AddDate(9, 0, 0), "repeat": object{"every": "week", "zone": "Asia/Tehran"},
	})
	event.As(made.Players[1]).Send("join", "password", "raft", "answer", "North").OK()
	event.Send("add_organiser", "player", made.Players[2].ID).OK()
	made.Weekly, made.RecoveryCode = event.ID, recoveryCode(made.Players[1])
	return []string{
		"/v1/seasons", "/v1/seasons/" + season.ID, "/v1/tournaments", "/v1/tournaments?mine=true",
		"/v1/tournaments/" + event.ID, "/v1/tournaments/" + event.ID + "/entrants",
	}
}

// addModeration stores each kind of sanction. Reports are not checked, as they expire.
func (made *fixture) addModeration(t *testing.T, server *apptest.Server) (paths []string) {
	host := made.Players[0]
	require.NoError(t, (&operator.AddModerator{OnPlayer: operator.OnPlayer{Player: host.ID, Installation: folder(server.Flags.Data)}}).Run(t.Context()))
	forGood, forYears, pardoned, hidden := server.SignUp("Spam"), server.SignUp("Rude"), server.SignUp("Sorry"), server.SignUp("Crude")
	scam := hidden.Host(object{"name": "Free money", "public": true})
	made.Players[1].Post("/v1/players/"+forGood.ID+"/reports", object{"reason": "Spam"}).Expect(204)
	for _, action := range []object{
		{"type": "ban", "player": forGood.ID, "reason": "Spam"},
		{"type": "ban", "player": forYears.ID, "reason": "توهین", "seconds": 9 * 365 * 24 * 3600},
		{"type": "ban", "player": pardoned.ID, "reason": "A mistake"},
		{"type": "unban", "player": pardoned.ID},
		{"type": "hide_name", "player": hidden.ID},
		{"type": "unlist", "tournament": scam.ID, "reason": "A scam"},
	} {
		host.Post("/v1/moderation/actions", action).Expect(204)
	}
	made.Banned = map[string]*apptest.Client{"Spam": forGood, "توهین": forYears}
	return []string{"/v1/moderation/log", "/v1/players/" + pardoned.ID, "/v1/tournaments/" + scam.ID}
}
