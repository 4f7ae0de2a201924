package mytables

import (
	"context"
	"net/http"

	"hellapagos/internal/pipeline/connections"
	"hellapagos/internal/pipeline/gateway"
)

// Routes is the gateway's side.
type Routes struct {
	gw        *gateway.Gateway
	listeners listeners
	following following
}

type tableList struct {
	Tables []table `json:"tables"`
}

// SchemaName keeps the name that the OpenAPI document was released with.
func (tableList) SchemaName() string { return "TablesCallList" }

// Mount adds the routes, which must be Run.
func Mount(gw *gateway.Gateway) *Routes {
	r := &Routes{gw: gw, listeners: listeners{byPlayer: map[string][]*listener{}}, following: following{heard: map[int]position{}}}
	gw.AddTopic("me", r.openMe)
	gateway.Handle(gw, gateway.Route{
		Name: "list-my-tables", Method: http.MethodGet, Path: "/v1/me/tables", SignedIn: true,
		Summary: "The live quick-match, tournament and rematch tables that wait for the caller",
	}, func(ctx context.Context, caller gateway.Caller, _ *struct{}) (*gateway.Reply[tableList], error) {
		found, err := r.assignmentsOf(ctx, caller.ID)
		list := tableList{[]table{}}
		for _, one := range found {
			list.Tables = append(list.Tables, one.Table)
		}
		return gateway.Answer(list, err)
	})
	gw.HandleRaw(gateway.Raw{Route: gateway.Route{
		Name: "stream-my-tables", Method: http.MethodGet, Path: "/v1/me/stream", SignedIn: true,
		Summary: "A table event for each table that waits for the caller, the current ones first",
	}, Produces: connections.EventStream}, func(w http.ResponseWriter, request *http.Request, _ gateway.Caller) error {
		return gw.ServeFeed(w, request, r.openTables, "")
	})
	return r
}
