package invite

import (
	"context"
	"net/http"

	"hellapagos/internal/people/account"
	"hellapagos/internal/people/onetime"
	"hellapagos/internal/pipeline/gateway"
)

const (
	// Look-ups are limited by address, which slows guessing and leaves room for a hall of players.
	lookUpsPerSecond   = 1
	lookUpBurst        = 1500
	seatLinksPerSecond = 0.1
	seatLinkBurst      = 30
)

type tableRequest struct {
	Game string `path:"id"`
}

type lookUpRequest struct {
	Code string `path:"code" maxLength:"100"`
}

type seatLinkRequest struct {
	Game string `path:"id"`
	Body struct {
		Player string `json:"player" doc:"The player whose seat is away"`
	}
}

// Mount adds the routes of short codes and seat links.
func Mount(gw *gateway.Gateway) {
	mountCodes(gw)
	mountSeatLinks(gw)
}

func mountCodes(gw *gateway.Gateway) {
	gateway.Handle(gw, gateway.Route{
		Name: "get-code", Method: http.MethodPost, Path: "/v1/games/{id}/code",
		Summary: "Get a table's short code, which then works for 7 days",
	}, func(ctx context.Context, _ gateway.Caller, in *tableRequest) (*gateway.Reply[Code], error) {
		return gateway.Answer(codeQuery.Ask(ctx, gw.Bus, in.Game))
	})
	lookUps := gw.NewLimiter(lookUpsPerSecond, lookUpBurst)
	gateway.Handle(gw, gateway.Route{
		Name: "look-up-code", Method: http.MethodGet, Path: "/v1/codes/{code}",
		Summary: "Find the table that has a short code",
	}, func(ctx context.Context, caller gateway.Caller, in *lookUpRequest) (*gateway.Reply[Destination], error) {
		if err := lookUps.Allow(caller.Address); err != nil {
			return nil, err
		}
		return gateway.Answer(lookUpQuery.Ask(ctx, gw.Bus, in.Code))
	})
}

func mountSeatLinks(gw *gateway.Gateway) {
	offers := gw.NewLimiter(seatLinksPerSecond, seatLinkBurst)
	gateway.Handle(gw, gateway.Route{
		Name: "offer-seat", Method: http.MethodPost, Path: "/v1/games/{id}/seat-links", SignedIn: true,
		Summary: "Get a code that hands an away seat over, once, within 24 hours",
	}, func(ctx context.Context, caller gateway.Caller, in *seatLinkRequest) (*gateway.Reply[onetime.Ticket], error) {
		if err := offers.Allow(caller.ID); err != nil {
			return nil, err
		}
		return gateway.Answer(offerSeatQuery.Ask(ctx, gw.Bus, seatOffer{lostSeat{in.Game, in.Body.Player}, caller.ID}))
	})
	gateway.Handle(gw, gateway.Route{
		Name: "claim-seat", Method: http.MethodPost, Path: "/v1/seat-links/claim", SignedIn: true,
		Summary: "Take the seat that a host's code stands for",
	}, func(ctx context.Context, caller gateway.Caller, in *account.Claim) (*gateway.Reply[Destination], error) {
		return gateway.Answer(claimSeatQuery.Ask(ctx, gw.Bus, seatClaim{in.Body.Code, caller.ID, caller.Name}))
	})
}
