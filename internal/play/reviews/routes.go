package reviews

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"hellapagos/internal/domain/review"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
)

// Only a review that has to be computed counts for a limit. A caller with no token has a player's, by address.
const (
	playerBurst, playerPerSecond   = 30, 1.0 / 60
	networkBurst, networkPerSecond = 300, 1.0 / 5
	// patience is how long a caller is kept waiting, before they are told to ask again.
	patience = 15 * time.Second
)

// Mount adds the review's route.
func Mount(gw *gateway.Gateway) {
	type input struct {
		Game string `path:"id"`
		Seat int    `query:"seat" required:"true" minimum:"0" doc:"The seat's number"`
	}
	players, networks := gw.NewLimiter(playerPerSecond, playerBurst), gw.NewLimiter(networkPerSecond, networkBurst)
	gateway.Handle(gw, gateway.Route{
		Name: "get-review", Method: http.MethodGet, Path: "/v1/games/{id}/review", Newcomer: true,
		Summary: "A seat's chance of winning with each option, at each move of a finished game",
	}, func(ctx context.Context, caller gateway.Caller, in *input) (*gateway.Reply[*review.Report], error) {
		return gateway.Answer(await(ctx, gw, subject{in.Game, in.Seat}, func() error {
			if err := players.Allow(cmp.Or(caller.ID, caller.Address)); err != nil {
				return err
			}
			return networks.Allow(caller.Address)
		}))
	})
}

// await asks until the review is ready. It calls allow before it has one begun.
func await(ctx context.Context, gw *gateway.Gateway, of subject, allow func() error) (*review.Report, error) {
	if !ids.Valid(of.Game) {
		return nil, protocol.Refuse(protocol.NotFound, "there is no such table")
	}
	asked := request{subject: of}
	for began := time.Now(); time.Since(began) < patience; {
		got, err := query.AskOwner(ctx, gw.Bus, gw.Bus.PartitionOf(of.Game), asked)
		if err != nil || got.Report != nil {
			return got.Report, err
		}
		if got.Begun {
			continue
		}
		if err := allow(); err != nil {
			return nil, err
		}
		asked.Begin = true
	}
	return nil, protocol.Refuse(protocol.Unavailable, "the review is still being computed; ask again")
}
