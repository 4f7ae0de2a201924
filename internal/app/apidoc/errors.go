package apidoc

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"hellapagos/internal/pipeline/problem"
	"hellapagos/internal/protocol"
)

var errorsOfEveryRoute = map[protocol.Code]string{
	protocol.Unauthenticated: "The token is bad or revoked, or is needed and missing.",
	protocol.RateLimited:     "Too many requests. Wait as long as `Retry-After` says.",
	protocol.Unavailable:     "The service is busy or starting, and the outcome is unknown. Send the same again.",
}

// addErrors gives the operation a response for each status, with one line for each code.
func addErrors(operation *huma.Operation, own map[protocol.Code]string) {
	causes := maps.Clone(errorsOfEveryRoute)
	if operation.RequestBody != nil {
		causes[protocol.Malformed] = "The body does not have the shape given here."
		causes[protocol.TooLarge] = fmt.Sprintf("The body is over %d KiB.", operation.MaxBodyBytes>>10)
	}
	maps.Copy(causes, own)
	for _, code := range slices.Sorted(maps.Keys(causes)) {
		status, line := strconv.Itoa(problem.StatusOf(code)), fmt.Sprintf("`%s`: %s", code, causes[code])
		if response := operation.Responses[status]; response != nil {
			response.Description += "\n" + line
		} else {
			operation.Responses[status] = &huma.Response{Description: line, Content: operation.Responses["default"].Content}
		}
	}
}
