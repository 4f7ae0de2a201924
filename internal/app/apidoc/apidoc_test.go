package apidoc_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/testkit/apptest"
)

// shape is a body or a message: its schema, and an example of it.
type shape struct {
	Schema  map[string]any
	Example any
}

type content struct{ Content map[string]shape }

type operation struct {
	ID          string `json:"operationId"`
	Description string
	Tags        []string
	RequestBody content
	Responses   map[string]content
	Samples     []any `json:"x-codeSamples"`
	Messages    []struct {
		Name, From, Description string
		shape
	} `json:"x-messages"`
}

type document struct {
	Paths      map[string]map[string]*operation
	Components map[string]any
}

func (d document) faults() (faults []string) {
	for _, methods := range d.Paths {
		for _, op := range methods {
			for _, fault := range d.faultsOf(op) {
				faults = append(faults, op.ID+": "+fault)
			}
		}
	}
	slices.Sort(faults)
	return faults
}

func (d document) faultsOf(op *operation) (faults []string) {
	if op.Description == "" || len(op.Tags) == 0 || len(op.Samples) == 0 {
		return []string{"describe it in topics/, and give it a file in examples/"}
	}
	bodies := slices.Collect(maps.Values(op.RequestBody.Content))
	_, streams := op.Responses["101"]
	for status, response := range op.Responses {
		if strings.HasPrefix(status, "2") {
			for mediaType, body := range response.Content {
				bodies = append(bodies, firstItem(mediaType, body))
			}
		}
		if _, events := response.Content["text/event-stream"]; events {
			streams = true
		}
	}
	if streams && len(op.Messages) == 0 {
		faults = append(faults, "its messages are not described")
	}
	for _, body := range bodies {
		if body.Example == nil {
			faults = append(faults, "a body has no example")
		}
	}
	for _, message := range op.Messages {
		if message.Name == "" || message.Description == "" || (message.From != "server" && message.From != "client") {
			faults = append(faults, "a message lacks its name, sender or description")
		}
		bodies = append(bodies, message.shape)
	}
	for _, body := range bodies {
		if err := d.validate(body); err != nil {
			faults = append(faults, fmt.Sprint("an example does not fit: ", err))
		}
	}
	return faults
}

// firstItem is for the replies whose schema is that of one line or one event.
func firstItem(mediaType string, body shape) shape {
	text, _ := body.Example.(string)
	switch {
	case body.Schema["$ref"] == nil:
	case mediaType == "application/x-ndjson":
		_ = json.NewDecoder(strings.NewReader(text)).Decode(&body.Example)
	case mediaType == "text/event-stream":
		// An example shows only the start of an event, and the messages have the schemas.
		body.Schema = nil
	}
	return body
}

func (d document) validate(body shape) error {
	if body.Schema == nil {
		return nil
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("body.json", map[string]any{"allOf": []any{body.Schema}, "components": d.Components}); err != nil {
		return err
	}
	schema, err := compiler.Compile("body.json")
	if err != nil || body.Example == nil {
		return err
	}
	return schema.Validate(body.Example)
}

func TestEveryOperationIsDescribedAndItsExampleFits(t *testing.T) {
	var served document
	site := apptest.Start(t)
	require.NoError(t, json.Unmarshal(site.Spectator().Get("/openapi.json").OK().Body, &served))
	assert.Empty(t, served.faults())

	operations := 0
	for _, methods := range served.Paths {
		operations += len(methods)
	}
	examples, _ := filepath.Glob("examples/*.json")
	assert.Len(t, examples, operations, "an example for each operation, and no other")

	t.Run("real replies fit their enums", func(t *testing.T) {
		fits := func(schema string, reply apptest.Response) error {
			body := shape{Schema: map[string]any{"$ref": "#/components/schemas/" + schema}}
			reply.OK().Into(&body.Example)
			return served.validate(body)
		}
		game, players := site.Lobby(3, apptest.Object{"options": apptest.Object{"max_rounds": 1}})
		host, path := players[0], "/v1/games/"+game
		assert.NoError(t, fits("View", host.Get(path)))
		host.Send(game, apptest.Object{"type": "start"}).OK()
		assert.NoError(t, fits("View", host.Get(path)))
		site.Finish(game, players...)
		over := host.Get(path)
		assert.NoError(t, fits("View", over))
		assert.NoError(t, fits("Tournament", host.Host(apptest.Object{}).Get("")))

		over.Body = []byte(strings.Replace(string(over.Body), `"phase":"over"`, `"phase":"asleep"`, 1))
		assert.ErrorContains(t, fits("View", over), "must be one of")
	})

	t.Run("the checks can fail", func(t *testing.T) {
		served.Paths["/v1/time"]["get"].Description = ""
		served.Paths["/v1/socket"]["get"].Messages = nil
		served.Paths["/v1/players"]["post"].RequestBody.Content["application/json"].Example.(map[string]any)["name"] = 7.0
		faults := strings.Join(served.faults(), "\n")
		assert.Contains(t, faults, "get-time: describe it")
		assert.Contains(t, faults, "open-topics-socket: its messages")
		assert.Contains(t, faults, "sign-up: an example does not fit")
	})
}
