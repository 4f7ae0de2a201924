package apptest

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
)

// fillPatience lets a large tournament fill some hundred megabytes on a busy machine.
const fillPatience = 30 * time.Minute

// FillAndPrune has a tournament of bots fill the site's storage, and then calls prune. A table that
// was waiting must lose no time to that, and play to its end. The tournament goes on while it is pruned,
// so what is left of it must fit in the room that is freed.
func (s *Site) FillAndPrune(bots int, prune func()) {
	t := s.T
	game, players := s.Game(3, Object{"options": Object{"max_rounds": 1}, "timers": Object{"choose": 3600}})
	host := players[0]
	event := host.Host(Swiss(10, 5))
	event.Send("add_bots", "count", bots).OK()
	event.Send("start").OK()

	// The rules refuse this command, so it stores nothing.
	probe := func() string { return string(host.Send(game, Object{"type": "start"}).Body) }
	awaitSlowly(t, "storage is full", func() bool { return strings.Contains(probe(), "storage is full") })
	for _, refused := range []Response{host.Post("/v1/games", nil), host.Post("/v1/tournaments", Object{"name": "More", "stages": Swiss(1, 3)["stages"]})} {
		refused.Refused(http.StatusServiceUnavailable, protocol.Unavailable)
		assert.Contains(t, string(refused.Body), "storage is nearly full")
	}
	deadline := host.View(game).Deadline
	require.NotNil(t, deadline)

	version := event.Overview().Version
	prune()
	Until(t, "new tables are taken again", func() bool { return host.Post("/v1/games", nil).Code() == "" })
	event.Await(func(seen protocol.Tournament) bool { return seen.Version > version })
	Until(t, "the tournament is called off or over", func() bool { return event.Send("cancel").Code() != protocol.Unavailable })
	assert.False(t, host.View(game).Deadline.Before(*deadline))
	s.Finish(game, players...)
}

func awaitSlowly(t testing.TB, what string, holds func() bool) {
	t.Helper()
	poll := time.NewTicker(100 * time.Millisecond)
	defer poll.Stop()
	for deadline := time.Now().Add(fillPatience); !holds(); <-poll.C {
		require.True(t, time.Now().Before(deadline), "gave up waiting until %s", what)
	}
}
