package tables

import (
	"cmp"
	"context"
	"net/http"

	"hellapagos/internal/pipeline/budget"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/play/frames"
	"hellapagos/internal/protocol"
)

const (
	creationsPerSecond = 0.5
	creationBurst      = 60
	// rematchLobbies is how many abandoned lobbies one game's rematch steps over.
	rematchLobbies = 8
	// createID shares its scope with the host's own command IDs, so it is one that no client picks.
	createID = "gateway/create"
)

type newGame struct {
	protocol.Settings
	Entropy string              `json:"entropy,omitempty" doc:"The host's, as in a join"`
	Bots    []protocol.Strength `json:"bots,omitempty" doc:"Bots to seat at once"`
}

type created struct {
	ID string `json:"id"`
}

func (r *Routes) mountCreate() {
	r.creations = r.Gateway.NewLimiter(creationsPerSecond, creationBurst)
	type createInput struct {
		Key  string `header:"Idempotency-Key" maxLength:"256" doc:"The same key gives the same table"`
		Body *newGame
	}
	gateway.Handle(r.Gateway, gateway.Route{
		Name: "create-game", Method: http.MethodPost, Path: "/v1/games", Status: http.StatusCreated, SignedIn: true, Newcomer: true,
		Summary: "Create a table, as its host",
	}, func(ctx context.Context, caller gateway.Caller, in *createInput) (*gateway.Reply[created], error) {
		id := caller.NewID("game", in.Key)
		game := cmp.Or(in.Body, &newGame{})
		return gateway.Answer(created{id}, r.create(ctx, caller, id, game.Entropy, &protocol.NewTable{Settings: game.Settings, Bots: game.Bots}))
	})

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

func (r *Routes) create(ctx context.Context, caller gateway.Caller, id, entropy string, table *protocol.NewTable) error {
	if err := cmp.Or(r.Gateway.Bus.RequireRoom(), r.creations.Allow(caller.ID)); err != nil {
		return err
	}
	return r.Gateway.Budget.Buy(ctx, caller.Payer(), budget.TableBytes(len(table.Bots)), func() error {
		_, err := r.send(ctx, caller, id, protocol.Order{Command: protocol.Command{ID: createID, Type: protocol.Create, Entropy: entropy}, Table: table})
		return err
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
