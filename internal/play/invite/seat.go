package invite

import (
	"cmp"
	"context"
	"slices"

	"hellapagos/internal/people/account"
	"hellapagos/internal/people/names"
	"hellapagos/internal/people/onetime"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/play/frames"
	"hellapagos/internal/protocol"
)

// lostSeat is what a seat link stands for.
type lostSeat struct {
	Game   string `json:"game"`
	Player string `json:"player"`
}

type seatOffer struct {
	lostSeat
	Host string `json:"host"`
}

type seatClaim struct {
	Code   string `json:"code"`
	Player string `json:"player"`
	Name   string `json:"name"`
}

func (s *Service) offerSeat(ctx context.Context, offer seatOffer) (onetime.Ticket, error) {
	table, err := frames.View(ctx, s.conn, offer.Game)
	if err != nil {
		return onetime.Ticket{}, err
	}
	if !mayOfferSeats(table, offer.Host) {
		return onetime.Ticket{}, protocol.Refuse(protocol.NotHost, "only the host makes a link to a seat, unless the host is away")
	}
	if seat, _ := table.Seat(offer.Player); !table.Playing() || seat.Bot || !seat.Away {
		return onetime.Ticket{}, protocol.Because("seat_not_away").Refuse(protocol.Conflict, "only the seat of a person who is away from a running game can be handed over")
	}
	if err := s.checkCanReturn(ctx, offer.Player); err != nil {
		return onetime.Ticket{}, err
	}
	return s.seatLinks.Issue(ctx, offer.lostSeat)
}

// checkCanReturn keeps an erased player's secrets from whoever opens a link, and a banned player from their seat.
func (s *Service) checkCanReturn(ctx context.Context, player string) error {
	able, err := account.CanPlay(ctx, s.conn, player)
	if err == nil && !able {
		return protocol.Because("seat_given_up").Refuse(protocol.Conflict, "that player is erased or banned, so their seat cannot be given back")
	}
	return err
}

// mayOfferSeats lets the others stand in for a host who is away, and whose own seat may be the lost one.
func mayOfferSeats(table protocol.View, player string) bool {
	own, seated := table.Seat(player)
	hostIsAway := slices.ContainsFunc(table.Seats, func(seat protocol.Seat) bool { return seat.Host && seat.Away })
	return own.Host || seated && !own.Away && hostIsAway
}

// claimSeat uses the link up by the ID of its command, which the table accepts only once. So a refusal,
// as for a taken name, leaves it good.
func (s *Service) claimSeat(ctx context.Context, claim seatClaim) (Destination, error) {
	lost, err := s.seatLinks.Peek(ctx, claim.Code, claim.Player)
	if err != nil {
		return Destination{}, err
	}
	if claim.Player == lost.Player {
		// They have found their identity again, and there is nothing to hand over.
		_, err = s.seatLinks.Claim(ctx, claim.Code, claim.Player)
	} else {
		err = s.handOver(ctx, lost, claim)
	}
	if err != nil {
		return Destination{}, err
	}
	table, err := frames.View(ctx, s.conn, lost.Game)
	if _, seated := table.Seat(claim.Player); err == nil && !seated {
		err = onetime.ErrUnknown
	}
	return Destination{lost.Game}, err
}

func (s *Service) handOver(ctx context.Context, lost lostSeat, claim seatClaim) error {
	table, err := frames.View(ctx, s.conn, lost.Game)
	err = cmp.Or(err, s.checkCanReturn(ctx, lost.Player))
	stage := vault.NewStage()
	if err == nil {
		err = s.stageFormer(ctx, stage, lost, claim.Player)
	}
	if err != nil {
		return err
	}
	order := reseat(table, lost, claim)
	order.ID = ids.Derive("seat link", onetime.Key(claim.Code))
	_, err = stage.Send(ctx, s.conn, bus.GameCommand(lost.Game, "", order))
	return err
}

func reseat(table protocol.View, lost lostSeat, claim seatClaim) protocol.Order {
	order := protocol.Order{Command: protocol.Command{Type: protocol.Reseat, Player: claim.Player}, Replaces: lost.Player}
	for _, seat := range table.Seats {
		if names.Alike(seat.Name, claim.Name) {
			order.Namesakes = append(order.Namesakes, seat.Player)
		}
	}
	return order
}
