package tables

import (
	"context"
	"net/http"

	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
)

type offer struct {
	Presets   []string            `json:"presets"`
	Strengths []protocol.Strength `json:"strengths"`
}

// mountPresets adds the route that says what a new table may ask for.
func mountPresets(g *gateway.Gateway) {
	gateway.Handle(g, gateway.Route{
		Name: "get-presets", Method: http.MethodGet, Path: "/v1/presets", Summary: "The presets and bots' strengths that this server offers",
	}, func(context.Context, gateway.Caller, *struct{}) (*gateway.Reply[offer], error) {
		return gateway.Answer(offer{Presets: ruleset.Presets(), Strengths: protocol.Strengths}, nil)
	})
}
