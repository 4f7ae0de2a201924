package broadcast_test

import (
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
	channel.until(func() bool { return channel.channel.Round == 2 })
	assert.Equal(t, leaders.Game, channel.view.Game, "the end lingers")
	assert.Equal(t, protocol.PhaseOver, channel.view.Phase)

	s.now.Store(new(time.Now().Add(broadcast.Linger)))
	channel.untilShows(next.Game)
	assert.Equal(t, s.cup.Standings(), channel.channel.Standings)
	assert.Empty(t, channel.moves)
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
