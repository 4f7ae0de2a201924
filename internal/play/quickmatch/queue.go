package quickmatch

import (
	"maps"
	"slices"
	"time"

	"hellapagos/internal/people/names"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
)

const (
	tableSeats = 6
	// longestWait is when bots take the empty seats. It exceeds forgetAfter, so that someone who
	// asked once and closed the page is not seated with bots.
	longestWait = 12 * time.Second
	forgetAfter = 10 * time.Second
	// rememberMatch is how long a seated player is told their table, and not queued for another.
	rememberMatch = 30 * time.Second
	maxSeekers    = 20_000
	// lookAhead bounds the search for company among namesakes.
	lookAhead = 64
)

// Status is where a player stands in the queue.
type Status struct {
	Waiting  int    `json:"waiting" doc:"How many people are waiting, the caller included"`
	StartsIn int    `json:"starts_in" doc:"Seconds until bots fill the caller's table, at most"`
	Game     string `json:"game,omitempty" doc:"The caller's table, once it is made"`
}

// Seeker is a player who wants a table.
type Seeker struct {
	Player string `json:"player"`
	Name   string `json:"name"`
}

type seeker struct {
	Seeker
	since, heardAt time.Time
	match          *match
}

// match is a table that is being made, or has been.
type match struct {
	game    string
	players []string
	madeAt  time.Time
}

// queue is single-threaded, and is handed the time.
type queue struct {
	seekers map[string]*seeker
	// waiting holds the seekers with no match, the earliest first.
	waiting []*seeker
}

func newQueue() *queue { return &queue{seekers: map[string]*seeker{}} }

func (q *queue) enter(who Seeker, now time.Time) (Status, error) {
	s := q.seekers[who.Player]
	if s == nil {
		if len(q.seekers) >= maxSeekers {
			return Status{}, protocol.Refuse(protocol.Unavailable, "the queue is full; try again")
		}
		s = &seeker{Seeker: who, since: now}
		q.seekers[who.Player], q.waiting = s, append(q.waiting, s)
	}
	s.heardAt = now
	switch {
	case s.match == nil:
		wait := max(0, longestWait-now.Sub(s.since))
		return Status{Waiting: len(q.waiting), StartsIn: int((wait + time.Second - 1) / time.Second)}, nil
	case s.match.madeAt.IsZero():
		return Status{Waiting: len(s.match.players)}, nil
	default:
		return Status{Game: s.match.game}, nil
	}
}

func (q *queue) leave(player string) {
	delete(q.seekers, player)
	q.waiting = slices.DeleteFunc(q.waiting, func(s *seeker) bool { return s.Player == player })
}

// due takes the tables that should be made now out of the queue.
func (q *queue) due(now time.Time) []*match {
	q.forget(now)
	var matches []*match
	for len(q.waiting) > 0 {
		company := q.company()
		if len(company) < tableSeats && now.Sub(company[0].since) < longestWait {
			break
		}
		m := &match{game: ids.New()}
		for _, s := range company {
			s.match, m.players = m, append(m.players, s.Player)
		}
		q.waiting = slices.DeleteFunc(q.waiting, func(s *seeker) bool { return s.match != nil })
		matches = append(matches, m)
	}
	return matches
}

// company is the earliest seeker, and the next ones whose names can be told apart.
func (q *queue) company() []*seeker {
	var company []*seeker
	for _, s := range q.waiting[:min(len(q.waiting), lookAhead)] {
		namesake := func(other *seeker) bool { return names.Alike(other.Name, s.Name) }
		if len(company) < tableSeats && !slices.ContainsFunc(company, namesake) {
			company = append(company, s)
		}
	}
	return company
}

func (q *queue) forget(now time.Time) {
	gone := func(s *seeker) bool {
		if s.match == nil {
			return now.Sub(s.heardAt) > forgetAfter
		}
		return !s.match.madeAt.IsZero() && now.Sub(s.match.madeAt) > rememberMatch
	}
	q.waiting = slices.DeleteFunc(q.waiting, gone)
	maps.DeleteFunc(q.seekers, func(_ string, s *seeker) bool { return gone(s) })
}

// abandon lets the players of a table that could not be made queue again.
func (q *queue) abandon(m *match) {
	maps.DeleteFunc(q.seekers, func(_ string, s *seeker) bool { return s.match == m })
}
