package api_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"hellapagos/internal/testkit/apptest"
)

// reissued is a running event whose first entrant, Anna, has spoken under the account Rudeword and then got a new link.
type reissued struct {
	apptest.Tournament
	server *apptest.Server
	game   string
	lost   *apptest.Client
}

func reissueInMidGame(t *testing.T) reissued {
	server := apptest.Start(t)
	plan := apptest.Swiss(1, 3)
	plan["question"] = "Your phone?"
	r := reissued{Tournament: server.SignUp("Organiser").Host(plan), server: server, lost: server.SignUp("Rudeword")}
	r.Post("/roster", "name\nAnna\n").OK()
	r.As(r.lost).Post("/claim", object{"code": r.Entrants()[0].Code, "answer": "555 0100"}).OK()
	r.As(r.lost).Post("/chat", object{"text": "Good evening"}).Expect(http.StatusCreated)
	r.Send("add_bots", "count", 2).OK()
	r.Send("start").OK()
	r.game = seatedGame(r.Tournament, r.lost)
	r.lost.Send(r.game, object{"type": "say", "text": "Good evening"}).OK()
	r.Send("reissue_link", "entrant", 1).OK()
	return r
}

func (r reissued) claim(t *testing.T) *apptest.Client {
	found := r.server.SignUp("New phone")
	assert.Equal(t, "answer", unmet(t, r.As(found).Post("/claim", object{"code": r.Entrants()[0].Code})))
	r.As(found).Post("/claim", object{"code": r.Entrants()[0].Code, "answer": "555 0199"}).OK()
	apptest.Until(t, "the seat has moved", func() bool { return found.View(r.game).You != nil })
	return found
}

// shown is all that the table, the standings and both chats say.
func (r reissued) shown() string {
	table, stranger := "/v1/games/"+r.game, r.server.Spectator()
	return string(stranger.Get(table).OK().Body) + string(stranger.Get(table+"/chat").OK().Body) +
		string(r.Get("/standings.csv").OK().Body) + string(r.Get("/chat").OK().Body)
}

func TestAHandoverBringsNoHiddenNameBack(t *testing.T) {
	t.Parallel()
	r := reissueInMidGame(t)
	r.Send("hide_name", "entrant", 1).OK()
	r.claim(t)
	assert.Contains(t, r.shown(), "Good evening")
	assert.NotContains(t, r.shown(), "Rudeword")
}

func TestErasureReachesWhatWasSaidBeforeAHandover(t *testing.T) {
	t.Parallel()
	r := reissueInMidGame(t)
	r.claim(t).Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	apptest.Until(t, "her names and lines are gone", func() bool {
		shown := r.shown()
		return !strings.Contains(shown, "Anna") && !strings.Contains(shown, "Rudeword") && !strings.Contains(shown, "Good evening")
	})
	assert.Empty(t, keysIn(t, r.server, "tournament-answer"))
}

func TestErasureReachesAPlaceWhoseNewLinkIsUnclaimed(t *testing.T) {
	t.Parallel()
	r := reissueInMidGame(t)
	assert.Contains(t, r.shown(), "Anna")
	r.lost.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	apptest.Until(t, "her name is gone", func() bool { return !strings.Contains(r.shown(), "Anna") })
}
