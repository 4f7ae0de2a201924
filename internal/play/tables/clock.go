package tables

import (
	"context"
	"net/http"
	"time"

	"hellapagos/internal/pipeline/gateway"
)

type clock struct {
	Now time.Time `json:"now"`
}

// SchemaName keeps the name that the OpenAPI document was released with.
func (clock) SchemaName() string { return "AidsClock" }

// mountClock adds the route by which a page learns how far off its own clock is.
func mountClock(g *gateway.Gateway) {
	gateway.Handle(g, gateway.Route{
		Name: "get-time", Method: http.MethodGet, Path: "/v1/time", Summary: "The clock that deadlines go by",
	}, func(context.Context, gateway.Caller, *struct{}) (*gateway.Reply[clock], error) {
		return gateway.Answer(clock{time.Now().UTC()}, nil)
	})
}
