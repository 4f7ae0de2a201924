package api_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/reactor"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/internal/tournament/api"
	"hellapagos/internal/tournament/commands"
	"hellapagos/internal/tournament/service"
)

func topOf(top int, qualifier apptest.Tournament) []protocol.Qualifier {
	return []protocol.Qualifier{{Tournament: qualifier.ID, Top: top}}
}

func ownList(player *apptest.Client) map[string]protocol.TournamentSummary {
	var list protocol.TournamentList
	player.Get("/v1/tournaments?mine=true").OK().Into(&list)
	byID := map[string]protocol.TournamentSummary{}
	for _, event := range list.Tournaments {
		byID[event.ID] = event
	}
	return byID
}

func TestChampionships(t *testing.T) {
	t.Parallel()
	site := apptest.Start(t)
	host := site.SignUp("Host")

	plan := apptest.Swiss(1, 6)
	plan["options"] = apptest.Object{"max_rounds": 1}
	qualifier, players := host.Host(plan), map[string]*apptest.Client{}
	for i := range 6 {
		player := site.SignUp(fmt.Sprint("Castaway ", i))
		players[player.ID] = player
		qualifier.As(player).Send("join").OK()
	}
	qualifier.Send("start").OK()
	apptest.Until(t, "the table is seated", func() bool { return len(qualifier.Tables()) == 1 })
	game := qualifier.Tables()[0].Game
	apptest.Until(t, "its game exists", func() bool { return host.Get("/v1/games/"+game).Code() != protocol.NotFound })
	assert.Empty(t, qualifier.Get("/records.ndjson").OK().Body, "a running game has no record")
	site.Finish(game, slices.Collect(maps.Values(players))...)
	qualifier.Await(apptest.Over)
	ranked := qualifier.Standings()

	t.Run("whoever loses their place in an open final must meet its conditions", func(t *testing.T) {
		final := host.Host(apptest.Object{"entry": "open", "qualifiers": topOf(1, qualifier), "conditions": apptest.Object{"password": "parrot"}})
		holder := final.As(players[ranked[0].Player])
		holder.Await(func(seen protocol.Tournament) bool { return seen.You != nil && seen.You.Qualifier != "" })
		final.Send("set_qualifiers").OK()
		holder.Await(func(seen protocol.Tournament) bool { return seen.You.PlaceLost })
		holder.Send("join").Refused(http.StatusForbidden, protocol.ConditionUnmet)
		holder.Send("join", "password", "parrot").OK()
		assert.Equal(t, protocol.EntrantActive, holder.Overview().You.Standing.Status)
		apptest.Until(t, "the qualifier feeds nothing", func() bool { return qualifier.Overview().Feeds == nil })
	})

	t.Run("a join that passed the gateway just before a ban is undone", func(t *testing.T) {
		event, late := host.Host(apptest.Object{}), site.SignUp("Late")
		site.Moderate(sanction.Ban, late)
		require.NoError(t, reactor.Settle(t.Context(), site.Bus, sanction.Log(late.ID)))
		join := service.Request[protocol.TournamentCommand]{Tournament: event.ID, By: late.ID, Body: protocol.TournamentCommand{Type: protocol.DoJoin}}
		_, err := service.Ask(t.Context(), site.Bus, commands.Command, join)
		require.NoError(t, err)
		apptest.Until(t, "they are withdrawn", func() bool { return event.Entrants()[0].Status == protocol.EntrantWithdrawn })
	})

	t.Run("a final that is made afterwards is filled, and its places pass down", func(t *testing.T) {
		final := host.Host(apptest.Object{"qualifiers": topOf(2, qualifier), "conditions": apptest.Object{"password": "parrot"}})
		at := func(rank int) *apptest.Client { return players[ranked[rank-1].Player] }
		awaitHolders := func(ranks ...int) {
			t.Helper()
			apptest.Until(t, fmt.Sprint("the places are with ranks ", ranks), func() bool {
				var shown protocol.Championship
				final.As(site.Spectator()).Get("/championship").OK().Into(&shown)
				return slices.EqualFunc(shown.Qualifiers[0].Qualified, ranks, func(holder protocol.Qualified, rank int) bool { return holder.Name == at(rank).Name })
			})
		}
		awaitHolders(1, 2)
		assert.Equal(t, topOf(2, final), qualifier.Overview().Feeds)
		assert.True(t, ownList(at(1))[final.ID].Invited)
		assert.True(t, ownList(host)[qualifier.ID].Organiser)
		assert.False(t, ownList(at(1))[qualifier.ID].Organiser)
		final.As(at(1)).Send("join").OK()
		assert.False(t, ownList(at(1))[final.ID].Invited)

		// The final has not heard of rank 3 when they are banned.
		site.Moderate(sanction.Ban, at(3))
		final.As(at(2)).Send("withdraw").OK()
		awaitHolders(1, 4)
		assert.NotContains(t, ownList(at(2)), final.ID)
		site.Moderate(sanction.Ban, at(1))
		awaitHolders(4, 5)
		at(4).Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
		awaitHolders(5, 6)
		qualifier.Send("disqualify", "entrant", ranked[4].Entrant, "reason", "Cheated").OK()
		awaitHolders(6)
		apptest.Until(t, "the final has left the list of the disqualified", func() bool { return ownList(at(5))[final.ID].ID == "" })

		final.Send("set_qualifiers").OK()
		apptest.Until(t, "the qualifier feeds nothing", func() bool { return qualifier.Overview().Feeds == nil })
	})

	t.Run("an organiser invites by ID", func(t *testing.T) {
		event, guest := host.Host(apptest.Object{"entry": "roster", "question": "Which club?"}), site.SignUp("Guest")
		event.Send("invite", "players", []string{guest.ID, "nobody"}).Refused(http.StatusNotFound, protocol.NotFound)
		event.As(guest).Send("invite", "players", []string{guest.ID}).Refused(http.StatusForbidden, protocol.NotHost)
		event.Send("invite", "players", []string{guest.ID, guest.ID}).OK()
		assert.True(t, ownList(guest)[event.ID].Invited)
		event.As(guest).Send("join").Refused(http.StatusForbidden, protocol.ConditionUnmet)
		event.As(guest).Send("join", "answer", "Chess").OK()
		assert.Equal(t, protocol.EntrantActive, event.As(guest).Overview().You.Standing.Status)
		assert.Len(t, event.Entrants(), 1)
	})

	t.Run("bad input names its cause", func(t *testing.T) {
		create := func(by *apptest.Client, field string, value any) apptest.Response {
			return by.Post("/v1/tournaments", apptest.Object{"name": "Final", field: value})
		}
		first := host.Host(apptest.Object{})
		second := host.Host(apptest.Object{"qualifiers": topOf(3, first)})
		third := host.Host(apptest.Object{"qualifiers": topOf(3, second)})
		for cause, refused := range map[string]apptest.Response{
			"is someone else's":                 create(site.SignUp("Other"), "qualifiers", topOf(1, qualifier)),
			"there is no tournament":            create(host, "qualifiers", []protocol.Qualifier{{Tournament: "a.b", Top: 1}}),
			third.ID + " would form a circle":   first.Send("set_qualifiers", "qualifiers", topOf(1, third)),
			first.ID + " would form a circle":   first.Send("set_qualifiers", "qualifiers", topOf(1, first)),
			"stage 1: starts_at is in the past": create(host, "stages", []apptest.Object{{"format": "swiss", "starts_at": time.Now().Add(-time.Hour)}}),
		} {
			assert.Equal(t, 4, refused.Status/100, cause)
			assert.Contains(t, string(refused.Body), cause)
		}
	})

	t.Run("an hourly series moves its stages along", func(t *testing.T) {
		start := time.Now().UTC().Truncate(time.Second)
		event := host.Host(apptest.Object{
			"starts_at": start, "repeat": apptest.Object{"every": "hour", "zone": "Asia/Tehran"},
			"stages": []apptest.Object{{"format": "swiss"}, {"format": "final", "starts_at": start.Add(40 * time.Minute)}},
		})
		var next protocol.Tournament
		host.Get("/v1/tournaments/" + event.Await(func(seen protocol.Tournament) bool { return seen.RepeatedAs != "" }).RepeatedAs).OK().Into(&next)
		assert.Equal(t, time.Hour, next.StartsAt.Sub(start))
		assert.Equal(t, 100*time.Minute, next.Stages[1].StartsAt.Sub(start))
	})

	t.Run("records.ndjson has each game's own record", func(t *testing.T) {
		file := qualifier.As(site.Spectator()).Get("/records.ndjson").OK().Body
		require.Equal(t, 1, bytes.Count(file, []byte("\n")))
		var line api.GameRecord
		require.NoError(t, json.Unmarshal(file, &line))
		var record []byte
		for _, part := range line.Record {
			record = append(append(record, part...), '\n')
		}
		assert.Equal(t, string(host.Get("/v1/games/"+line.Game+"/record").OK().Body), string(record))
		host.Get("/v1/tournaments/nothing/records.ndjson").Refused(http.StatusNotFound, protocol.NotFound)
	})
}
