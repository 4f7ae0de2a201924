package app_test

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app/operator"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/reactor"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/internal/tournament/rules"
)

// lived is a server on which every list has something in it.
type lived struct {
	*apptest.Server
	// reader is a moderator, an organiser and a rated player.
	reader *apptest.Client
	// ids has what may stand for {id} after each first part of a path.
	ids map[string]string
}

func newLived(t *testing.T) lived {
	server := apptest.Start(t)
	players := []*apptest.Client{server.SignUp("Ada"), server.SignUp("Bo"), server.SignUp("Cyrus")}
	reader, spammer := players[0], server.SignUp("Spammer")
	server.Moderate(sanction.AddModerator, reader)
	var season protocol.SeasonSummary
	reader.Post("/v1/seasons", object{"name": "Spring"}).Expect(http.StatusCreated).Into(&season)
	plan := apptest.Swiss(1, 3)
	plan["public"], plan["season"] = true, season.ID
	event := reader.Host(plan)
	for _, player := range players {
		event.As(player).Send("join").OK()
	}
	event.Send("start").OK()
	game := event.Await(func(seen protocol.Tournament) bool { return seen.You.Game != "" }).You.Game
	apptest.Until(t, "the game exists", func() bool { return reader.Get("/v1/games/"+game).Code() == "" })
	server.Finish(game, players...)
	event.Await(apptest.Over)
	reader.Host(object{"public": true, "starts_at": time.Now().Add(time.Hour)})
	scam := spammer.Host(object{"public": true})
	reader.Post("/v1/players/"+spammer.ID+"/reports", object{"reason": "Spam"}).Expect(http.StatusNoContent)
	reader.Post("/v1/moderation/actions", object{"type": "unlist", "tournament": scam.ID, "reason": "A scam"}).Expect(http.StatusNoContent)
	apptest.Until(t, "the game is rated", func() bool { return bytes.Contains(reader.Get("/v1/leaderboard").Body, []byte("Cyrus")) })
	return lived{server, reader, map[string]string{"games": game, "tournaments": event.ID, "seasons": season.ID, "players": reader.ID}}
}

func TestRebuildRemakesEveryListSearchAndRating(t *testing.T) {
	t.Parallel()
	site := newLived(t)
	before := map[string]string{}
	for path, holds := range map[string]string{
		"/v1/tournaments": site.ids["tournaments"], "/v1/tournaments?mine=true": site.ids["tournaments"], "/v1/tournaments?limit=1": "next",
		"/v1/seasons/" + site.ids["seasons"]: site.ids["tournaments"], "/v1/seasons/" + site.ids["seasons"] + "/standings": "Cyrus",
		"/v1/leaderboard": "Bo", "/v1/leaderboard?q=cyr": "Cyrus", "/v1/players/" + site.reader.ID: "rating",
		"/v1/me/games": site.ids["games"], "/v1/moderation/log": "A scam",
	} {
		before[path] = string(site.reader.Get(path).OK().Body)
		require.Contains(t, before[path], holds, path)
	}
	answersAsBefore := func() {
		for path, answer := range before {
			assert.JSONEq(t, answer, string(site.reader.Get(path).OK().Body), path)
		}
	}
	rebuild := operator.Rebuild{Installation: folder(site.Flags.Data)}

	require.NoError(t, site.Stop())
	require.NoError(t, os.RemoveAll(site.CacheDir))
	require.NoError(t, rebuild.Run(t.Context(), quiet))
	site.Restart()
	answersAsBefore()

	lists, err := sql.Open("sqlite", filepath.Join(site.CacheDir, "tournaments.db"))
	require.NoError(t, err)
	_, err = lists.ExecContext(t.Context(), `PRAGMA busy_timeout = 10000; DELETE FROM tournaments`)
	require.NoError(t, errors.Join(err, lists.Close()))
	require.NotContains(t, string(site.reader.Get("/v1/tournaments").OK().Body), site.ids["tournaments"])
	require.NoError(t, rebuild.Run(t.Context(), quiet))
	answersAsBefore()
}

func TestNoReadWrites(t *testing.T) {
	t.Parallel()
	site := newLived(t)
	require.NoError(t, reactor.Settle(t.Context(), site.Bus, rules.Log(site.ids["tournaments"])))
	apptest.Until(t, "the tournament's result is stored", func() bool {
		extent, err := site.Bus.Results().Extent(t.Context())
		return err == nil && extent.Messages == 2
	})
	// After a restart nothing is in memory, so each read does all of its work.
	site.Restart()
	ends := func() (last []uint64) {
		streams := []bus.Stream{site.Bus.Store(), site.Bus.Chat(), site.Bus.Results()}
		for partition := range site.Bus.Partitions() {
			streams = append(streams, site.Bus.Partition(partition).Events)
		}
		for _, stream := range streams {
			extent, err := stream.Extent(t.Context())
			require.NoError(t, err)
			last = append(last, extent.LastSeq)
		}
		return last
	}
	var document struct {
		Paths map[string]map[string]json.RawMessage
	}
	site.reader.Get("/openapi.json").OK().Into(&document)
	before, answered := ends(), 0
	for path, methods := range document.Paths {
		if get := methods["get"]; get == nil || bytes.Contains(get, []byte("text/event-stream")) || strings.HasSuffix(path, "socket") {
			continue
		}
		filled := strings.NewReplacer("{id}", site.ids[strings.Split(path, "/")[2]], "{round}", "1", "{table}", "1").Replace(path)
		if site.reader.Get(filled).Status == http.StatusOK {
			answered++
		}
		require.Equal(t, before, ends(), "GET %s wrote", path)
	}
	assert.Greater(t, answered, 30)
}
