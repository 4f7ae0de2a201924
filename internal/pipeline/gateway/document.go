package gateway

import "github.com/danielgtaylor/huma/v2"

// Document is the OpenAPI document of the routes added so far. It may be changed before Serve.
func (g *Gateway) Document() *huma.OpenAPI { return g.api.OpenAPI() }
