package page

import (
	"errors"
	"net/http"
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

// serveGame reads the game's log, so any coordinator can show any game, however old.
func (p *Page) serveGame(w http.ResponseWriter, r *http.Request) {
	found, err := p.find(r.Context(), r.FormValue("id"))
	if found.tournament != "" {
		p.serveTournament(w, r, found.tournament)
		return
	}
	page := gamePage{heading: p.heading(), Game: found.game}
	if err != nil {
		page.Problem = "It cannot be looked up: " + err.Error()
		render(w, http.StatusServiceUnavailable, "game.html", page)
		return
	}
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
		status, page.Problem = http.StatusNotFound, "No game, table's code or tournament goes by this."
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
