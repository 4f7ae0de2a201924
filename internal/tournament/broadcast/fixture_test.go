package broadcast_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/internal/tournament/broadcast"
)

const delay = 60 * time.Second

// stage is a tournament of people with a caster's link, on a server whose feeds run by the test's clock.
type stage struct {
	*apptest.Server
	cup     apptest.Tournament
	host    *apptest.Client
	players []*apptest.Client
	link    broadcast.Link
	now     atomic.Pointer[time.Time]
	// looks counts the times that a channel read the clock.
	looks atomic.Int64
}

func newStage(t *testing.T, people int, plan apptest.Object) *stage {
	t.Helper()
	s := &stage{}
	s.now.Store(new(time.Now()))
	s.Server = apptest.StartWithClock(t, func() time.Time {
		defer s.looks.Add(1)
		return *s.now.Load()
	})
	plan["caster_delay"], plan["preset"] = delay.Seconds(), "rulebook"
	plan["timers"] = apptest.Object{"choose": 3600, "vote": 3600, "board": 3600}
	s.host = s.SignUp("Host")
	s.cup = s.host.Host(plan)
	for i := range people {
		s.players = append(s.players, s.SignUp(fmt.Sprintf("Castaway %c", 'A'+i)))
		s.cup.As(s.players[i]).Send("join").OK()
	}
	s.link = s.issue()
	return s
}

func (s *stage) issue() (link broadcast.Link) {
	s.cup.Post("/caster-links", nil).Expect(http.StatusCreated).Into(&link)
	return link
}

func (s *stage) path(rest string) string { return "/v1/tournaments/" + s.cup.ID + rest }

// showUpTo sets the clock so that what was decided by a time is due, and nothing later.
func (s *stage) showUpTo(decided time.Time) { s.now.Store(new(decided.Add(delay))) }

// asCaster sends a request with the link and no token.
func (s *stage) asCaster(method, rest string, body any) apptest.Response {
	return s.Spectator().Do(method, s.path(rest), body, broadcast.LinkHeader, s.link.Secret)
}

func (s *stage) feed(query string) *screen {
	return &screen{t: s.T, events: s.Spectator().Stream(s.path("/feed"+query), broadcast.LinkHeader, s.link.Secret)}
}

func (s *stage) public() *screen {
	return &screen{t: s.T, events: s.Spectator().Stream(s.path("/stream"))}
}

// awaitDrawing returns once the one source that is being watched has been drawn afresh and sent.
func (s *stage) awaitDrawing() {
	from := s.looks.Load()
	apptest.Until(s.T, "the feed has been drawn again", func() bool { return s.looks.Load() >= from+2 })
}

// seated waits for a round's games.
func (s *stage) seated(round int) (tables []protocol.TournamentTable) {
	s.cup.Await(func(seen protocol.Tournament) bool { return seen.Round == round && seen.Tables > 0 })
	for _, table := range s.cup.Tables() {
		if table.Round == round {
			apptest.Until(s.T, "the game exists", func() bool { return s.host.Get("/v1/games/"+table.Game).Status == http.StatusOK })
			tables = append(tables, table)
		}
	}
	return tables
}

// screen is what a stream has shown so far.
type screen struct {
	t       testing.TB
	events  *apptest.Events
	heard   []apptest.Event
	moves   []broadcast.Moves
	view    protocol.View
	talk    broadcast.Talk
	channel broadcast.Channel
}

// until reads events until what they show passes a check.
func (s *screen) until(passes func() bool) *screen {
	s.t.Helper()
	for !passes() {
		event, err := s.events.Read()
		require.NoError(s.t, err)
		var into any
		switch event.Name {
		case "moves":
			s.moves = append(s.moves, broadcast.Moves{})
			into = &s.moves[len(s.moves)-1]
		case "view":
			s.view, into = protocol.View{}, &s.view
		case "tournament":
			s.channel, into = broadcast.Channel{}, &s.channel
		case "talk":
			s.talk, into = broadcast.Talk{}, &s.talk
		case "ping":
			continue
		default:
			into = &struct{}{}
		}
		require.NoError(s.t, json.Unmarshal([]byte(event.Data), into))
		s.heard = append(s.heard, event)
	}
	return s
}

// opening reads all that a tournament's stream sends at first.
func (s *screen) opening() *screen {
	s.t.Helper()
	return s.until(func() bool { return s.channel.ID != "" })
}

func (s *screen) untilRevoked() *screen {
	s.t.Helper()
	return s.until(func() bool { return len(s.heard) > 0 && s.heard[len(s.heard)-1].Name == "revoked" })
}

func (s *screen) untilShows(game string) *screen {
	s.t.Helper()
	return s.until(func() bool {
		return s.view.Game == game && s.channel.Following != nil && s.channel.Following.Game == game
	})
}
