// Package apidoc adds descriptions, errors and examples to the OpenAPI document, which the page /api draws.
//
// Each file of topics/ is one tag, and describes its operations by their IDs. Each operation has a
// file in examples/. A test fails when either is missing, or does not fit the route.
package apidoc

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"go.yaml.in/yaml/v3"

	"hellapagos/internal/protocol"
)

//go:embed topics examples
var files embed.FS

const introduction = "Everything that the pages do, a program can do. Bodies and replies are JSON. " +
	"`POST /v1/players` gives a token, to be sent as `Authorization: Bearer TOKEN`. With no token, the caller is a spectator. " +
	"A key from `POST /v1/me/keys` stands in for a token, within its scopes.\n" +
	"A list takes `limit` and `after`, and gives `next` while there is more. " +
	"An error is `application/problem+json`, with a stable `code` and an English `detail`. Many have a `reason` and its `values`, for a page to word.\n" +
	"The examples need `curl` and `jq`. Run the set-up first: it makes players, a game, a tournament and a season for them to use."

type topic struct {
	Name        string
	Description string
	Operations  map[string]entry
}

type entry struct {
	Description string
	// Errors gives the cause of each code that is particular to the operation.
	Errors   map[protocol.Code]string
	Messages []Message
}

// Message is an event of a stream, or a frame of a socket.
type Message struct {
	Name string `json:"name"`
	// From is server or client.
	From        string     `json:"from"`
	Description string     `json:"description"`
	Schema      *Reference `json:"schema,omitempty"`
	Example     any        `json:"example,omitempty"`
}

// Reference names one of the document's schemas.
type Reference struct {
	Ref string `json:"$ref"`
}

// UnmarshalYAML takes the schema's bare name.
func (r *Reference) UnmarshalYAML(name *yaml.Node) error {
	r.Ref = "#/components/schemas/" + name.Value
	return nil
}

var readTopics = sync.OnceValues(func() ([]topic, error) {
	names, err := fs.Glob(files, "topics/*.yaml")
	if err != nil {
		return nil, err
	}
	topics := make([]topic, len(names))
	for i, name := range names {
		text, err := files.ReadFile(name)
		if err != nil {
			return nil, err
		}
		decoder := yaml.NewDecoder(bytes.NewReader(text))
		decoder.KnownFields(true)
		if err := decoder.Decode(&topics[i]); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return topics, nil
})

// Describe completes the document of a gateway that has all of its routes. scopesOf gives those that open a route to a key.
func Describe(document *huma.OpenAPI, scopesOf func(route string) []protocol.Scope) error {
	topics, err := readTopics()
	if err != nil {
		return err
	}
	document.Info.Description, document.Info.Extensions = introduction, map[string]any{"x-set-up": setUp}
	addEnums(document.Components.Schemas)
	operations := operationsOf(document)
	for _, topic := range topics {
		document.Tags = append(document.Tags, &huma.Tag{Name: topic.Name, Description: topic.Description})
		for id, entry := range topic.Operations {
			operation := operations[id]
			if operation == nil {
				return fmt.Errorf("the topic %s describes %s, which is no route", topic.Name, id)
			}
			operation.Tags, operation.Description, operation.Extensions = []string{topic.Name}, entry.Description, map[string]any{}
			if entry.Messages != nil {
				operation.Extensions["x-messages"] = entry.Messages
			}
			addErrors(operation, entry.Errors)
			addScopes(operation, scopesOf(id))
			if err := addExample(operation); err != nil {
				return fmt.Errorf("the example of %s: %w", id, err)
			}
		}
	}
	return nil
}

func addScopes(operation *huma.Operation, scopes []protocol.Scope) {
	needsToken := len(operation.Security) == 1
	switch {
	case slices.Contains(scopes, protocol.ScopeRead):
		operation.Extensions["x-scopes"] = protocol.Scopes
	case len(scopes) > 0:
		operation.Extensions["x-scopes"] = scopes
		var quoted []string
		for _, scope := range scopes {
			quoted = append(quoted, fmt.Sprintf("`%s`", scope))
		}
		operation.Description += " A key needs the scope " + strings.Join(quoted, " or ") + "."
	case needsToken:
		operation.Description += " No key may do this."
	}
}

func operationsOf(document *huma.OpenAPI) map[string]*huma.Operation {
	operations := map[string]*huma.Operation{}
	for _, path := range document.Paths {
		for _, operation := range []*huma.Operation{path.Get, path.Post, path.Put, path.Patch, path.Delete} {
			if operation != nil {
				operations[operation.OperationID] = operation
			}
		}
	}
	return operations
}
