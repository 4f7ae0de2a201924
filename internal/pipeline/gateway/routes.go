package gateway

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"hellapagos/internal/pipeline/budget"
	"hellapagos/internal/pipeline/problem"
	"hellapagos/internal/pipeline/telemetry"
	"hellapagos/internal/protocol"
)

const (
	bearerScheme    = "bearer"
	bodyReadTimeout = 30 * time.Second
)

// huma has only a global hook for the shape of its errors.
var shapeErrors = sync.OnceFunc(func() { huma.NewError = validationProblem })

func newAPI(mux *http.ServeMux) huma.API {
	shapeErrors()
	config := huma.DefaultConfig("Hellapagos", telemetry.Version)
	// The stock docs page loads from another host, and the stock hooks add a field to every reply.
	config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", nil
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{bearerScheme: {Type: "http", Scheme: "bearer"}}
	plain := huma.DefaultJSONFormat
	plain.Unmarshal = func(data []byte, into any) error { return protocol.PlainJSONError(json.Unmarshal(data, into)) }
	config.Formats = map[string]huma.Format{"application/json": plain, "json": plain}
	return humago.New(mux, config)
}

// schemaPrefixes are the packages whose schemas are not named after them. Generated clients depend on
// these names, so they stay as they were released.
var schemaPrefixes = map[string]string{
	"protocol": "", "gateway": "", "problem": "",
	"account": "Player", "api": "Tournamentapi", "broadcast": "Cast", "gatewayrole": "App", "invite": "Link",
	"onetime": "Ticket", "publictables": "Tables", "rounds": "Tables", "rules": "Tournament", "service": "Desk",
}

// schemaName keeps two features' types of one name apart.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if named, ok := reflect.New(t).Interface().(interface{ SchemaName() string }); ok {
		return named.SchemaName()
	}
	name := huma.DefaultSchemaNamer(t, hint)
	if t.Name() == "" {
		return name
	}
	pkg := path.Base(t.PkgPath())
	if prefix, fixed := schemaPrefixes[pkg]; fixed {
		return prefix + name
	}
	return strings.ToUpper(pkg[:1]) + pkg[1:] + name
}

// Route describes one route, for the router and the OpenAPI document.
type Route struct {
	// Name is the operation's ID, such as "create-game".
	Name    string
	Method  string
	Path    string
	Summary string
	// Status is that of success. It defaults to 200, or 204 with no body.
	Status int
	// SignedIn refuses a caller with no token.
	SignedIn bool
	// EvenIfBanned admits a banned player.
	EvenIfBanned bool
	// AnyToken lets a request through whatever token it carries, as a stranger's. It is for the routes that get
	// a player back in, which an overload does not refuse either.
	AnyToken bool
	// Newcomer says that the route brings more load, and so is refused during an overload.
	Newcomer bool
	// Stores says that each call stores about as much as a message, which counts for the caller's budget. It is for Handle.
	Stores bool
	// MaxBodyBytes defaults to the package's.
	MaxBodyBytes int64
}

// Reply is the output of a route that answers with JSON and no headers.
type Reply[Body any] struct {
	Body Body
}

// Answer turns the result of a call into that of a route.
func Answer[Body any](body Body, err error) (*Reply[Body], error) {
	if err != nil {
		return nil, err
	}
	return &Reply[Body]{body}, nil
}

func (route Route) operation() huma.Operation {
	if route.MaxBodyBytes == 0 {
		route.MaxBodyBytes = MaxBodyBytes
	}
	operation := huma.Operation{
		OperationID: route.Name, Method: route.Method, Path: route.Path, Summary: route.Summary, DefaultStatus: route.Status,
		MaxBodyBytes: route.MaxBodyBytes, BodyReadTimeout: bodyReadTimeout,
		Security: []map[string][]string{{bearerScheme: {}}},
	}
	if !route.SignedIn {
		operation.Security = append(operation.Security, map[string][]string{})
	}
	return operation
}

// Handle adds a route whose input and output are huma structs. The handler refuses with a
// *protocol.Refusal. Any other error is logged, and answered with a 503.
func Handle[In, Out any](g *Gateway, route Route, handler func(context.Context, Caller, *In) (*Out, error)) {
	operation := route.operation()
	g.routes[route.Method+" "+route.Path] = route
	operation.Middlewares = huma.Middlewares{func(ctx huma.Context, next func(huma.Context)) {
		r, w := humago.Unwrap(ctx)
		if route.SignedIn && !route.AnyToken && CallerOf(ctx.Context()).ID == "" {
			problem.Write(w, ErrNoToken)
			return
		}
		// No cookie stands in for a token, so a body is read as JSON whatever a tool such as curl calls it.
		r.Header.Set("Content-Type", "application/json")
		next(ctx)
	}}
	huma.Register(g.api, operation, func(ctx context.Context, in *In) (out *Out, err error) {
		call := func() (err error) {
			out, err = handler(ctx, CallerOf(ctx), in)
			return err
		}
		if route.Stores {
			err = g.Budget.Use(CallerOf(ctx).Payer(), budget.CommandBytes, call)
		} else {
			err = call()
		}
		if err != nil {
			g.logFault(ctx, route, err)
			return nil, problem.Of(err)
		}
		return out, nil
	})
}

// Raw describes what a route that writes its own reply takes and gives.
type Raw struct {
	Route
	// Accepts and Produces are media types. Schema, if set, is a value with the reply's shape.
	Accepts  string
	Produces string
	Schema   any
	// Query describes the query parameters, by name.
	Query map[string]string
}

var pathParameter = regexp.MustCompile(`\{(\w+)\}`)

// HandleRaw adds a route that writes its own reply, such as a stream or a file. The handler
// returns an error only if it has written nothing. Its body is bounded in size and time.
func (g *Gateway) HandleRaw(raw Raw, handler func(http.ResponseWriter, *http.Request, Caller) error) {
	operation := raw.operation()
	g.routes[raw.Method+" "+raw.Path] = raw.Route
	g.api.OpenAPI().AddOperation(g.describe(raw, operation))
	g.mux.HandleFunc(raw.Method+" "+raw.Path, func(w http.ResponseWriter, r *http.Request) {
		caller, err := CallerOf(r.Context()), ErrNoToken
		if raw.Accepts != "" {
			paced := &pacedBody{ReadCloser: r.Body, setDeadline: http.NewResponseController(w).SetReadDeadline, grace: bodyReadTimeout}
			r.Body = http.MaxBytesReader(w, paced, operation.MaxBodyBytes)
		}
		if caller.ID != "" || !raw.SignedIn {
			err = handler(w, r, caller)
		}
		if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
			err = protocol.Refuse(protocol.TooLarge, "the body holds at most %d bytes", large.Limit)
		}
		if err != nil {
			g.logFault(r.Context(), raw.Route, err)
			problem.Write(w, err)
		}
	})
}

func (g *Gateway) describe(raw Raw, operation huma.Operation) *huma.Operation {
	text := &huma.Schema{Type: huma.TypeString}
	schemaOf := func(value any) *huma.Schema {
		if value == nil {
			return text
		}
		return g.api.OpenAPI().Components.Schemas.Schema(reflect.TypeOf(value), true, raw.Name)
	}
	for _, match := range pathParameter.FindAllStringSubmatch(raw.Path, -1) {
		operation.Parameters = append(operation.Parameters, &huma.Param{Name: match[1], In: "path", Required: true, Schema: text})
	}
	for _, name := range slices.Sorted(maps.Keys(raw.Query)) {
		operation.Parameters = append(operation.Parameters, &huma.Param{Name: name, In: "query", Description: raw.Query[name], Schema: text})
	}
	if raw.Accepts != "" {
		operation.RequestBody = &huma.RequestBody{Required: true, Content: map[string]*huma.MediaType{raw.Accepts: {Schema: text}}}
	}
	status := cmp.Or(raw.Status, http.StatusOK)
	operation.Responses = map[string]*huma.Response{
		strconv.Itoa(status): {Description: http.StatusText(status), Content: map[string]*huma.MediaType{raw.Produces: {Schema: schemaOf(raw.Schema)}}},
		"default":            {Description: "Error", Content: map[string]*huma.MediaType{problem.MediaType: {Schema: schemaOf(problem.Problem{})}}},
	}
	return &operation
}

func (g *Gateway) logFault(ctx context.Context, route Route, err error) {
	if _, refused := errors.AsType[*protocol.Refusal](err); !refused && ctx.Err() == nil {
		g.Telemetry.Log.WarnContext(ctx, "a request failed", "route", route.Name, "error", err)
	}
}
