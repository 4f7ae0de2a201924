package tables

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"time"

	"hellapagos/internal/domain/view"
	"hellapagos/internal/pipeline/cache"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/ledger"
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

func newLogCache() *cache.Cache[logEnd, []decider.Stored] {
	return cache.New[logEnd, []decider.Stored](cache.Options{Size: sharedLogs, Lifetime: sharedLogsFor})
}

func (m *Model) logOf(ctx context.Context, game string) ([]decider.Stored, error) {
	seq, err := m.partition.Bus.LastSeq(ctx, gameKey(game))
	if err != nil {
		return nil, err
	}
	return m.logs.Get(ctx, logEnd{game, seq}, func(ctx context.Context, _ logEnd) ([]decider.Stored, error) {
		return m.partition.Bus.Log(ctx, gameKey(game))
	})
}

func (m *Model) history(ctx context.Context, question historyQuestion) (history, error) {
	log, err := m.logOf(ctx, question.Game)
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

func (r *Routes) mountHistory() {
	type input struct {
		ID    string `path:"id"`
		After int    `query:"after" doc:"Only the rounds after this one"`
		Limit int    `query:"limit" minimum:"1" maximum:"100" default:"30"`
	}
	gateway.Handle(r.Gateway, gateway.Route{
		Name: "get-history", Method: http.MethodGet, Path: "/v1/games/{id}/history",
		Summary: "A game's rounds, with the secret moves that the caller may see",
	}, func(ctx context.Context, caller gateway.Caller, in *input) (*gateway.Reply[history], error) {
		conn := r.Gateway.Bus
		return gateway.Answer(historyQuery.AskOwner(ctx, conn, conn.PartitionOf(in.ID), historyQuestion{in.ID, caller.ID, in.After, in.Limit}))
	})
}
