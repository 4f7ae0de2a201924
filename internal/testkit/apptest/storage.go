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

// FillAndPrune runs a tournament of bots that is larger than the site's storage, so that only pruning lets it end.
// It calls whileFull once, before the first prune. It gives a table that waited meanwhile, and lost no time.
func (s *Site) FillAndPrune(bots int, whileFull, prune func()) (game string, players []*Client) {
	t := s.T
	game, players = s.Game(3, Object{"options": Object{"max_rounds": 1}, "timers": Object{"choose": 3600}})
	host := players[0]
	event := host.Host(Swiss(10, 5))
	event.Send("add_bots", "count", bots).OK()
	event.Send("start").OK()

	newTable := func() Response { return host.Post("/v1/games", nil) }
	newTournament := func() Response {
		return host.Post("/v1/tournaments", Object{"name": "More", "stages": Swiss(1, 3)["stages"]})
	}
	// The rules refuse this command, so it stores nothing.
	awaitRefusal(t, "storage is full", func() Response { return host.Send(game, Object{"type": "start"}) })
	awaitRefusal(t, "storage is nearly full", newTable)
	awaitRefusal(t, "storage is nearly full", newTournament)
	deadline := host.View(game).Deadline
	require.NotNil(t, deadline)
	whileFull()

	// The tournament goes on as soon as there is room, so it may fill the storage again.
	for seen := event.Overview(); !Over(seen); {
		version := seen.Version
		Until(t, "a prune lets the tournament go on", func() bool {
			prune()
			seen = event.Overview()
			return seen.Version > version
		})
	}
	prune()
	Until(t, "new tables are taken again", func() bool { return newTable().Code() == "" })
	assert.False(t, host.View(game).Deadline.Before(*deadline))
	return game, players
}

// awaitRefusal repeats a request, as usage dips each time that judged commands are purged.
func awaitRefusal(t testing.TB, cause string, request func() Response) {
	t.Helper()
	var response Response
	pollUntil(t, cause, 100*time.Millisecond, fillPatience, func() bool {
		response = request()
		return strings.Contains(string(response.Body), cause)
	})
	response.Refused(http.StatusServiceUnavailable, protocol.Unavailable)
}
