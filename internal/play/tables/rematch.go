package tables

import (
	"context"
	"net/http"
	"slices"

	"hellapagos/internal/people/account"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/play/frames"
	"hellapagos/internal/protocol"
)

// rematchLobbies is how many abandoned lobbies one game's rematch steps over.
const rematchLobbies = 8

func (r *Routes) mountRematch() {
	type rematchInput struct {
		ID   string `path:"id"`
		Body *struct {
			Entropy string `json:"entropy,omitempty" doc:"As in a join"`
		}
	}
	gateway.Handle(r.Gateway, gateway.Route{
		Name: "rematch", Method: http.MethodPost, Path: "/v1/games/{id}/rematch", SignedIn: true, Newcomer: true,
		Summary: "Join a finished game's rematch, which the first to ask creates and hosts",
	}, func(ctx context.Context, caller gateway.Caller, in *rematchInput) (*gateway.Reply[created], error) {
		entropy := ""
		if in.Body != nil {
			entropy = in.Body.Entropy
		}
		id, err := r.rematch(ctx, caller, in.ID, entropy)
		return gateway.Answer(created{id}, err)
	})
}

func (r *Routes) rematch(ctx context.Context, caller gateway.Caller, game, entropy string) (string, error) {
	last, err := frames.View(ctx, r.Gateway.Bus, game)
	if err != nil {
		return "", err
	}
	table, err := rematchOf(last, caller.ID)
	if err != nil {
		return "", err
	}
	table.Invited = slices.DeleteFunc(table.Invited, func(player string) bool {
		able, err := account.CanPlay(ctx, r.Gateway.Bus, player)
		return err == nil && !able
	})
	id := game
	for range rematchLobbies {
		id = ids.Derive("rematch", id)
		if err := r.create(ctx, caller, id, entropy, table); err != nil && protocol.CodeOf(err) != protocol.Conflict {
			return "", err
		}
		lobby, err := frames.View(ctx, r.Gateway.Bus, id)
		_, seated := lobby.Seat(caller.ID)
		switch {
		case err != nil:
			return "", err
		case lobby.Ending != nil && *lobby.Ending == protocol.Abandoned:
		case seated:
			return id, nil
		default:
			_, err = r.join(ctx, caller, id, protocol.Command{ID: ids.New(), Type: protocol.Join, Entropy: entropy})
			return id, err
		}
	}
	return "", protocol.Because("rematch_abandoned").Refuse(protocol.Conflict, "this game's rematch was abandoned too often; create a new table")
}

func rematchOf(last protocol.View, caller string) (*protocol.NewTable, error) {
	_, played := last.Seat(caller)
	switch {
	case !played:
		return nil, protocol.Refuse(protocol.NotSeated, "only those who played can ask for a rematch")
	case last.Phase != protocol.PhaseOver:
		return nil, protocol.Refuse(protocol.NotOver, "this game is still being played")
	case last.Origin != nil && last.Origin.Kind == protocol.OriginTournament:
		return nil, protocol.Refuse(protocol.Forbidden, "a tournament's game has no rematch")
	}
	table := &protocol.NewTable{Settings: last.Settings, Origin: &protocol.Origin{Kind: protocol.OriginRematch, Game: last.Game}}
	for _, seat := range last.Seats {
		if seat.Bot {
			table.Bots = append(table.Bots, seat.Strength)
		} else {
			table.Invited = append(table.Invited, seat.Player)
		}
	}
	return table, nil
}
