package qualifiers

import (
	"context"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
)

const maxWildcardsShown = 200

// Championship is a final with its qualifiers. Put it with service.Ask.
var Championship = rpc.Read[service.Question, protocol.Championship]{Name: "tournament-championship"}

func (s Service) championship(ctx context.Context, q service.Question) (shown protocol.Championship, _ error) {
	t, err := s.Open(ctx, q.Tournament)
	if err != nil {
		return shown, err
	}
	final, err := s.describe(ctx, q)
	if err != nil {
		return shown, err
	}
	var holders map[string][]protocol.Standing
	t.View(func(state *rules.State) { holders = holdersOf(state) })
	shown = protocol.Championship{Final: final.Summary, Invited: named(t, holders[""]), Qualifiers: make([]protocol.QualifierPlaces, len(final.Qualifiers))}
	reads, ctx := errgroup.WithContext(ctx)
	for i, qualifier := range final.Qualifiers {
		reads.Go(func() error {
			found, err := describe(ctx, s.Bus, qualifier.Tournament, "")
			if err != nil && s.isPast(ctx, qualifier.Tournament, err) {
				// The places that it gave still stand.
				found.Summary, err = protocol.TournamentSummary{ID: qualifier.Tournament, Status: protocol.TournamentOver, Entry: protocol.EntryRoster}, nil
			}
			shown.Qualifiers[i] = protocol.QualifierPlaces{
				Tournament: found.Summary, Top: qualifier.Top, HasQualifiers: len(found.Qualifiers) > 0, Qualified: named(t, holders[qualifier.Tournament]),
			}
			return err
		})
	}
	err = reads.Wait()
	return shown, err
}

// isPast says that a qualifier cannot be read because it is pruned, parked, or in an archive that fails.
func (s Service) isPast(ctx context.Context, qualifier string, unread error) bool {
	if code := protocol.CodeOf(unread); code == protocol.NotFound || code == protocol.Parked {
		return true
	}
	archived, err := s.Bus.Archived(ctx, rules.Log(qualifier))
	return err == nil && archived.Exists()
}

// holdersOf lists those who hold each qualifier's places, best first, and under "" those whom an organiser invited.
func holdersOf(state *rules.State) map[string][]protocol.Standing {
	holders := map[string][]protocol.Standing{}
	add := func(qualifier string, number int) {
		e := state.Entrant(number)
		holders[qualifier] = append(holders[qualifier], protocol.Standing{Entrant: number, Player: e.Player, Status: state.StatusOf(e)})
	}
	for _, ranking := range state.Rankings {
		for _, player := range ranking.Players {
			if state.QualifierOf(player) == ranking.Qualifier {
				add(ranking.Qualifier, state.NumberOf(player))
			}
		}
	}
	for i := 0; i < len(state.Entrants) && len(holders[""]) < maxWildcardsShown; i++ {
		if e := &state.Entrants[i]; e.Wildcard && (e.Out == "" || len(e.Tables) > 0) {
			add("", i+1)
		}
	}
	return holders
}

func named(t *service.Tournament, holders []protocol.Standing) []protocol.Qualified {
	t.Label(holders)
	list := make([]protocol.Qualified, len(holders))
	for i, holder := range holders {
		list[i] = protocol.Qualified{Entrant: holder.Entrant, Player: holder.Player, Name: holder.Name, Namesake: holder.Namesake, Status: holder.Status}
	}
	return list
}
