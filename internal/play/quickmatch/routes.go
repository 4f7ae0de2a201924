package quickmatch

import (
	"cmp"
	"context"
	"net/http"

	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/lease"
)

// Mount adds the routes of the queue.
func Mount(gw *gateway.Gateway) {
	gateway.Handle(gw, gateway.Route{
		Name: "seek-quick-match", Method: http.MethodPut, Path: "/v1/quick-match", SignedIn: true, Newcomer: true,
		Summary: "Join the queue for a table of strangers, or stay in it; send it again every 3 seconds",
	}, func(ctx context.Context, caller gateway.Caller, in *struct{ Body *Contribution }) (*gateway.Reply[Status], error) {
		if err := gw.Bus.RequireRoom(); err != nil {
			return nil, err
		}
		// The table is charged once it is seated. This keeps whoever is over their budget out of the queue.
		var status Status
		err := gw.Budget.Buy(ctx, caller.Payer(), 0, func() (err error) {
			status, err = query.AskOwner(ctx, gw.Bus, lease.SingletonPartition, request{Player: caller.ID, Contribution: *cmp.Or(in.Body, &Contribution{})})
			return err
		})
		return gateway.Answer(status, err)
	})
	gateway.Handle(gw, gateway.Route{
		Name: "leave-quick-match", Method: http.MethodDelete, Path: "/v1/quick-match", SignedIn: true,
		Summary: "Leave the queue",
	}, func(ctx context.Context, caller gateway.Caller, _ *struct{}) (*struct{}, error) {
		_, err := query.AskOwner(ctx, gw.Bus, lease.SingletonPartition, request{Player: caller.ID, Leave: true})
		return nil, err
	})
}
