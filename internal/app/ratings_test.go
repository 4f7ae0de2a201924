package app_test

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app/operator"
	"hellapagos/internal/people/names"
	"hellapagos/internal/people/rating"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/results"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

// playQuickMatch fills a table from the queue, and gives its last view.
func playQuickMatch(t *testing.T, server *apptest.Server, players []*apptest.Client) protocol.View {
	games := map[string]string{}
	apptest.Until(t, "everyone is seated", func() bool {
		for _, player := range players {
			var status struct{ Game string }
			if games[player.ID] == "" {
				player.Do(http.MethodPut, "/v1/quick-match", nil).OK().Into(&status)
			}
			if status.Game != "" {
				games[player.ID] = status.Game
			}
		}
		return len(games) == len(players)
	})
	return server.Finish(games[players[0].ID], players...)
}

func TestOnlyATournamentOfThePlainContestIsRated(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	var players []*apptest.Client
	for _, name := range []string{"Sara", "Omid", "Lena"} {
		players = append(players, server.SignUp(name))
	}
	var game string
	for _, rules := range []object{{"preset": "long"}, {"preset": "rulebook"}, {"options": object{"max_rounds": 1}}, {}} {
		rules["format"], rules["rounds"] = "swiss", 1
		event := players[0].Host(object{"table_size": 3, "stages": []object{rules}})
		for _, player := range players {
			event.As(player).Send("join").OK()
		}
		event.Send("start").OK()
		game = event.Await(func(seen protocol.Tournament) bool {
			return seen.You.Game != "" && players[0].Get("/v1/games/"+seen.You.Game).Status == http.StatusOK
		}).You.Game
		server.Finish(game, players...)
		assert.Equal(t, protocol.PresetContest, event.Await(apptest.Over).Preset)
	}
	var page protocol.PlayerPage
	apptest.Until(t, "the last game is rated", func() bool {
		players[0].Get("/v1/players/" + players[0].ID).OK().Into(&page)
		return len(page.Recent) > 0 && page.Recent[0].Game == game
	})
	assert.Equal(t, 1, page.Games)
}

func TestRatingsFollowQuickMatchesAndSurviveARebuild(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	private, players := server.Game(6, nil)
	server.Finish(private, players...)
	anyone := server.Spectator()
	pageOf := func(id string) (page protocol.PlayerPage) {
		anyone.Get("/v1/players/" + id).OK().Into(&page)
		return page
	}
	board := func(query string) (page protocol.Leaderboard) {
		anyone.Get("/v1/leaderboard" + query).OK().Into(&page)
		return page
	}

	view := playQuickMatch(t, server, players)
	apptest.Until(t, "the game is rated", func() bool { return board("").Total == 6 })
	won := make([]bool, 6)
	for _, seat := range view.Winners {
		won[seat] = true
	}
	for seat, want := range rating.Rate(slices.Repeat([]rating.Skill{rating.Newcomer()}, 6), won) {
		page := pageOf(view.Seats[seat].Player)
		assert.Equal(t, want, rating.Skill{Mu: page.Mu, Sigma: page.Sigma})
		assert.Equal(t, view.Seats[seat].Name, page.Name)
		require.Len(t, page.Recent, 1, "the private game is not rated")
		assert.Equal(t, view.Game, page.Recent[0].Game)
		assert.Equal(t, won[seat], page.Recent[0].Won)
		assert.InDelta(t, page.Rating, page.Recent[0].Change, 1e-9)
	}
	before := board("")
	first := board("?limit=4")
	assert.Equal(t, before.Players, append(first.Players, board("?after="+first.Next).Players...))
	sought := "?q=" + url.QueryEscape(strings.ToUpper(players[0].Name))
	assert.Equal(t, []protocol.RatedPlayer{pageOf(players[0].ID).RatedPlayer}, board(sought).Players)
	assert.Zero(t, board("?q=nobody").Total)

	answers := func() (bodies []string) {
		for _, path := range []string{"/v1/leaderboard", "/v1/leaderboard" + sought, "/v1/players/" + players[0].ID, "/v1/me/games"} {
			bodies = append(bodies, string(players[0].Get(path).OK().Body))
		}
		return bodies
	}
	answered := answers()
	rebuild := operator.Rebuild{Installation: operator.Installation{Data: server.Flags.Data}}
	require.NoError(t, rebuild.Run(t.Context(), operator.Console{Stdout: io.Discard}))
	written := func() []any {
		cached, unread := os.ReadFile(filepath.Join(server.CacheDir, "history.db-wal"))
		vault, err := server.Bus.Store().Extent(t.Context())
		require.NoError(t, errors.Join(unread, err))
		return []any{cached, vault}
	}
	beforeReads := written()
	assert.Equal(t, answered, answers())
	assert.Equal(t, beforeReads, written(), "no read writes")

	searchable := names.Searchable(players[0].Name)
	require.NotEmpty(t, filesHolding(t, server.CacheDir, searchable))
	players[0].Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	assert.Empty(t, filesHolding(t, server.CacheDir, searchable))
	erased := pageOf(players[0].ID)
	assert.Empty(t, erased.Name)
	assert.Zero(t, board(sought).Total)
	assert.Equal(t, erased.RatedPlayer, board("").Players[erased.Rank-1])

	assert.Zero(t, pageOf(server.SignUp("Newcomer").ID).Rank)
	anyone.Get("/v1/players/nobody").Refused(http.StatusNotFound, protocol.NotFound)
	anyone.Get("/v1/players/a.*").Refused(http.StatusNotFound, protocol.NotFound)
	assert.Equal(t, protocol.Malformed, anyone.Get("/v1/leaderboard?limit=0").Code())
	assert.Empty(t, board("?after=9223372036854775807").Players)
}

func TestAStoppedProjectorsCacheLearnsOfRenamesBansAndErasures(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	result := protocol.Result{Game: "game", Ending: protocol.Sailed, Rounds: 1, Origin: &protocol.Origin{Kind: protocol.OriginQuickMatch}}
	players := map[string]*apptest.Client{}
	for _, name := range []string{"Erasmus", "Hidalgo", "Bandini", "Renata"} {
		players[name] = server.SignUp(name)
		result.Seats = append(result.Seats, protocol.SeatResult{Player: players[name].ID})
	}
	encoded, _ := json.Marshal(result)
	require.NoError(t, results.NewIndex(server.Bus).Store(t.Context(), decider.Key{Kind: decider.Game, ID: result.Game}, results.Stored{Result: encoded}))
	found := func(query string) int {
		var page protocol.Leaderboard
		server.Spectator().Get("/v1/leaderboard?q=" + query).OK().Into(&page)
		return page.Total
	}
	require.Equal(t, 4, found("a"))
	require.NoError(t, server.Stop())
	kept := t.TempDir()
	require.NoError(t, os.CopyFS(kept, os.DirFS(server.CacheDir)))

	server.Restart()
	moderator := server.SignUp("Moderator")
	appoint := operator.AddModerator{OnPlayer: operator.OnPlayer{Player: moderator.ID, Installation: operator.Installation{Data: server.Flags.Data}}}
	require.NoError(t, appoint.Run(t.Context()))
	apptest.Until(t, "they are a moderator", func() bool { return moderator.Get("/v1/moderation/log").Status == http.StatusOK })
	players["Erasmus"].Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	players["Renata"].Do(http.MethodPatch, "/v1/me", object{"name": "Roxana"}).OK()
	for name, action := range map[string]string{"Hidalgo": "hide_name", "Bandini": "ban"} {
		moderator.Post("/v1/moderation/actions", object{"type": action, "player": players[name].ID, "reason": "rude"}).Expect(http.StatusNoContent)
	}
	check := func() {
		t.Helper()
		assert.NotRegexp(t, "Erasmus|Hidalgo|Bandini|Renata", string(server.Spectator().Get("/v1/leaderboard").OK().Body))
		assert.Contains(t, string(players["Hidalgo"].Get("/v1/me/games").OK().Body), "Roxana")
		assert.Equal(t, []int{3, 1, 1}, []int{found(""), found("a"), found("roxana")})
		for _, name := range []string{"erasmus", "hidalgo", "bandini"} {
			assert.Empty(t, filesHolding(t, server.CacheDir, name[1:]), "with or without its capital")
		}
	}
	check()
	require.NoError(t, errors.Join(server.Stop(), os.RemoveAll(server.CacheDir), os.CopyFS(server.CacheDir, os.DirFS(kept))))
	server.Restart()
	check()
}
