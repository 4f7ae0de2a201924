package tables

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"hellapagos/internal/pipeline/gateway"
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

func (m *Model) list(ctx context.Context, question listQuestion) (list []placed, err error) {
	if err := m.partition.CatchUp(ctx); err != nil {
		return nil, err
	}
	m.partition.Locked(func() {
		for id, state := range m.public {
			if m.partition.Live(gameKey(id)) == nil || question.Lobbies && state.Phase != protocol.PhaseLobby {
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
		list[i].Listing.Host, err = m.names.Name(ctx, list[i].Listing.Host)
	}
	return list, err
}

func (r *Routes) mountList() {
	gateway.Handle(r.Gateway, gateway.Route{
		Name: "list-games", Method: http.MethodGet, Path: "/v1/games", Summary: "The public tables that are not over",
	}, func(ctx context.Context, _ gateway.Caller, in *listQuestion) (*gateway.Reply[gameList], error) {
		parts, err := listQuery.AskOwners(ctx, r.Gateway.Bus, *in)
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
