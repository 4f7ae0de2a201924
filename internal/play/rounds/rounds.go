// Package rounds serves a game's rounds so far, with the secret moves that the reader may see.
package rounds

import (
	"context"
	"net/http"
	"slices"
	"strconv"

	"hellapagos/internal/domain/view"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

type historyQuestion struct {
	Game   string `json:"game"`
	Player string `json:"player"`
	After  int    `json:"after"`
	Limit  int    `json:"limit"`
}

type history struct {
	Rounds []protocol.Round `json:"rounds"`
	Next   string           `json:"next,omitempty" doc:"The after of the next page, if there is one"`
}

var (
	historyQuery = rpc.Read[historyQuestion, history]{Name: "history"}
	ballotsQuery = rpc.Read[string, []protocol.Round]{Name: "ballots"}
)

// Ballots gives a finished game's rounds, with nothing in them but the ballots that counted. No route may pass them on.
func Ballots(ctx context.Context, conn *bus.Conn, game string) ([]protocol.Round, error) {
	return ballotsQuery.AskOwner(ctx, conn, conn.PartitionOf(game), game)
}

func (b *Book) ballots(ctx context.Context, game string) ([]protocol.Round, error) {
	state, rounds, err := b.read(ctx, game)
	if err != nil {
		return nil, err
	}
	if !state.Finished() {
		return nil, protocol.Refuse(protocol.NotOver, "the game is not over")
	}
	for i, round := range rounds {
		rounds[i] = protocol.Round{Round: round.Round, Moves: slices.DeleteFunc(round.Moves, func(move protocol.SeatMove) bool {
			return move.Phase == protocol.PhaseChoose || move.Replaced
		})}
	}
	return rounds, nil
}

func (b *Book) history(ctx context.Context, question historyQuestion) (history, error) {
	state, rounds, err := b.read(ctx, question.Game)
	if err != nil {
		return history{}, err
	}
	rounds = view.History(state, rounds, question.Player)
	rounds = slices.DeleteFunc(rounds, func(round protocol.Round) bool { return round.Round <= question.After })
	page := history{Rounds: append([]protocol.Round{}, rounds[:min(len(rounds), max(question.Limit, 1))]...)}
	if len(page.Rounds) < len(rounds) {
		page.Next = strconv.Itoa(page.Rounds[len(page.Rounds)-1].Round)
	}
	return page, nil
}

// Mount adds the route.
func Mount(gw *gateway.Gateway) {
	type input struct {
		ID    string `path:"id"`
		After int    `query:"after" doc:"Only the rounds after this one"`
		Limit int    `query:"limit" minimum:"1" maximum:"100" default:"30"`
	}
	gateway.Handle(gw, gateway.Route{
		Name: "get-history", Method: http.MethodGet, Path: "/v1/games/{id}/history",
		Summary: "A game's rounds, with the secret moves that the caller may see",
	}, func(ctx context.Context, caller gateway.Caller, in *input) (*gateway.Reply[history], error) {
		conn := gw.Bus
		return gateway.Answer(historyQuery.AskOwner(ctx, conn, conn.PartitionOf(in.ID), historyQuestion{in.ID, caller.ID, in.After, in.Limit}))
	})
}
