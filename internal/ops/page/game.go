package page

import (
	"errors"
	"net/http"
	"regexp"
	"strings"
	"time"

	"hellapagos/internal/ops/timeline"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/telemetry"
	"hellapagos/internal/protocol"
)

type gamePage struct {
	heading
	Game, TraceID, Problem string
	Phases                 []timeline.Account
	Names                  seatNames
	// Longest is the scale of the bars. The lobby is left out of it.
	Longest time.Duration
}

var gameAddress = regexp.MustCompile(`/(?:g|v1/games)/([\w-]+)`)

// gameIn takes an ID, or any address of the game, which is what a player sends.
func gameIn(pasted string) string {
	if match := gameAddress.FindStringSubmatch(pasted); match != nil {
		return match[1]
	}
	return strings.TrimSpace(pasted)
}

// serveGame reads the game's log, so any coordinator can show any game, however old.
func (p *Page) serveGame(w http.ResponseWriter, r *http.Request) {
	page := gamePage{heading: p.heading(), Game: gameIn(r.FormValue("id"))}
	log, err := p.bus.Log(r.Context(), decider.Key{Kind: decider.Game, ID: page.Game})
	if err == nil {
		page.Phases, err = timeline.Read(page.Game, log, time.Now())
	}
	status := http.StatusOK
	switch {
	case errors.Is(err, decider.ErrPruned):
		status, page.Problem = http.StatusNotFound, "Its log has been pruned."
	case err != nil:
		status, page.Problem = http.StatusServiceUnavailable, "Its log cannot be read: "+err.Error()
	case len(page.Phases) == 0:
		status, page.Problem = http.StatusNotFound, "There is no such game."
	case p.telemetry.Tracing():
		page.TraceID = telemetry.StoryTraceID(page.Game).String()
	}
	if status == http.StatusOK {
		page.Names = p.readNames(r.Context(), page.Game)
	}
	for _, phase := range page.Phases {
		if phase.Name != protocol.PhaseLobby {
			page.Longest = max(page.Longest, phase.Duration())
		}
	}
	render(w, status, "game.html", page)
}
