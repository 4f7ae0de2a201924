package gatewayrole

import (
	"context"
	"net/http"

	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/telemetry"
)

// Site is what the About page says of the site's owner.
type Site struct {
	Name    string `json:"name"`
	Contact string `json:"contact,omitempty" doc:"An email address, a link or a line of text"`
	Version string `json:"version"`
}

// SchemaName keeps the name that the OpenAPI document was released with.
func (Site) SchemaName() string { return "AppSite" }

func mountSite(role *gateway.Gateway, flags HTTPFlags) {
	site := Site{Name: flags.SiteName, Contact: flags.Contact, Version: telemetry.Version}
	gateway.Handle(role, gateway.Route{Name: "get-site", Method: http.MethodGet, Path: "/v1/site", Summary: "The site's name and contact"},
		func(context.Context, gateway.Caller, *struct{}) (*gateway.Reply[Site], error) {
			return gateway.Answer(site, nil)
		})
}
