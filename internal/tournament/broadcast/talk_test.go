package broadcast_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/people/chat"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func say(player *apptest.Client, game, text string) {
	player.Send(game, apptest.Object{"type": "say", "text": text}).OK()
}

func (s *stage) everyoneSays(text string) {
	for _, player := range s.players {
		say(player, s.cup.As(player).Overview().You.Game, text)
	}
}

func textsOf(messages []protocol.Message) (texts []string) {
	for _, message := range messages {
		texts = append(texts, message.Text)
	}
	return texts
}

func (s *screen) untilTalkIs(texts ...string) {
	s.t.Helper()
	s.until(func() bool { return slices.Equal(textsOf(s.talk.Messages), texts) })
}

func replayChat(reader *apptest.Client, game string) []protocol.Message {
	var page chat.Page
	reader.Get("/v1/games/" + game + "/replay/chat").OK().Into(&page)
	return page.Messages
}

func talkingStage(t *testing.T, people int, onAir bool) (s *stage, game string) {
	t.Helper()
	plan := apptest.Swiss(1, people)
	plan["chat_on_air"] = onAir
	s = newStage(t, people, plan)
	s.cup.Send("start").OK()
	return s, s.seated(1)[0].Game
}

func TestEachLineShowsExactlyTheDelayAfterItWasSaid(t *testing.T) {
	t.Parallel()
	s, game := talkingStage(t, 3, true)
	for i, player := range s.players {
		say(player, game, fmt.Sprint("Line ", i))
	}
	var said chat.Page
	s.host.Get("/v1/games/" + game + "/chat").OK().Into(&said)
	require.Len(t, said.Messages, 3)
	for i, message := range said.Messages {
		s.showUpTo(message.At.Add(-time.Nanosecond))
		s.Restart()
		feed := s.feed("").opening()
		require.Equal(t, said.Messages[:i], feed.talk.Messages)
		s.showUpTo(message.At)
		feed.until(func() bool { return len(feed.talk.Messages) > i })
		require.Equal(t, said.Messages[:i+1], feed.talk.Messages)
	}
	assert.NotContains(t, fmt.Sprint(s.public().opening().heard), "Line", "the live channel has no talk")
}

func TestMutedHiddenAndErasedLinesLeaveTheAirAndTheReplay(t *testing.T) {
	t.Parallel()
	s, game := talkingStage(t, 4, true)
	for i, text := range []string{"muted", "hidden", "erased", "kept"} {
		say(s.players[i], game, text)
	}
	s.showUpTo(time.Now())
	feed := s.feed("")
	feed.untilTalkIs("muted", "hidden", "erased", "kept")
	say(s.players[0], game, "muted before it was due")
	s.cup.Send("mute", "entrant", 1).OK()
	feed.untilTalkIs("hidden", "erased", "kept")
	s.cup.Send("hide_name", "entrant", 2).OK()
	feed.untilTalkIs("erased", "kept")
	s.cup.Send("unmute", "entrant", 1).OK()
	say(s.players[0], game, "unmuted")
	s.showUpTo(time.Now())
	feed.untilTalkIs("erased", "kept", "unmuted")
	s.Spectator().Get("/v1/games/"+game+"/replay/chat").Refused(http.StatusConflict, protocol.NotOver)

	s.Finish(game, s.players...)
	s.players[2].Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	feed.untilTalkIs("kept", "unmuted")
	assert.NotContains(t, fmt.Sprint(feed.heard), "before it was due")
	assert.Equal(t, feed.talk.Messages, replayChat(s.Spectator(), game))
}

func TestLinesFromALostDeviceLeaveTheAirWithItsSeat(t *testing.T) {
	t.Parallel()
	plan := apptest.Swiss(1, 3)
	plan["chat_on_air"] = true
	s := newStage(t, 2, plan)
	s.cup.Post("/roster", "name\nAnna\n").OK()
	claim := func(name string) *apptest.Client {
		device := s.SignUp(name)
		s.cup.As(device).Post("/claim", apptest.Object{"code": s.cup.Entrants()[2].Code}).OK()
		return device
	}
	lost := claim("Old phone")
	s.cup.Send("start").OK()
	game := s.seated(1)[0].Game
	say(lost, game, "from the lost phone")
	say(s.players[1], game, "kept")
	s.showUpTo(time.Now())
	feed := s.feed("")
	feed.untilTalkIs("from the lost phone", "kept")

	s.cup.Send("reissue_link", "entrant", 3).OK()
	found := claim("New phone")
	apptest.Until(t, "the seat has moved", func() bool { return found.View(game).You != nil })
	s.showUpTo(time.Now())
	feed.untilTalkIs("kept")
}

func TestChatIsOffTheAirUnlessThePlanSaysSo(t *testing.T) {
	t.Parallel()
	s, game := talkingStage(t, 3, false)
	say(s.players[0], game, "Between us")
	s.Finish(game, s.players...)
	s.showUpTo(time.Now())
	assert.NotRegexp(t, "Between us|talk|chat", fmt.Sprint(s.feed("").untilShows(game).heard))
	assert.Empty(t, replayChat(s.Spectator(), game))
	assert.Equal(t, []string{"Between us"}, textsOf(replayChat(s.players[1], game)))
}

func TestAReplaysChatIsForThoseWhoCouldReadIt(t *testing.T) {
	t.Parallel()
	s := apptest.Start(t)
	for _, public := range []bool{false, true} {
		game, players := s.Game(3, apptest.Object{"preset": "rulebook", "public": public})
		say(players[0], game, "Trust me")
		s.Finish(game, players...)
		assert.Equal(t, []string{"Trust me"}, textsOf(replayChat(players[1], game)))
		assert.Equal(t, public, len(replayChat(s.Spectator(), game)) > 0)
		assert.Equal(t, public, len(replayChat(s.SignUp("Stranger"), game)) > 0)
	}
	s.Spectator().Get("/v1/games/no.such/replay/chat").Refused(http.StatusNotFound, protocol.NotFound)
}
