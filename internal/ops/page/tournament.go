package page

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"hellapagos/internal/domain"
	"hellapagos/internal/ops/timeline"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/service"
)

// tablesShown bounds the logs that one page reads.
const tablesShown = 50

type tournamentPage struct {
	heading
	Event protocol.Tournament
	waitingList
	Problem string
	Shown   int
	// Stalled are the open tables whose game is not being played.
	Stalled []stalledTable
}

type stalledTable struct {
	protocol.TournamentTable
	Cause string
}

// waitingList is open phases, out of Total, with their seats' names.
type waitingList struct {
	Waiting []timeline.Waiting
	Total   int
	Names   seatNames
}

func (l waitingList) games() (games []string) {
	for _, phase := range l.Waiting {
		games = append(games, phase.Game)
	}
	return games
}

func (p *Page) overviewOf(ctx context.Context, tournament string) (protocol.Tournament, error) {
	return service.Ask(ctx, p.bus, service.Overview, service.Question{Tournament: tournament})
}

// serveTournament shows what holds up its round. It reads the tables' logs, so any coordinator can show them all.
func (p *Page) serveTournament(w http.ResponseWriter, r *http.Request, id string) {
	page, status := tournamentPage{heading: p.heading()}, http.StatusOK
	var err error
	if page.Event, err = p.overviewOf(r.Context(), id); err == nil {
		err = p.readOpenTables(r.Context(), &page)
	}
	switch {
	case protocol.CodeOf(err) == protocol.NotFound:
		status, page.Event.ID, page.Problem = http.StatusNotFound, id, "There is no such tournament."
	case err != nil:
		status, page.Event.ID, page.Problem = http.StatusServiceUnavailable, id, "It cannot be read: "+err.Error()
	}
	render(w, status, "tournament.html", page)
}

func (p *Page) readOpenTables(ctx context.Context, page *tournamentPage) error {
	open, err := service.Ask(ctx, p.bus, service.Tables, service.Question{Tournament: page.Event.ID, Open: true, Limit: tablesShown})
	if err != nil {
		return err
	}
	for _, table := range open.Tables {
		state, err := p.readGame(ctx, table.Game)
		if err != nil {
			page.Stalled = append(page.Stalled, stalledTable{table, fmt.Sprint("Its log cannot be read: ", err)})
		} else if phase, playing := timeline.WaitingIn(state, time.Now()); playing {
			page.Waiting = append(page.Waiting, phase)
		} else if state.Finished() {
			page.Stalled = append(page.Stalled, stalledTable{table, "Its game is over, and not counted yet."})
		} else {
			page.Stalled = append(page.Stalled, stalledTable{table, "Its game has not begun."})
		}
	}
	timeline.SortWaiting(page.Waiting)
	page.Total, page.Shown, page.Names = open.Total, len(open.Tables), p.readNames(ctx, page.games()...)
	return nil
}

func (p *Page) readGame(ctx context.Context, game string) (*domain.State, error) {
	log, err := p.bus.Log(ctx, decider.Key{Kind: decider.Game, ID: game})
	if err != nil {
		return nil, err
	}
	fold, err := domain.Kind.Replay(game, log)
	if err != nil {
		return nil, err
	}
	return fold.State.(*domain.State), nil
}
