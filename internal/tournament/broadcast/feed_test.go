package broadcast_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain"
	"hellapagos/internal/domain/replay"
	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/internal/tournament/broadcast"
)

// versionAt reads from a game's log how far it had got at a time.
func (s *stage) versionAt(game string, at time.Time) (version int) {
	log, err := s.Bus.Log(s.T.Context(), decider.Key{Kind: decider.Game, ID: game})
	require.NoError(s.T, err)
	_, err = domain.Walk(game, log, func(_ *domain.State, _ events.Event, place domain.Place) {
		if !place.At.After(at) {
			version = place.Version
		}
	})
	require.NoError(s.T, err)
	return version
}

// closedPhases are a finished game's, with everything shown.
func closedPhases(client *apptest.Client, game string) []replay.Moment {
	var page struct{ Moments []replay.Moment }
	client.Get("/v1/games/" + game + "/replay?seat=all").OK().Into(&page)
	return page.Moments[:len(page.Moments)-1]
}

func TestEachPhaseShowsExactlyTheDelayAfterItClosed(t *testing.T) {
	t.Parallel()
	plan := apptest.Swiss(1, 3)
	plan["options"] = apptest.Object{"max_rounds": 2}
	s := newStage(t, 3, plan)
	s.cup.Send("start").OK()
	game := s.seated(1)[0].Game
	s.Finish(game, s.players...)
	s.cup.Await(apptest.Over)

	phases := closedPhases(s.host, game)
	require.GreaterOrEqual(t, len(phases), 2)
	feed := s.feed("")
	for i, phase := range phases {
		justBefore := phase.At.Add(-time.Nanosecond)
		s.showUpTo(justBefore)
		if i == len(phases)/2 {
			s.Restart()
			feed = s.feed("")
		}
		version := s.versionAt(game, justBefore)
		feed.until(func() bool { return feed.view.Version >= version && feed.channel.Round > 0 })
		require.Equal(t, version, feed.view.Version)
		require.Len(t, feed.moves, i, "phase %d shows early", i)
		assert.Equal(t, protocol.TournamentRunning, feed.channel.Status)
		for _, event := range feed.heard {
			assert.NotRegexp(t, `"(deck":\[|hidden"|seed"|you"|champion"|points":[1-9])`, event.Data)
		}

		s.showUpTo(phase.At)
		feed.until(func() bool { return feed.view.Step > phase.View.Step })
		require.Len(t, feed.moves, i+1)
		require.NotEmpty(t, phase.Moves)
		assert.Equal(t, broadcast.Moves{
			Game: game, Step: phase.View.Step, Round: phase.View.Round, Phase: phase.View.Phase, Moves: phase.Moves, ClosedAt: phase.At,
		}, feed.moves[i])
	}

	s.showUpTo(time.Now())
	feed.until(func() bool { return feed.channel.Champion != nil })
	assert.Equal(t, s.cup.Standings(), feed.channel.Standings)
	assert.Equal(t, s.cup.Overview().Champion, feed.channel.Champion)
}

func TestNothingLaterChangesAByteOfTheFeed(t *testing.T) {
	t.Parallel()
	s := newStage(t, 6, apptest.Object{"table_size": 3, "chat_on_air": true, "stages": []apptest.Object{
		{"format": "swiss", "rounds": 1}, {"format": "final", "games": 1, "extra_games": 0},
	}})
	s.cup.Send("start").OK()
	tables := s.seated(1)
	for _, table := range tables {
		for _, player := range s.players {
			player.Move(table.Game)
		}
	}
	s.everyoneSays("Early")
	s.showUpTo(time.Now())
	open := s.feed("").opening()
	before, desk := slices.Clone(open.heard), s.asCaster(http.MethodGet, "/desk", nil).OK().Body
	require.Len(t, open.moves, 1)
	require.Len(t, open.talk.Messages, 3)

	for range 20 {
		s.everyoneSays("Late")
	}
	s.awaitDrawing()
	for _, table := range tables {
		s.Finish(table.Game, s.players...)
	}
	s.Finish(s.seated(2)[0].Game, s.players...)
	champion := s.cup.Await(apptest.Over).Champion
	s.cup.Send("announce", "text", champion.Name+" has won").OK()
	s.cup.Send("rename", "text", "The cup of "+champion.Name).OK()
	s.cup.Send("disqualify", "entrant", open.channel.Standings[0].Entrant, "reason", "Collusion").OK()
	s.awaitDrawing()

	s.host.Do(http.MethodDelete, s.path("/caster-links/1"), nil).Expect(http.StatusNoContent)
	assert.Equal(t, append(slices.Clone(before), apptest.Event{Name: "revoked", Data: "{}"}), open.untilRevoked().heard)

	s.link = s.issue()
	for range 2 {
		assert.Equal(t, before, s.feed("").opening().heard)
		assert.Equal(t, string(desk), string(s.asCaster(http.MethodGet, "/desk", nil).OK().Body))
		// The final's table is as unknown as one that will never be.
		s.asCaster(http.MethodPut, "/pin", apptest.Object{"round": 2, "table": 1}).Refused(http.StatusConflict, protocol.Conflict)
		assert.Equal(t, s.feed("?round=9&table=9").opening().heard, s.feed("?round=2&table=1").opening().heard)
		s.Restart()
	}

	s.showUpTo(time.Now())
	caughtUp := s.feed("").opening().channel
	assert.Equal(t, "The cup of "+champion.Name, caughtUp.Name)
	assert.Equal(t, champion.Name+" has won", caughtUp.Announcement)
	assert.Equal(t, 2, caughtUp.Following.Round)
}

func TestALongOrPausedPhaseLeaksNothing(t *testing.T) {
	t.Parallel()
	s := newStage(t, 3, apptest.Swiss(1, 3))
	s.cup.Send("start").OK()
	game := s.seated(1)[0].Game
	s.players[0].Move(game)
	s.players[1].Move(game)
	s.cup.Send("pause").OK()
	paused := s.Spectator().Await(game, func(view protocol.View) bool { return view.Paused })

	s.showUpTo(time.Now().Add(24 * time.Hour))
	feed := s.feed("").opening()
	assert.Empty(t, feed.moves)
	assert.Equal(t, paused, feed.view, "a day on, it is what any spectator sees")

	s.players[2].Move(game)
	feed.until(func() bool { return len(feed.moves) > 0 })
	assert.Len(t, feed.moves[0].Moves, 3)
}

func TestASealedTablesBallotsAreInNoFeed(t *testing.T) {
	t.Parallel()
	plan := apptest.Swiss(1, 3)
	plan["record"] = "sealed"
	s := newStage(t, 3, plan)
	s.cup.Send("start").OK()
	game := s.seated(1)[0].Game
	s.Spectator().Get("/v1/games/"+game+"/feed").Refused(http.StatusConflict, protocol.NotOver)
	s.Finish(game, s.players...)
	s.showUpTo(time.Now())

	for _, feed := range []*screen{s.feed(""), {t: t, events: s.Spectator().Stream("/v1/games/" + game + "/feed")}} {
		feed.until(func() bool { return feed.view.Phase == protocol.PhaseOver })
		require.Len(t, feed.moves, len(closedPhases(s.host, game)))
		assert.Equal(t, protocol.PhaseVote, feed.moves[1].Phase)
		for _, phase := range feed.moves {
			assert.Equal(t, phase.Phase == protocol.PhaseChoose, len(phase.Moves) > 0, "step %d", phase.Step)
		}
	}
}

func TestAFinishedGamesFeedIsOpenToAll(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	game, players := s.Game(3, apptest.Object{"preset": "rulebook"})
	players[0].Get("/v1/games/"+game+"/feed").Refused(http.StatusConflict, protocol.NotOver)
	s.Spectator().Get("/v1/games/no.such/feed").Refused(http.StatusNotFound, protocol.NotFound)
	s.Finish(game, players...)

	feed := &screen{t: t, events: s.Spectator().Stream("/v1/games/" + game + "/feed")}
	feed.until(func() bool { return feed.view.Game == game })
	phases := closedPhases(s.Spectator(), game)
	require.Len(t, feed.moves, len(phases))
	for i, phase := range phases {
		assert.Equal(t, phase.Moves, feed.moves[i].Moves)
	}

	players[0].Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	assert.NotContains(t, s.Spectator().Stream("/v1/games/"+game+"/feed").Next("view", nil).Data, players[0].Name)
}

func TestManyViewersCostOneComputation(t *testing.T) {
	t.Parallel()
	s := newStage(t, 3, apptest.Swiss(1, 3))
	began := time.Now()
	var feeds []*screen
	for i := range 200 {
		if i%50 == 0 {
			s.link = s.issue()
		}
		feeds = append(feeds, s.feed("").opening())
	}
	s.cup.Send("announce", "text", "Five minutes").OK()
	s.showUpTo(time.Now())
	for _, feed := range feeds {
		feed.until(func() bool { return feed.channel.Announcement == "Five minutes" })
	}
	assert.LessOrEqual(t, s.looks.Load(), 2+int64(time.Since(began)/broadcast.DrawInterval))
}

func TestLinks(t *testing.T) {
	t.Parallel()
	s := newStage(t, 3, apptest.Swiss(1, 3))
	stranger, entrant := s.Spectator(), s.players[0]
	forbidden := func(reply apptest.Response) { reply.Refused(http.StatusForbidden, protocol.Forbidden) }

	entrant.Post(s.path("/caster-links"), nil).Refused(http.StatusForbidden, protocol.NotHost)
	entrant.Do(http.MethodDelete, s.path("/caster-links/1"), nil).Refused(http.StatusForbidden, protocol.NotHost)
	s.asCaster(http.MethodPost, "/caster-links", nil).Refused(http.StatusUnauthorized, protocol.Unauthenticated)
	s.host.Do(http.MethodDelete, s.path("/caster-links/7"), nil).Refused(http.StatusNotFound, protocol.NotFound)
	forbidden(s.host.Get(s.path("/feed")))
	forbidden(stranger.Do(http.MethodGet, s.path("/feed"), nil, broadcast.LinkHeader, "wrong"))
	s.asCaster(http.MethodGet, "/feed?round=1", nil).Refused(http.StatusBadRequest, protocol.Malformed)
	stranger.Get("/v1/tournaments/no.such/stream").Refused(http.StatusNotFound, protocol.NotFound)

	plain := s.host.Host(apptest.Swiss(1, 3))
	plain.Post("/caster-links", nil).Refused(http.StatusConflict, protocol.Conflict)
	forbidden(stranger.Do(http.MethodGet, "/v1/tournaments/"+plain.ID+"/feed", nil, broadcast.LinkHeader, s.link.Secret))

	first, revoked := s.link, s.feed("").opening()
	s.link = s.issue()
	kept := s.feed("").opening()
	s.host.Do(http.MethodDelete, s.path(fmt.Sprint("/caster-links/", first.Number)), nil).Expect(http.StatusNoContent)
	_, err := revoked.untilRevoked().events.Read()
	require.Error(t, err, "the stream has ended")
	for _, path := range []string{"/feed", "/desk"} {
		forbidden(stranger.Do(http.MethodGet, s.path(path), nil, broadcast.LinkHeader, first.Secret))
	}
	s.showUpTo(time.Now())
	kept.until(func() bool { return kept.channel.Entrants == 3 })

	var own, others broadcast.Desk
	s.cup.Get("/desk").OK().Into(&own)
	s.asCaster(http.MethodGet, "/desk", nil).OK().Into(&others)
	assert.Equal(t, []broadcast.Link{{Number: 2, Created: s.link.Created}}, own.Links)
	assert.Empty(t, others.Links)
	stored, _, err := vault.NewBucket(s.Bus, "caster").Get(t.Context(), s.cup.ID)
	require.NoError(t, err)
	assert.NotContains(t, string(stored)+s.Logs.String(), s.link.Secret)

	for range broadcast.MaxLinks - 1 {
		s.issue()
	}
	s.cup.Post("/caster-links", nil).Refused(http.StatusConflict, protocol.Conflict)
}
