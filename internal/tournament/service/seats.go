package service

import (
	"context"
	"sync/atomic"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/cache"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

const (
	cachedTables = 50_000
	// labelsLifetime bounds the harm of an announcement that was lost on the way.
	labelsLifetime = 5 * time.Minute
)

var seatsQuery = rpc.Read[Question, protocol.SeatLabels]{Name: "tournament-seats"}

// Seats tells whoever draws a tournament's table, in any projector, which entrant sits where.
type Seats struct {
	conn   *bus.Conn
	labels *cache.Cache[Question, protocol.SeatLabels]
	// changes counts the calls of Forget.
	changes atomic.Uint64
}

// NewSeats makes an empty cache. Have the directory call Forget.
func NewSeats(conn *bus.Conn) *Seats {
	return &Seats{conn: conn, labels: cache.New[Question, protocol.SeatLabels](cache.Options{Size: cachedTables, Lifetime: labelsLifetime})}
}

// CachedLabels is a Labels that never waits. It says false if they have to be read.
func (s *Seats) CachedLabels(origin *protocol.Origin) (protocol.SeatLabels, bool) {
	if origin == nil || origin.Kind != protocol.OriginTournament {
		return nil, true
	}
	return s.labels.GetIfPresent(tableOf(origin))
}

func tableOf(origin *protocol.Origin) Question {
	return Question{Tournament: origin.Tournament, Round: origin.Round, Table: origin.Table}
}

// Labels gives none for a table that is no tournament's.
func (s *Seats) Labels(ctx context.Context, origin *protocol.Origin) (protocol.SeatLabels, error) {
	if labels, known := s.CachedLabels(origin); known {
		return labels, nil
	}
	before := s.changes.Load()
	labels, err := Ask(ctx, s.conn, seatsQuery, tableOf(origin))
	// A tournament that is parked doesn't stop its tables.
	if protocol.CodeOf(err) == protocol.Unavailable {
		return nil, err
	}
	s.labels.Set(tableOf(origin), labels)
	if s.changes.Load() != before {
		s.labels.Invalidate(tableOf(origin))
	}
	return labels, nil
}

// Forget drops the tables at which a player sits.
func (s *Seats) Forget(player string) {
	s.changes.Add(1)
	for table, labels := range s.labels.All() {
		if _, seated := labels[player]; seated {
			s.labels.Invalidate(table)
		}
	}
}

func (s *Service) seatLabels(ctx context.Context, q Question) (protocol.SeatLabels, error) {
	t, err := s.OpenFold(ctx, q.Tournament)
	if err != nil {
		return nil, err
	}
	var seated []int
	t.View(func(state *rules.State) {
		if index, found := state.IndexOf(rules.Place{Round: q.Round, Table: q.Table}); found {
			seated = state.Tables[index].Entrants
		}
	})
	if err := t.readTableNames(ctx, seated); err != nil {
		return nil, err
	}
	labels := protocol.SeatLabels{}
	t.View(func(*rules.State) {
		for _, number := range seated {
			e := t.state.Entrant(number)
			label := protocol.SeatLabel{Entrant: number, Hidden: e.NameHidden, Muted: e.Muted}
			hidden := t.register.IsHidden(t.state, number)
			// A seat would otherwise fall back on the name of the account that held it before.
			if e.Former != nil && (hidden || t.register.Label(number).Name == "") {
				label.Hidden = true
			}
			if !hidden {
				label.Namesake = t.register.HasNamesake(number)
				if e.Import != 0 {
					label.Name = t.register.Label(number).Name
				}
			}
			for _, player := range append([]string{e.LastPlayer()}, e.Former...) {
				labels[player] = label
			}
		}
	})
	return labels, nil
}
