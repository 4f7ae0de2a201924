package gateway

import (
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"hellapagos/internal/pipeline/problem"
	"hellapagos/internal/protocol"
)

// input is what a route reads of a request. The rest is refused, as its sender expects an effect that it would not have.
type input struct {
	hasBody bool
	query   []string
}

// noteInput takes a route's input from the OpenAPI document, as each operation is added to it.
func (g *Gateway) noteInput(_ *huma.OpenAPI, operation *huma.Operation) {
	takes := input{hasBody: operation.RequestBody != nil}
	for _, parameter := range operation.Parameters {
		if parameter.In == "query" {
			takes.query = append(takes.query, parameter.Name)
		}
	}
	g.inputs[operation.Method+" "+operation.Path] = takes
}

func (g *Gateway) refuseUnread(w http.ResponseWriter, r *http.Request) error {
	takes, routed := g.inputs[r.Pattern]
	if !routed {
		return nil
	}
	// A read changes nothing, and caches and link trackers add parameters of their own.
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		if err := takes.checkQuery(r.URL.RawQuery); err != nil {
			return err
		}
	}
	if takes.hasBody || r.ContentLength == 0 {
		return nil
	}
	return requireEmptyBody(w, r)
}

func (in input) checkQuery(raw string) error {
	if raw == "" {
		return nil
	}
	query, err := url.ParseQuery(raw)
	if err != nil {
		return protocol.Refuse(protocol.Malformed, "the query cannot be read: %v", err)
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if !slices.Contains(in.query, name) {
			return protocol.Refuse(protocol.Malformed, "this route takes no query parameter %.40q", name)
		}
	}
	return nil
}

// requireEmptyBody lets {} and null pass, which many clients send in place of nothing.
func requireEmptyBody(w http.ResponseWriter, r *http.Request) error {
	paced := &pacedBody{ReadCloser: r.Body, setDeadline: http.NewResponseController(w).SetReadDeadline, grace: bodyReadTimeout}
	body, err := io.ReadAll(io.LimitReader(paced, MaxBodyBytes))
	if err == nil && len(body) > 0 {
		err = protocol.DecodeJSON(body, &struct{}{})
	}
	if err != nil {
		return protocol.Refuse(protocol.Malformed, "this route takes no body: %v", err)
	}
	return nil
}

// validationProblem words the errors that huma finds before a handler runs.
func validationProblem(status int, message string, causes ...error) huma.StatusError {
	const mostCauses = 5
	var details []string
	for _, cause := range causes[:min(len(causes), mostCauses)] {
		if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
			details = append(details, detail.Location+": "+detail.Message)
		}
	}
	if len(details) > 0 {
		message = strings.Join(details, "; ")
	}
	if status == http.StatusRequestEntityTooLarge {
		return problem.Of(protocol.Refuse(protocol.TooLarge, "%s", message))
	}
	return problem.Of(protocol.Refuse(protocol.Malformed, "%s", message))
}
