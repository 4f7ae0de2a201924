// Package rounds serves a game's rounds so far, with the secret moves that the reader may see.
package rounds

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"time"

	"hellapagos/internal/domain/view"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/cache"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/ledger"
	"hellapagos/internal/pipeline/projector"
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

var historyQuery = rpc.Read[historyQuestion, history]{Name: "history"}

// A table's players ask for its history together, as the game ends, so they share one reading of its log.
const (
	sharedLogs    = 128
	sharedLogsFor = 15 * time.Second
)

// logEnd names a game's log as it is up to a record.
type logEnd struct {
	game string
	seq  uint64
}

type reader struct {
	conn *bus.Conn
	logs *cache.Cache[logEnd, []decider.Stored]
}

// Serve is a projector.Worker.
func Serve(ctx context.Context, partition *projector.Partition) error {
	r := reader{partition.Bus, cache.New[logEnd, []decider.Stored](cache.Options{Size: sharedLogs, Lifetime: sharedLogsFor})}
	return rpc.Service{historyQuery.By(r.history)}.RunOwner(ctx, partition.Bus, partition.Number)
}

func (r reader) logOf(ctx context.Context, game string) ([]decider.Stored, error) {
	seq, err := r.conn.LastSeq(ctx, decider.GameKey(game))
	if err != nil {
		return nil, err
	}
	return r.logs.Get(ctx, logEnd{game, seq}, func(ctx context.Context, _ logEnd) ([]decider.Stored, error) {
		return r.conn.Log(ctx, decider.GameKey(game))
	})
}

func (r reader) history(ctx context.Context, question historyQuestion) (history, error) {
	log, err := r.logOf(ctx, question.Game)
	if err != nil {
		return history{}, err
	}
	if len(log) == 0 {
		return history{}, protocol.Refuse(protocol.NotFound, "no such game")
	}
	rounds, err := view.History(question.Game, log, question.Player)
	if err != nil {
		return history{}, ledger.ErrParked
	}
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
