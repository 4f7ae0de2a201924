package apidoc

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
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

// setUp defines the variables that the examples use. It makes a player of its own, as some examples erase theirs.
const setUp = `TOKEN=$(curl -s "$SITE/v1/players" -d '{"name": "Sara"}' | jq -r .token)
create() { curl -s "$SITE/v1/$1" -H "Authorization: Bearer $TOKEN" -d "$2" | jq -r .id; }
PLAYER=$(create players '{"name": "Omid"}')
GAME=$(create games '{"bots": ["normal", "normal"], "timers": {"choose": 3600}}')
curl -s "$SITE/v1/games/$GAME/commands" -H "Authorization: Bearer $TOKEN" -d '{"type": "start"}'
TOURNAMENT=$(create tournaments '{"name": "Club night", "caster_delay": 60}')
SEASON=$(create seasons '{"name": "Winter"}')`

// exampleID finds the made-up IDs that a variable of setUp stands for, in a path or a topic.
var exampleID = regexp.MustCompile(`\b(games|table|tournaments|seasons|players)/[a-z2-7]{16}\b`)

var variables = map[string]string{"games": "$GAME", "table": "$GAME", "tournaments": "$TOURNAMENT", "seasons": "$SEASON", "players": "$PLAYER"}

// withVariables puts them in a shell's word. quote ends that word's single quotes, and begins them again.
func withVariables(text, quote string) string {
	return exampleID.ReplaceAllStringFunc(text, func(match string) string {
		kind, _, _ := strings.Cut(match, "/")
		return kind + "/" + quote + variables[kind] + quote
	})
}

// upgradeHeaders make curl open a WebSocket, and print the frames that it is sent.
var upgradeHeaders = []string{"Connection: Upgrade", "Upgrade: websocket", "Sec-WebSocket-Version: 13", "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ=="}

func (e example) commandLine(operation *huma.Operation) string {
	// A route whose token is optional answers a spectator without it.
	line := fmt.Sprintf(`curl -X %s "$SITE%s" -H "Authorization: Bearer $TOKEN"`, operation.Method, withVariables(e.URL, ""))
	headers := e.Headers
	if operation.Responses["101"] != nil {
		line, headers = line+" --http1.1 --output -", slices.Concat(headers, upgradeHeaders)
	}
	if operation.Extensions["x-messages"] != nil {
		line += " --no-buffer"
	}
	for _, header := range headers {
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
	return line + " --data-binary '" + withVariables(strings.ReplaceAll(body, "'", `'\''`), "'") + "'"
}
