package gateway

import (
	"github.com/danielgtaylor/huma/v2"

	"hellapagos/internal/protocol"
)

// Document is the OpenAPI document of the routes added so far. It may be changed before Serve.
func (g *Gateway) Document() *huma.OpenAPI { return g.api.OpenAPI() }

// ProblemFor is the error that a refusal is answered with.
func ProblemFor(code protocol.Code, detail string) *Problem {
	return problemOf(&protocol.Refusal{Code: code, Detail: detail})
}
