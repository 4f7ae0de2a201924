package opspage

import (
	"errors"
	"net/http"
	"path"
	"strings"
	"time"

	"hellapagos/internal/decider"
	"hellapagos/internal/protocol"
	"hellapagos/internal/telemetry"
	"hellapagos/internal/timeline"
)

type gamePage struct {
	heading
	Game, TraceID, Problem string
	Phases                 []timeline.Account
	// Longest is the scale of the bars. The lobby is left out of it.
	Longest time.Duration
}

// serveGame reads the game's log, so any coordinator can show any game, however old.
func (p *Page) serveGame(w http.ResponseWriter, r *http.Request) {
	// A player sends the table's address more often than its ID.
	page := gamePage{heading: p.heading(), Game: path.Base(strings.TrimSpace(r.FormValue("id")))}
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
	for _, phase := range page.Phases {
		if phase.Name != protocol.PhaseLobby {
			page.Longest = max(page.Longest, phase.Duration())
		}
	}
	render(w, status, "game.html", page)
}
