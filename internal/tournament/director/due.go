package director

import (
	"sync"
	"time"

	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

const (
	// dueLead is time enough for an autoscaler to get new machines, and to start gateways on them.
	dueLead = 15 * time.Minute
	// dueGrace ends the wait for an event that does not start.
	dueGrace = 5 * time.Minute
)

// arrivals knows how many people are expected when, for one coordinator's tournaments.
type arrivals struct {
	mu       sync.Mutex
	expected map[*companion]map[string]arrival
}

type arrival struct {
	at     time.Time
	people int
}

// arrivalOf is a tournament's start, or that of a stage which has its own time. Between rounds, people stay connected.
func arrivalOf(state *rules.State) (arrival, bool) {
	switch {
	case state.Down:
	case state.Status == protocol.TournamentOpen && state.Plan.StartsAt != nil:
		// A roster's entrants count before they have opened their links.
		return arrival{*state.Plan.StartsAt, max(state.Census.Placed-state.Bots, 0)}, true
	case state.Status == protocol.TournamentRunning && state.StageRound == 0 && !state.StageStart().IsZero():
		return arrival{state.StageStart(), max(state.Census.Active-state.Bots, 0)}, true
	}
	return arrival{}, false
}

func (a *arrivals) note(owner *companion, state *rules.State) {
	next, found := arrivalOf(state)
	a.mu.Lock()
	defer a.mu.Unlock()
	if !found {
		delete(a.expected[owner], state.ID)
		return
	}
	if a.expected[owner] == nil {
		a.expected[owner] = map[string]arrival{}
	}
	a.expected[owner][state.ID] = next
}

// forget is for a partition that another coordinator counts from now on.
func (a *arrivals) forget(owner *companion) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.expected, owner)
}

func (a *arrivals) due() (people float64) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, tournaments := range a.expected {
		for _, next := range tournaments {
			if wait := time.Until(next.at); wait <= dueLead && wait >= -dueGrace {
				people += float64(next.people)
			}
		}
	}
	return people
}
