package broadcast_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/internal/tournament/broadcast"
)

func (s *stage) leadersTable(tables []protocol.TournamentTable) (leaders, other protocol.TournamentTable) {
	leader := s.cup.Standings()[0].Entrant
	if slices.ContainsFunc(tables[0].Seats, func(seat protocol.TableSeat) bool { return seat.Entrant == leader }) {
		return tables[0], tables[1]
	}
	return tables[1], tables[0]
}

func TestTheChannelFollowsTheLeadersFromRoundToRound(t *testing.T) {
	t.Parallel()
	s := newStage(t, 6, apptest.Swiss(2, 3))
	channel := s.public().opening()
	assert.Equal(t, "Club night", channel.channel.Name)
	assert.Equal(t, protocol.TournamentOpen, channel.channel.Status)
	assert.Nil(t, channel.channel.Following)

	s.cup.Send("start").OK()
	leaders, other := s.leadersTable(s.seated(1))
	channel.untilShows(leaders.Game)

	// Whoever wins the other table now leads, and the channel stays with its game to the end.
	s.Finish(other.Game, s.players...)
	channel.until(func() bool { return channel.channel.TablesOpen == 1 })
	assert.Equal(t, leaders.Game, channel.channel.Following.Game)
	s.Finish(leaders.Game, s.players...)
	next, _ := s.leadersTable(s.seated(2))
	// The clock stands still, so the next game is shown with no wait, and only after the last one's end.
	channel.untilShows(next.Game)
	assert.Equal(t, 1, channel.view.Step)
	assert.Equal(t, protocol.PhaseOver, channel.lastViewOf(leaders.Game).Phase)
	assert.Equal(t, s.cup.Standings(), channel.channel.Standings)
	assert.Empty(t, channel.moves)

	var document broadcast.Document
	s.Spectator().Get(s.path("/channel")).OK().Into(&document)
	assert.Equal(t, broadcast.Document{Tournament: channel.channel, View: &channel.view, Ended: new(channel.lastViewOf(leaders.Game))}, document)
}

func (s *screen) lastViewOf(game string) (last protocol.View) {
	for _, event := range s.heard {
		var view protocol.View
		if event.Name == "view" && json.Unmarshal([]byte(event.Data), &view) == nil && view.Game == game {
			last = view
		}
	}
	return last
}

func TestTheDelayedFeedGivesAGamesEndAndTheNextOnesStart(t *testing.T) {
	t.Parallel()
	s := newStage(t, 3, apptest.Swiss(2, 3))
	s.cup.Send("start").OK()
	first := s.seated(1)[0].Game
	s.showUpTo(time.Now())
	feed := s.feed("").untilShows(first)
	s.Finish(first, s.players...)
	second := s.seated(2)[0].Game
	s.showUpTo(time.Now())
	feed.untilShows(second)
	assert.Equal(t, 1, feed.view.Step)
	assert.Equal(t, protocol.PhaseOver, feed.lastViewOf(first).Phase)
	assert.Len(t, feed.moves, len(closedPhases(s.host, first)))
	assert.Empty(t, s.feed("").opening().lastViewOf(first).Game, "a new viewer starts with the new game")
}

func TestAnEndLingersBeforeTheChannelJoinsAGameInProgress(t *testing.T) {
	t.Parallel()
	s := newStage(t, 6, apptest.Swiss(1, 3))
	s.cup.Send("start").OK()
	leaders, other := s.leadersTable(s.seated(1))
	channel := s.public().untilShows(leaders.Game)
	s.Finish(leaders.Game, s.players...)
	channel.until(func() bool { return channel.channel.TablesOpen == 1 })
	assert.Equal(t, leaders.Game, channel.channel.Following.Game)
	s.now.Store(new(time.Now().Add(broadcast.Linger)))
	channel.untilShows(other.Game)
}

func TestAChannelKeepsItsTableThroughARestart(t *testing.T) {
	t.Parallel()
	s := newStage(t, 6, apptest.Swiss(1, 3))
	s.cup.Send("start").OK()
	leaders, other := s.leadersTable(s.seated(1))
	s.showUpTo(time.Now())
	s.public().untilShows(leaders.Game)
	s.feed("").untilShows(leaders.Game)
	s.cup.Send("pause").OK()
	s.Spectator().Await(leaders.Game, func(view protocol.View) bool { return view.Paused })
	for _, seat := range leaders.Seats {
		s.cup.Send("disqualify", "entrant", seat.Entrant, "reason", "So that the other table leads").OK()
	}
	s.showUpTo(time.Now())
	nowLeading, _ := s.leadersTable(s.cup.Tables())
	require.Equal(t, other.Game, nowLeading.Game)
	s.Restart()
	assert.Equal(t, leaders.Game, s.public().opening().channel.Following.Game)
	assert.Equal(t, leaders.Game, s.feed("").opening().channel.Following.Game)
}

func TestEachFeedHasItsOwnPin(t *testing.T) {
	t.Parallel()
	s := newStage(t, 6, apptest.Swiss(1, 3))
	s.cup.Send("start").OK()
	leaders, other := s.leadersTable(s.seated(1))
	s.showUpTo(time.Now())
	pin := apptest.Object{"round": 1, "table": other.Table}
	s.asCaster(http.MethodPut, "/pin?feed=both", pin).Refused(http.StatusBadRequest, protocol.Malformed)
	for _, step := range []struct {
		method, query, live, delayed string
	}{
		{http.MethodPut, "?feed=delayed", leaders.Game, other.Game},
		{http.MethodPut, "?feed=live", other.Game, other.Game},
		{http.MethodDelete, "?feed=delayed", other.Game, leaders.Game},
		{http.MethodPut, "", other.Game, other.Game},
		{http.MethodDelete, "?feed=live", leaders.Game, other.Game},
		{http.MethodDelete, "", leaders.Game, leaders.Game},
	} {
		s.asCaster(step.method, "/pin"+step.query, map[string]any{http.MethodPut: pin}[step.method]).Expect(http.StatusNoContent)
		// A restart leaves no picture from before the pin.
		s.Restart()
		assert.Equal(t, step.live, s.public().opening().channel.Following.Game, step)
		assert.Equal(t, step.delayed, s.feed("").opening().channel.Following.Game, step)
	}
}

func TestTheChannelAndTheFeedAreTopicsOfOneSocket(t *testing.T) {
	t.Parallel()
	s := newStage(t, 6, apptest.Swiss(1, 3))
	s.cup.Send("start").OK()
	_, other := s.leadersTable(s.seated(1))
	s.showUpTo(time.Now())
	feed := "feed/" + s.cup.ID + "/" + s.link.Secret
	socket := s.Spectator().Follow()
	for topic, want := range map[string]protocol.Code{
		"channel/none": protocol.NotFound, "channel": protocol.NotFound, "channel/>": protocol.NotFound,
		"feed/" + s.cup.ID: protocol.Forbidden, feed + "X": protocol.Forbidden, feed + "/1": protocol.Malformed,
	} {
		socket.Send(apptest.Object{"type": "subscribe", "topic": topic})
		assert.Contains(t, string(socket.Next("refused", "view").Data), fmt.Sprintf(`"code":%q`, want), topic)
	}
	socket.Send(apptest.Object{"type": "subscribe", "topic": fmt.Sprint(feed, "/1/", other.Table)})
	delayed := apptest.NextData(socket, "tournament", func(broadcast.Channel) bool { return true })
	assert.Equal(t, []any{60, other.Game}, []any{delayed.Delay, delayed.Following.Game})
	socket.Send(apptest.Object{"type": "subscribe", "topic": "channel/" + s.cup.ID})
	assert.JSONEq(t, s.public().opening().heard[1].Data, string(socket.Next("tournament").Data))

	s.host.Do(http.MethodDelete, s.path("/caster-links/1"), nil).Expect(http.StatusNoContent)
	assert.Contains(t, string(socket.Next("refused").Data), `"code":"forbidden"`)
	s.cup.Send("announce", "text", "The socket goes on").OK()
	assert.Equal(t, "channel/"+s.cup.ID, socket.Next("tournament").Topic)
}

func TestMovedStandsInForAViewOnTheChannelAndTheFeed(t *testing.T) {
	t.Parallel()
	s := newStage(t, 3, apptest.Swiss(1, 3))
	s.cup.Send("start").OK()
	game := s.seated(1)[0].Game
	s.showUpTo(time.Now().Add(time.Hour))
	var sockets []*apptest.Socket
	for _, topic := range []string{"channel/" + s.cup.ID, "feed/" + s.cup.ID + "/" + s.link.Secret} {
		socket := s.Spectator().Follow()
		socket.Send(apptest.Object{"type": "subscribe", "topic": topic, "moved": true})
		socket.Next("view")
		sockets = append(sockets, socket)
	}

	before := s.players[0].Move(game)
	for _, socket := range sockets {
		assert.JSONEq(t, fmt.Sprintf(`{"version":%d,"seats":[%d]}`, before.Version+1, before.You.Seat), string(socket.Next("view", "moved").Data))
	}
	s.players[1].Move(game)
	s.players[2].Move(game)
	for _, socket := range sockets {
		assert.Equal(t, 2, apptest.NextData(socket, "view", func(protocol.View) bool { return true }).Step, "a new phase is a whole view")
	}
}

func TestAFinalsSeriesIsAsLateAsItsFeed(t *testing.T) {
	t.Parallel()
	s := newStage(t, 3, apptest.Object{"table_size": 3, "stages": []apptest.Object{{"format": "final", "games": 2}}})
	assert.Nil(t, s.cup.Overview().Series)
	s.cup.Send("start").OK()
	game := s.seated(1)[0].Game
	s.showUpTo(time.Now())
	s.Finish(game, s.players...)
	s.seated(2)

	series := s.cup.Overview().Series
	assert.Equal(t, []any{2, 1, true}, []any{series.Games, series.Played, series.Playing})
	for i, standing := range s.cup.Standings() {
		assert.Equal(t, standing, series.Finalists[i].Standing)
	}
	assert.Equal(t, series, s.public().opening().channel.Series)
	assert.Zero(t, s.feed("").opening().channel.Series.Played)
}

func TestAPinHoldsForItsRound(t *testing.T) {
	t.Parallel()
	s := newStage(t, 6, apptest.Swiss(2, 3))
	s.cup.Send("start").OK()
	leaders, other := s.leadersTable(s.seated(1))
	s.showUpTo(time.Now())
	pin := apptest.Object{"round": 1, "table": other.Table}

	var desk broadcast.Desk
	s.asCaster(http.MethodGet, "/desk?limit=1", nil).OK().Into(&desk)
	require.Len(t, desk.Tables, 1)
	assert.Equal(t, s.cup.Standings()[0], desk.Tables[0].Seats[0])
	s.asCaster(http.MethodGet, "/desk?after="+desk.Next, nil).OK().Into(&desk)
	assert.Equal(t, other.Table, desk.Tables[0].Table)

	s.players[0].Do(http.MethodPut, s.path("/pin"), pin).Refused(http.StatusForbidden, protocol.NotHost)
	s.Spectator().Do(http.MethodDelete, s.path("/pin"), nil).Refused(http.StatusForbidden, protocol.NotHost)
	s.asCaster(http.MethodPut, "/pin", apptest.Object{"round": 1, "table": 3}).Refused(http.StatusConflict, protocol.Conflict)
	s.asCaster(http.MethodPut, "/pin", pin).Expect(http.StatusNoContent)
	s.Restart()
	screens := []*screen{s.public(), s.feed("")}
	allShow := func(game string, pinned bool) {
		for _, screen := range screens {
			assert.Equal(t, pinned, screen.untilShows(game).channel.Following.Pinned)
		}
	}
	allShow(other.Game, true)
	s.asCaster(http.MethodDelete, "/pin", nil).Expect(http.StatusNoContent)
	allShow(leaders.Game, false)
	s.host.Do(http.MethodPut, s.path("/pin"), pin).Expect(http.StatusNoContent)
	allShow(other.Game, true)

	s.Finish(leaders.Game, s.players...)
	s.Finish(other.Game, s.players...)
	next, _ := s.leadersTable(s.seated(2))
	s.showUpTo(time.Now().Add(broadcast.Linger))
	allShow(next.Game, false)
}

func TestAnErasedNameLeavesTheFeed(t *testing.T) {
	t.Parallel()
	s := newStage(t, 3, apptest.Swiss(1, 3))
	s.cup.Send("start").OK()
	game := s.seated(1)[0].Game
	s.showUpTo(time.Now())
	feed, gone := s.feed("").untilShows(game), s.players[0]
	seated := func() bool {
		return slices.ContainsFunc(feed.view.Seats, func(seat protocol.Seat) bool { return seat.Name == gone.Name })
	}
	ranked := func() bool {
		return slices.ContainsFunc(feed.channel.Standings, func(line protocol.Standing) bool { return line.Name == gone.Name })
	}
	require.True(t, seated() && ranked())
	gone.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	assert.NotContains(t, fmt.Sprint(s.feed("").opening().heard), gone.Name, "a new viewer")
	feed.until(func() bool { return !seated() && !ranked() })
}

func TestTheChannelOutlivesItsNewsAndItsPrunedGames(t *testing.T) {
	t.Parallel()
	s := newStage(t, 3, apptest.Swiss(1, 3))
	s.cup.Send("announce", "text", "Good luck").OK()
	s.cup.Send("start").OK()
	game := s.seated(1)[0].Game
	s.Finish(game, s.players...)
	champion := s.cup.Await(apptest.Over).Champion
	_, err := s.Bus.Prune(t.Context(), decider.Key{Kind: decider.Game, ID: game}, 0, false)
	require.NoError(t, err)

	channel := s.public().opening()
	assert.Empty(t, channel.view.Game)
	assert.Equal(t, champion, channel.channel.Champion)
	assert.Equal(t, "Good luck", channel.channel.Announcement)
	s.now.Store(new(time.Now().Add(10 * time.Minute)))
	channel.until(func() bool { return channel.channel.Announcement == "" })
}
