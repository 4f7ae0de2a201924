package tables

import (
	"context"
	"net/http"

	"hellapagos/internal/domain"
	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
)

type offer struct {
	Presets   []string                  `json:"presets"`
	Strengths []protocol.Strength       `json:"strengths"`
	Rules     map[string]protocol.Rules `json:"rules,omitempty" doc:"With seats: each preset's numbers, before any house rule"`
}

type presetsRequest struct {
	Seats int `query:"seats" minimum:"0" maximum:"10" doc:"Asks for the rules at a table of so many. Fewer than 3 count as 3"`
}

func offerFor(seats int) offer {
	all := offer{Presets: ruleset.Presets(), Strengths: protocol.Strengths, Rules: map[string]protocol.Rules{}}
	if seats == 0 {
		return all
	}
	for _, preset := range all.Presets {
		all.Rules[preset] = ruleset.ForPreset(preset).Table(protocol.Settings{Preset: preset}, max(seats, domain.MinSeats))
	}
	return all
}

// mountPresets adds the route that says what a new table may ask for.
func mountPresets(g *gateway.Gateway) {
	gateway.Handle(g, gateway.Route{
		Name: "get-presets", Method: http.MethodGet, Path: "/v1/presets", Summary: "The presets and bots' strengths that this server offers",
	}, func(_ context.Context, _ gateway.Caller, in *presetsRequest) (*gateway.Reply[offer], error) {
		return gateway.Answer(offerFor(in.Seats), nil)
	})
}
