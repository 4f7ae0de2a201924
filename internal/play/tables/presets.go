package tables

import (
	"context"
	"net/http"
	"slices"

	"hellapagos/internal/domain/ruleset"
	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/protocol"
)

type offer struct {
	Presets   []string            `json:"presets"`
	Strengths []protocol.Strength `json:"strengths"`
}

// MountPresets adds the route that says what a new table may ask for, which depends on the stored format.
func MountPresets(g *gateway.Gateway, format func() int) {
	gateway.Handle(g, gateway.Route{
		Name: "get-presets", Method: http.MethodGet, Path: "/v1/presets", Summary: "The presets and bots' strengths that this server offers",
	}, func(context.Context, gateway.Caller, *struct{}) (*gateway.Reply[offer], error) {
		return gateway.Answer(offer{
			Presets: slices.DeleteFunc(ruleset.Presets(), func(preset string) bool { return events.FormatFor(preset, "") > format() }),
			Strengths: slices.DeleteFunc(slices.Clone(protocol.Strengths), func(strength protocol.Strength) bool {
				return events.FormatFor("", strength) > format()
			}),
		}, nil)
	})
}
