package quickmatch

import (
	"crypto/rand"
	"maps"
	"slices"
	"time"

	"hellapagos/internal/domain/deal"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
)

const (
	tableSeats = 6
	// longestWait is when bots take the empty seats. It exceeds forgetAfter, so that someone who
	// asked once and closed the page is not seated with bots.
	longestWait = 12 * time.Second
	forgetAfter = 10 * time.Second
	// entropyWait is how long a table waits for a newcomer to answer its commitment with their entropy.
	entropyWait = time.Second
	// rememberMatch is how long a seated player is told their table, and not queued for another.
	rememberMatch = 30 * time.Second
	maxSeekers    = 20_000
)

// Status is where a player stands in the queue.
type Status struct {
	Waiting    int    `json:"waiting" doc:"How many people are waiting, the caller included"`
	StartsIn   int    `json:"starts_in" doc:"Seconds until bots fill the caller's table, at most"`
	Game       string `json:"game,omitempty" doc:"The caller's table, once it is made"`
	Commitment string `json:"commitment,omitempty" doc:"The hash of the seed of the table that the caller waits for"`
}

// Contribution is a player's part in the deal.
type Contribution struct {
	Commitment string `json:"commitment,omitempty" maxLength:"64" doc:"As the last reply gave it"`
	Entropy    string `json:"entropy,omitempty" maxLength:"64" doc:"Mixed into the deal, if the commitment is still that of the caller's table"`
}

type seeker struct {
	player, entropy string
	since, heardAt  time.Time
	match           *match
}

// match is a table that is gathering, is being made, or has been. Its seed is fixed before anyone joins.
type match struct {
	game       string
	seed       [32]byte
	commitment string
	// company is in the order of arrival, and does not change once the match is closed.
	company []*seeker
	closed  bool
	madeAt  time.Time
}

func newMatch() *match {
	m := &match{game: ids.New()}
	_, _ = rand.Read(m.seed[:])
	m.commitment = deal.Commitment(m.seed)
	return m
}

func (m *match) hasRoom() bool { return len(m.company) < tableSeats }

func (m *match) isDue(now time.Time) bool {
	awaited := func(s *seeker) bool { return s.entropy == "" && now.Sub(s.since) < entropyWait }
	return (!m.hasRoom() || now.Sub(m.company[0].since) >= longestWait) && !slices.ContainsFunc(m.company, awaited)
}

// queue is single-threaded, and is handed the time.
type queue struct {
	seekers map[string]*seeker
	// gathering holds the matches that are not closed, the earliest first, and waiting counts their seekers.
	gathering []*match
	waiting   int
}

func newQueue() *queue { return &queue{seekers: map[string]*seeker{}} }

func (q *queue) enter(player string, given Contribution, now time.Time) (Status, error) {
	s := q.seekers[player]
	if s == nil {
		if len(q.seekers) >= maxSeekers {
			return Status{}, protocol.Refuse(protocol.Unavailable, "the queue is full; try again")
		}
		s = q.admit(player, now)
	}
	s.heardAt = now
	m := s.match
	switch {
	case !m.closed:
		if given.Commitment == m.commitment && given.Entropy != "" {
			s.entropy = given.Entropy
		}
		wait := max(0, longestWait-now.Sub(m.company[0].since))
		return Status{Waiting: q.waiting, StartsIn: int((wait + time.Second - 1) / time.Second), Commitment: m.commitment}, nil
	case m.madeAt.IsZero():
		return Status{Waiting: len(m.company), Commitment: m.commitment}, nil
	default:
		return Status{Game: m.game, Commitment: m.commitment}, nil
	}
}

// admit puts a player at the earliest table that has room.
func (q *queue) admit(player string, now time.Time) *seeker {
	at := slices.IndexFunc(q.gathering, (*match).hasRoom)
	if at < 0 {
		at = len(q.gathering)
		q.gathering = append(q.gathering, newMatch())
	}
	s := &seeker{player: player, since: now, match: q.gathering[at]}
	s.match.company = append(s.match.company, s)
	q.seekers[player] = s
	q.waiting++
	return s
}

func (q *queue) leave(player string) {
	s := q.seekers[player]
	delete(q.seekers, player)
	if s == nil || s.match.closed {
		return
	}
	q.waiting--
	s.match.company = slices.DeleteFunc(s.match.company, func(other *seeker) bool { return other == s })
	if len(s.match.company) == 0 {
		q.gathering = slices.DeleteFunc(q.gathering, func(m *match) bool { return m == s.match })
	}
}

// due takes the tables that should be made now out of the queue.
func (q *queue) due(now time.Time) (matches []*match) {
	q.forget(now)
	for _, m := range q.gathering {
		if m.isDue(now) {
			m.closed = true
			q.waiting -= len(m.company)
			matches = append(matches, m)
		}
	}
	q.gathering = slices.DeleteFunc(q.gathering, func(m *match) bool { return m.closed })
	return matches
}

func (q *queue) forget(now time.Time) {
	for player, s := range q.seekers {
		silent := !s.match.closed && now.Sub(s.heardAt) > forgetAfter
		if silent || !s.match.madeAt.IsZero() && now.Sub(s.match.madeAt) > rememberMatch {
			q.leave(player)
		}
	}
}

// abandon lets the players of a table that could not be made queue again.
func (q *queue) abandon(m *match) {
	maps.DeleteFunc(q.seekers, func(_ string, s *seeker) bool { return s.match == m })
}
