package apidoc

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

// example is one call that succeeds. A body that is not JSON is given as a string.
type example struct {
	URL     string          `json:"url"`
	Headers []string        `json:"headers"`
	Request json.RawMessage `json:"request"`
	Reply   json.RawMessage `json:"reply"`
}

func addExample(operation *huma.Operation) error {
	text, err := files.ReadFile("examples/" + operation.OperationID + ".json")
	if err != nil {
		return err
	}
	var call example
	if err := json.Unmarshal(text, &call); err != nil {
		return err
	}
	if operation.RequestBody != nil {
		showIn(operation.RequestBody.Content, call.Request)
	}
	for status, response := range operation.Responses {
		if strings.HasPrefix(status, "2") {
			showIn(response.Content, call.Reply)
		}
	}
	operation.Extensions["x-codeSamples"] = []map[string]string{{"lang": "Shell", "source": call.commandLine(operation)}}
	return nil
}

func showIn(content map[string]*huma.MediaType, body json.RawMessage) {
	for _, media := range content {
		if body != nil {
			media.Example = body
		}
	}
}

func (e example) commandLine(operation *huma.Operation) string {
	if operation.Responses["101"] != nil {
		return fmt.Sprintf(`websocat "wss://$HOST%s" -H "Authorization: Bearer $TOKEN"`, e.URL)
	}
	line := fmt.Sprintf(`curl -X %s "https://$HOST%s"`, operation.Method, e.URL)
	// A second way in is the one with no token.
	if len(operation.Security) == 1 {
		line += ` -H "Authorization: Bearer $TOKEN"`
	}
	for _, header := range e.Headers {
		line += fmt.Sprintf(` -H "%s"`, header)
	}
	if e.Request == nil {
		return line
	}
	var body string
	if json.Unmarshal(e.Request, &body) != nil {
		compact, _ := json.Marshal(e.Request)
		body = string(compact)
	}
	return line + " --data-binary '" + strings.ReplaceAll(body, "'", `'\''`) + "'"
}
