package api_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/people/moderation"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func unmet(t *testing.T, reply apptest.Response) string {
	t.Helper()
	reply.Refused(http.StatusForbidden, protocol.ConditionUnmet)
	var refusal protocol.Refusal
	reply.Into(&refusal)
	return refusal.Condition
}

func keysIn(t *testing.T, server *apptest.Server, bucket string) (keys []string) {
	require.NoError(t, vault.NewBucket(server.Bus, bucket).Each(t.Context(), ">", 0, func(key string, _ []byte, _ uint64) error {
		keys = append(keys, key)
		return nil
	}))
	return keys
}

func TestEachConditionIsNamedWhenItIsMissed(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	owner, sara, program := server.SignUp("Organiser"), server.SignUp("Sara"), server.Spectator()
	program.Post("/v1/players", object{"name": "Deep Raft", "bot": true}).Expect(http.StatusCreated).Into(program)
	sara.Post("/v1/me/recovery-code", nil).Expect(http.StatusCreated)
	owner.Post("/v1/tournaments", object{"name": "Closed", "conditions": object{"provider": true}}).Refused(http.StatusUnprocessableEntity, protocol.BadOption)
	under := func(key string, value any) apptest.Tournament {
		return owner.Host(object{"conditions": object{key: value}})
	}
	for key, value := range (object{"password": "sesame", "signed_in": true, "min_age_days": 1, "min_games": 1}) {
		assert.Equal(t, key, unmet(t, under(key, value).As(sara).Send("join")))
	}
	assert.Equal(t, "no_bots", unmet(t, under("no_bots", true).As(program).Send("join")))

	locked := under("password", "sesame")
	assert.Equal(t, "password", unmet(t, locked.As(sara).Send("join", "password", "Sesame")))
	locked.As(program).Send("join", "password", " sesame ").OK()
	assert.True(t, locked.Standings()[0].Program)
	assert.Equal(t, "sesame", locked.Overview().Conditions.Password)
	assert.Equal(t, protocol.Conditions{HasPassword: true}, locked.As(program).Overview().Conditions)

	single := under("max_per_network", 1)
	single.As(sara).Send("join").OK()
	assert.Equal(t, "max_per_network", unmet(t, single.As(owner).Send("join")))
	assert.NotEqual(t, locked.Entrants()[0].Network, single.Entrants()[0].Network)

	game, players := server.Game(3, object{"preset": "rulebook"})
	server.Finish(game, players...)
	seasoned := under("min_games", 1).As(players[0])
	apptest.Until(t, "the game counts", func() bool { return seasoned.Send("join").Status == http.StatusOK })
}

func TestErasureRemovesAnswersMessagesAndTags(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	event := server.SignUp("Organiser").Host(object{"question": "Your address?"})
	sara, omid := server.SignUp("Sara"), server.SignUp("Omid")
	event.As(sara).Send("join", "answer", "sara@example.org").OK()
	assert.Equal(t, "answer", unmet(t, event.As(omid).Send("join")))
	assert.Equal(t, "answer", unmet(t, event.As(omid).Send("join", "answer", "  ")))
	event.As(omid).Send("join", "answer", "none").OK()
	event.As(sara).Send("withdraw").OK()
	event.As(sara).Send("join").OK()
	event.Send("message", "entrant", 1, "text", "You have won").OK()
	assert.Equal(t, "Your address?", event.As(omid).Overview().Question)
	assert.Equal(t, "sara@example.org", event.Entrants()[0].Answer)
	assert.Equal(t, "You have won", event.As(sara).Overview().You.Messages[0].Text)
	assert.Empty(t, event.As(omid).Overview().You.Messages)
	var flags protocol.FlagsPage
	event.Get("/flags").OK().Into(&flags)
	assert.Equal(t, []int{1, 2}, flags.Flags[0].Entrants)
	event.As(sara).Get("/flags").Refused(http.StatusForbidden, protocol.NotHost)
	assert.False(t, onDisk(t, server.Flags.Data, "sara@example.org"))
	assert.False(t, onDisk(t, server.Flags.Data, `"address"`))

	sara.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	erased := event.Entrants()[0]
	assert.Empty(t, erased.Answer+erased.Network+erased.Name)
	assert.NotContains(t, string(event.Get("/audit").OK().Body), "You have won")
	assert.Len(t, keysIn(t, server, "tournament-answer"), 1, "only Omid's is left")
	assert.Len(t, keysIn(t, server, "tournament-tag"), 1, "Omid still bears the tag")
	omid.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	assert.Empty(t, keysIn(t, server, "tournament-tag"))
}

// seatThree starts a tournament of one table.
func seatThree(server *apptest.Server, called ...string) (event apptest.Tournament, game string, players []*apptest.Client) {
	plan := apptest.Swiss(1, 3)
	plan["public"] = true
	event = server.SignUp("Organiser").Host(plan)
	for i, name := range called {
		players = append(players, server.SignUp(name))
		event.As(players[i]).Send("join").OK()
	}
	event.Send("start").OK()
	return event, seatedGame(event, players[0]), players
}

func TestAHiddenNameLeavesEveryPublicPlace(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	event, game, players := seatThree(server, "Rudeword", "Marta", "M\u0430rt\u0430")
	for _, seat := range players[0].View(game).Seats {
		assert.Equal(t, players[seat.Entrant-1].ID, seat.Player)
		assert.Equal(t, seat.Entrant > 1, seat.Namesake)
	}
	say := func() apptest.Response { return players[0].Send(game, object{"type": "say", "text": "Hello"}) }
	say().OK()
	event.Send("mute", "entrant", 1).OK()
	say().Refused(http.StatusForbidden, protocol.Forbidden)
	event.Send("unmute", "entrant", 1).OK()
	for range 210 {
		say().OK()
	}
	event.As(players[1]).Send("call_organiser").OK()
	assert.Equal(t, game, event.Overview().You.Calls[0].Game)
	event.Send("close_call", "entrant", 2).OK()
	assert.False(t, event.As(players[1]).Overview().You.Called)
	server.Finish(game, players...)
	event.Await(apptest.Over)
	var review protocol.TableReview
	event.Get("/tables/1/1/review").OK().Into(&review)
	assert.Len(t, review.Chat, 211)

	cup, table := "/v1/tournaments/"+event.ID, "/v1/games/"+game
	shownAt := func() (paths []string) {
		for _, path := range []string{
			table, table + "/replay", table + "/chat", cup + "/tables", cup + "/desk",
			cup + "/standings", cup + "/standings.csv", cup + "/standings.ndjson",
		} {
			if strings.Contains(string(server.Spectator().Get(path).OK().Body), "Rudeword") {
				paths = append(paths, path)
			}
		}
		return paths
	}
	everywhere := shownAt()
	require.Len(t, everywhere, 8)
	event.Send("hide_name", "entrant", 1).OK()
	apptest.Until(t, "the name is gone", func() bool { return shownAt() == nil })
	assert.Contains(t, string(event.Get("/standings?q=rude").OK().Body), `"total":0`)
	assert.Equal(t, "Rudeword", event.Entrants()[0].Name)
	event.Send("show_name", "entrant", 1).OK()
	apptest.Until(t, "the name is back", func() bool { return len(shownAt()) == len(everywhere) })

	result, err := server.Bus.Results().Last(t.Context(), "result.*.tournament")
	require.NoError(t, err)
	assert.Contains(t, string(result.Data), `"status":"over"`)
}

func TestModeratorsActOnReportsAndUndo(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	event, game, players := seatThree(server, "Rudeword", "Sara", "Omid")
	rude, sara, moderator := players[0], players[1], server.SignUp("Moderator")
	rude.Send(game, object{"type": "say", "text": "Rude words"}).OK()
	server.Finish(game, players...)
	sara.Post("/v1/games/"+game+"/reports", object{"player": rude.ID}).Expect(http.StatusNoContent)
	sara.Post("/v1/players/"+rude.ID+"/reports", object{"reason": "The name"}).Expect(http.StatusNoContent)
	event.As(sara).Post("/reports", object{"reason": "No prize"}).Expect(http.StatusNoContent)
	assert.NotContains(t, string(event.Get("/reports").OK().Body), "No prize")

	act := func(action object) apptest.Response { return moderator.Post("/v1/moderation/actions", action) }
	moderator.Get("/v1/moderation/reports").Refused(http.StatusForbidden, protocol.Forbidden)
	act(object{"type": "hide_name", "player": rude.ID}).Refused(http.StatusForbidden, protocol.Forbidden)
	require.NoError(t, server.Reports.Act(t.Context(), "", moderation.Action{Type: sanction.AddModerator, Player: moderator.ID}))
	var cases moderation.CasesPage
	moderator.Get("/v1/moderation/reports").OK().Into(&cases)
	require.Len(t, cases.Reports, 3)
	assert.Equal(t, event.ID, cases.Reports[0].Tournament)
	assert.Equal(t, "Rude words", cases.Reports[2].Said[0].Text)

	shows := func(path, words string) bool { return strings.Contains(string(sara.Get(path).OK().Body), words) }
	standings := "/v1/tournaments/" + event.ID + "/standings"
	apptest.Until(t, "the game is rated", func() bool { return shows("/v1/leaderboard", "Rudeword") })
	act(object{"type": "ban", "player": rude.ID, "reason": "Insults", "seconds": 3600}).Expect(http.StatusNoContent)
	apptest.Until(t, "the name is gone", func() bool {
		return !shows("/v1/leaderboard", rude.ID) && !shows(standings, "Rudeword") && !shows("/v1/games/"+game, "Rudeword")
	})
	assert.Contains(t, string(rude.Get("/v1/me").Expect(http.StatusForbidden).Body), "Insults")
	act(object{"type": "ban", "player": rude.ID, "reason": "Shortened", "seconds": 1}).Expect(http.StatusNoContent)
	apptest.Until(t, "the ban has run out", func() bool { return shows("/v1/leaderboard", "Rudeword") && shows(standings, "Rudeword") })
	rude.Get("/v1/me").OK()

	for _, action := range []string{"unlist", "relist"} {
		act(object{"type": action, "tournament": event.ID}).Expect(http.StatusNoContent)
		assert.Equal(t, action == "relist", shows("/v1/tournaments", event.ID))
	}
	var log moderation.LogPage
	moderator.Get("/v1/moderation/log").OK().Into(&log)
	require.Len(t, log.Lines, 5)
	assert.Equal(t, []string{"Moderator", "Rudeword", "Insults"}, []string{log.Lines[3].By.Name, log.Lines[3].About.Name, log.Lines[3].Reason})
}

func TestPooledBallotsAreFlaggedWithTheirEvidence(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	plan := apptest.Swiss(3, 5)
	plan["options"] = object{"max_rounds": 2}
	event := server.SignUp("Organiser").Host(plan)
	players := enter(server, event, 5)
	event.Send("start").OK()
	for round := 1; round <= 3; round++ {
		event.Await(func(seen protocol.Tournament) bool { return seen.Round == round && seen.Tables > 0 })
		game := seatedGame(event, players[0])
		for players[0].View(game).Phase != protocol.PhaseOver {
			for i, player := range players {
				view := player.View(game)
				if i > 1 || view.Phase != protocol.PhaseVote || view.You.Legal == nil || view.You.Move != nil {
					player.Move(game)
					continue
				}
				target := slices.IndexFunc(view.Seats, func(seat protocol.Seat) bool { return seat.Entrant > 2 && seat.Status == protocol.Alive })
				player.Send(game, object{"type": "vote", "step": view.Step, "expel": target}).OK()
			}
		}
	}
	event.Await(apptest.Over)
	var flags protocol.FlagsPage
	event.Get("/flags").OK().Into(&flags)
	require.Equal(t, protocol.FlagBallots, flags.Flags[0].Kind)
	assert.Equal(t, []int{1, 2}, flags.Flags[0].Entrants)
	assert.Len(t, flags.Flags[0].Evidence, 3)
}
