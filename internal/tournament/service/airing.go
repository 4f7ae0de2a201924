package service

import (
	"context"
	"slices"
	"time"

	"hellapagos/internal/people/chat"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

var airingQuery = rpc.Read[Question, chat.Airing]{Name: "tournament-airing"}

// Airing asks a table's tournament what it allows of the table's chat.
func (s *Seats) Airing(ctx context.Context, origin *protocol.Origin) (chat.Airing, error) {
	return Ask(ctx, s.conn, airingQuery, tableOf(origin))
}

func (s *Service) airing(ctx context.Context, q Question) (chat.Airing, error) {
	t, err := s.OpenFold(ctx, q.Tournament)
	if err != nil {
		return chat.Airing{}, err
	}
	return t.Airing(rules.Place{Round: q.Round, Table: q.Table}), nil
}

// Airing is what the tournament now allows of one table's chat.
func (t *Tournament) Airing(place rules.Place) (airing chat.Airing) {
	t.View(func(state *rules.State) {
		index, seated := state.IndexOf(place)
		if !seated {
			return
		}
		airing = chat.Airing{OnAir: state.Plan.ChatOnAir, MutedAt: map[string]time.Time{}}
		for i := range state.Audit {
			line := &state.Audit[i]
			if line.Action != protocol.DoMute || !slices.Contains(state.Tables[index].Entrants, line.Entrant) {
				continue
			}
			e := state.Entrant(line.Entrant)
			for _, player := range append([]string{e.LastPlayer()}, e.Former...) {
				airing.MutedAt[player] = line.At
			}
		}
	})
	return airing
}
