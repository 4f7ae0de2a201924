package tables

import (
	"cmp"
	"context"
	"net/http"

	"hellapagos/internal/pipeline/budget"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
)

const (
	creationsPerSecond = 0.5
	creationBurst      = 60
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
