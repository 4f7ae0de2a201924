// Package publictables lists the public tables that are not over.
package publictables

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"hellapagos/internal/domain"
	"hellapagos/internal/people/account"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

type listing struct {
	ID     string         `json:"id"`
	Phase  protocol.Phase `json:"phase"`
	Round  int            `json:"round"`
	Host   string         `json:"host" doc:"The host's name"`
	Seats  int            `json:"seats" doc:"How many are taken"`
	Preset string         `json:"preset"`
	Record string         `json:"record"`
}

// placed is a listing with its place in the list, which is also the cursor after it.
type placed struct {
	Listing listing `json:"listing"`
	Place   string  `json:"place"`
}

type listQuestion struct {
	After   string `json:"after" query:"after" maxLength:"100"`
	Limit   int    `json:"limit" query:"limit" minimum:"1" maximum:"200" default:"50"`
	Lobbies bool   `json:"lobbies" query:"lobbies" doc:"Only the tables that can still be joined"`
}

type gameList struct {
	Games []listing `json:"games" doc:"Newest first"`
	Next  string    `json:"next,omitempty" doc:"The after of the next page, if there is one"`
}

var listQuery = rpc.Read[listQuestion, []placed]{Name: "public-tables"}

// newest keeps one more than the limit, which tells that there is a next page.
func newest(list []placed, limit int) []placed {
	slices.SortFunc(list, func(a, b placed) int { return strings.Compare(b.Place, a.Place) })
	return list[:min(len(list), max(limit, 0)+1)]
}

// Index holds one partition's public tables.
type Index struct {
	partition *projector.Partition
	players   *account.Directory
	public    map[string]*domain.State
}

// NewIndex starts empty, and is filled by Observe.
func NewIndex(partition *projector.Partition, players *account.Directory) *Index {
	return &Index{partition, players, map[string]*domain.State{}}
}

// Observe implements projector.Subscriber.
func (x *Index) Observe(change projector.Change) {
	state, isGame := change.Fold.State.(*domain.State)
	if !isGame {
		return
	}
	if state.Settings.Public && !state.Finished() {
		x.public[state.ID] = state
	} else {
		delete(x.public, state.ID)
	}
}

// Run implements projector.Subscriber.
func (x *Index) Run(ctx context.Context) error {
	return rpc.Service{listQuery.By(x.list)}.RunOwner(ctx, x.partition.Bus, x.partition.Number)
}

func (x *Index) list(ctx context.Context, question listQuestion) (list []placed, err error) {
	if err := x.partition.CatchUp(ctx); err != nil {
		return nil, err
	}
	x.partition.Locked(func() {
		for id, state := range x.public {
			if x.partition.Live(decider.GameKey(id)) == nil || question.Lobbies && state.Phase != protocol.PhaseLobby {
				continue
			}
			if place := fmt.Sprintf("%016x-%s", state.CreatedAt.UnixNano(), id); question.After == "" || place < question.After {
				list = append(list, placed{listing{
					id, state.Phase, state.Round, state.Host(), len(state.Seats), state.Settings.Preset, state.Settings.Record,
				}, place})
			}
		}
	})
	list = newest(list, question.Limit)
	for i := 0; err == nil && i < len(list); i++ {
		list[i].Listing.Host, err = x.players.Name(ctx, list[i].Listing.Host)
	}
	return list, err
}

// Mount adds the route.
func Mount(gw *gateway.Gateway) {
	gateway.Handle(gw, gateway.Route{
		Name: "list-games", Method: http.MethodGet, Path: "/v1/games", Summary: "The public tables that are not over",
	}, func(ctx context.Context, _ gateway.Caller, in *listQuestion) (*gateway.Reply[gameList], error) {
		parts, err := listQuery.AskOwners(ctx, gw.Bus, *in)
		page := gameList{Games: []listing{}}
		list := newest(slices.Concat(parts...), in.Limit)
		if len(list) > in.Limit {
			list = list[:in.Limit]
			page.Next = list[in.Limit-1].Place
		}
		for _, one := range list {
			page.Games = append(page.Games, one.Listing)
		}
		return gateway.Answer(page, err)
	})
}
