package api

import (
	"cmp"
	"context"
	"encoding/json"

	"hellapagos/internal/pipeline/budget"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/commands"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
)

func (a *api) mountBudget(gw *gateway.Gateway) {
	gateway.Handle(gw, signedIn(get("get-my-budget", "/v1/me/budget", "Whether the caller is over their storage budget")),
		func(ctx context.Context, caller gateway.Caller, _ *struct{}) (*gateway.Reply[budget.Standing], error) {
			return gateway.Answer(budget.StandingOf(ctx, a.conn, caller.ID))
		})
}

func storing(route gateway.Route) gateway.Route {
	route.Stores = true
	return route
}

// bytesOf is about what a request stores, with its words.
func bytesOf(body any) int64 {
	encoded, _ := json.Marshal(body)
	return budget.CommandBytes + int64(len(encoded))
}

func (a *api) commandInBudget(ctx context.Context, caller gateway.Caller, in *change[protocol.TournamentCommand]) (reply *gateway.Reply[Stored], err error) {
	send := func() (err error) {
		reply, err = forward(a, commands.Command)(ctx, caller, in)
		return err
	}
	switch in.Body.Type {
	case protocol.DoCancel:
		return a.cancel(ctx, caller, in)
	case protocol.DoAddBots:
		count := min(max(*cmp.Or(in.Body.Count, new(1)), 0), rules.MaxEntrants)
		err = a.budget.Buy(ctx, caller.Payer(), int64(count)*budget.EntrantBytes, send)
	default:
		err = a.budget.Use(caller.Payer(), bytesOf(in.Body), send)
	}
	return reply, err
}

// cancel needs no budget, and no room.
func (a *api) cancel(ctx context.Context, caller gateway.Caller, in *change[protocol.TournamentCommand]) (*gateway.Reply[Stored], error) {
	send := forward(a, commands.Command)
	if a.conn.Usage().Pressure() != bus.Full {
		return send(ctx, caller, in)
	}
	// Even a command that the rules refuse would take some of the last room.
	seen, err := service.Ask(ctx, a.conn, service.Overview, service.Question{Tournament: in.ID, By: caller.ID})
	if err != nil {
		return nil, err
	}
	if !seen.You.Owner {
		return nil, protocol.Refuse(protocol.Forbidden, "only the tournament's owner can cancel it")
	}
	reply, err := send(ctx, caller, in)
	if protocol.CodeOf(err) == protocol.Unavailable && in.Body.Reason != "" {
		in.Body.Reason = "" // The last room takes no words.
		return send(ctx, caller, in)
	}
	return reply, err
}
