package qualifiers

import (
	"context"
	"slices"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
)

const (
	// maxFinals is how many finals one qualifier feeds.
	maxFinals = 16
	// maxLinked is how many tournaments lead to one final, directly or not.
	maxLinked = 500
)

// description is what a final needs to know of a qualifier.
type description struct {
	Summary    protocol.TournamentSummary `json:"summary"`
	Qualifiers []protocol.Qualifier       `json:"qualifiers,omitempty"`
	Finals     []protocol.Qualifier       `json:"finals,omitempty"`
	// Organiser says that whoever asked runs it.
	Organiser bool `json:"organiser,omitempty"`
}

var describeQuery = rpc.Read[service.Question, description]{Name: "tournament-qualifier"}

func (s Service) describe(ctx context.Context, q service.Question) (found description, _ error) {
	t, err := s.OpenFold(ctx, q.Tournament)
	if err != nil {
		return found, err
	}
	var named int
	t.View(func(state *rules.State) {
		found, named = description{state.Summary(), state.Plan.Qualifiers, state.Finals(), state.IsOrganiser(q.By)}, state.Named
	})
	found.Summary.Name, err = t.Text(ctx, named)
	return found, err
}

func describe(ctx context.Context, conn *bus.Conn, id, by string) (description, error) {
	if !ids.Valid(id) {
		return description{}, protocol.Refuse(protocol.NotFound, "there is no such tournament")
	}
	return service.Ask(ctx, conn, describeQuery, service.Question{Tournament: id, By: by})
}

// Check refuses qualifiers that a player does not run, or that the final leads to.
func Check(ctx context.Context, conn *bus.Conn, final, by string, list []protocol.Qualifier) error {
	seen := map[string]bool{}
	for i, qualifier := range list {
		id, number := qualifier.Tournament, i+1
		found, err := describe(ctx, conn, id, by)
		feedsFinal := slices.ContainsFunc(found.Finals, func(other protocol.Qualifier) bool { return other.Tournament == final })
		switch {
		case protocol.CodeOf(err) == protocol.NotFound:
			return protocol.Because("no_such_qualifier", "number", number).Refuse(protocol.NotFound, "qualifier %d: there is no tournament %.40q", number, id)
		case err != nil:
			return err
		case !found.Organiser:
			return protocol.Because("foreign_qualifier", "number", number).Refuse(protocol.Forbidden, "qualifier %d: tournament %s is someone else's; its owner can make you an organiser", number, id)
		case len(found.Finals) >= maxFinals && !feedsFinal:
			return protocol.Because("too_many", "max", maxFinals).Refuse(protocol.Conflict, "qualifier %d: a tournament feeds at most %d finals", number, maxFinals)
		}
		circle, err := isFedBy(ctx, conn, id, final, seen)
		if circle {
			return protocol.Because("qualifier_circle", "number", number).Refuse(protocol.BadOption, "qualifier %d: tournament %s would form a circle, as it is this tournament or is fed by it", number, id)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isFedBy says whether a tournament is the source, or takes players from it by any chain of qualifiers.
func isFedBy(ctx context.Context, conn *bus.Conn, id, source string, seen map[string]bool) (bool, error) {
	if id == source || seen[id] {
		return id == source, nil
	}
	seen[id] = true
	if len(seen) > maxLinked {
		return false, protocol.Because("too_many", "max", maxLinked).Refuse(protocol.BadOption, "at most %d tournaments lead to one final, directly or not", maxLinked)
	}
	found, err := describe(ctx, conn, id, "")
	for _, qualifier := range found.Qualifiers {
		if fed, err := isFedBy(ctx, conn, qualifier.Tournament, source, seen); fed || err != nil {
			return fed, err
		}
	}
	return false, protocol.UnlessRefused(err)
}
