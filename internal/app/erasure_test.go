package app_test

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app/operator"
	"hellapagos/internal/app/standalone"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

const (
	erasedName  = "Zubaida زبیده"
	erasedWords = "my address is 12 Juniper Lane"
)

func filesHolding(t *testing.T, folder, text string) (paths []string) {
	t.Helper()
	require.NoError(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		var data []byte
		if err == nil && entry.Type().IsRegular() {
			data, err = os.ReadFile(path)
		}
		if bytes.Contains(data, []byte(text)) {
			paths = append(paths, path)
		}
		// A running server removes files as we walk.
		if os.IsNotExist(err) {
			return nil
		}
		return err
	}))
	return paths
}

// routesShowing tries every GET route of the OpenAPI document but the streams, with each of the IDs.
func routesShowing(reader *apptest.Client, text *regexp.Regexp, ids ...string) (routes []string) {
	var document struct {
		Paths map[string]map[string]json.RawMessage
	}
	reader.Get("/openapi.json").OK().Into(&document)
	for path, methods := range document.Paths {
		if methods["get"] == nil || bytes.Contains(methods["get"], []byte("text/event-stream")) {
			continue
		}
		for _, id := range ids {
			if text.Match(reader.Get(strings.ReplaceAll(path, "{id}", id)).Body) {
				routes = append(routes, path)
			}
		}
	}
	return routes
}

func TestErasureLeavesNoTraceOnAnyRouteOrInAnyFile(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, func(flags *standalone.Serve) { flags.Sync = "always" })
	leaver, omid, mina := server.SignUp(erasedName), server.SignUp("Omid Stays"), server.SignUp("Mina")
	settings := object{"public": true, "options": object{"max_rounds": 1}}
	finished, running, lobby := leaver.Create(settings), leaver.Create(settings), leaver.Create(settings)
	for _, game := range []string{finished, running, lobby} {
		omid.Send(game, object{"type": "join"}).OK()
		mina.Send(game, object{"type": "join"}).OK()
		leaver.Send(game, sayText(erasedWords)).OK()
		omid.Send(game, sayText("see you")).OK()
	}
	leaver.Send(running, object{"type": "start"}).OK()
	leaver.Send(finished, object{"type": "start"}).OK()
	server.Finish(finished, leaver, omid, mina)
	omid.Post("/v1/games/"+finished+"/reports", object{"player": leaver.ID, "reason": erasedName + " was rude"}).Expect(http.StatusNoContent)
	leaver.Post("/v1/games/"+finished+"/reports", object{"player": omid.ID, "reason": erasedWords}).Expect(http.StatusNoContent)
	cup := omid.Host(apptest.Swiss(1, 3))
	cup.As(leaver).Send("join").OK()
	require.Equal(t, erasedName, cup.Standings()[0].Name)
	watching := omid.Socket(finished)
	traces := []string{"Zubaida", "زبیده", "Juniper"}
	showing := func() []string {
		return routesShowing(omid, regexp.MustCompile(strings.Join(traces, "|")), finished, running, lobby, cup.ID, leaver.ID)
	}

	require.Subset(t, showing(), []string{"/v1/games", "/v1/games/{id}", "/v1/games/{id}/chat", "/v1/tournaments/{id}/standings"})
	holders := filesHolding(t, server.Flags.Data, erasedName)
	require.Len(t, holders, 1, "the name is in the store alone")
	assert.Contains(t, holders[0], "STORE")
	log, err := server.Bus.Log(t.Context(), decider.Key{Kind: decider.Game, ID: finished})
	require.NoError(t, err)
	require.NotEmpty(t, log)
	for _, record := range log {
		assert.NotRegexp(t, "Zubaida|Omid Stays|Juniper|see you", string(record.Data))
	}

	leaver.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	noTrace := func() {
		t.Helper()
		leaver.Get("/v1/me").Refused(http.StatusUnauthorized, protocol.Unauthenticated)
		assert.Empty(t, showing())
		for _, trace := range traces {
			assert.Empty(t, filesHolding(t, server.Flags.Data, trace))
			assert.NotContains(t, server.Logs.String(), trace)
		}
		assert.Equal(t, []string{"see you"}, chatTexts(omid, finished))
		assert.Equal(t, 2, strings.Count(printReports(t, operator.Reports{Installation: operator.Installation{Data: server.Flags.Data}}), "reason  \n"), "the reports stay, and their words go")
	}
	noTrace()
	for named := true; named; {
		seats, _ := json.Marshal(watching.Next("view").View.Seats)
		named = bytes.Contains(seats, []byte("Zubaida"))
	}
	server.Restart()
	noTrace()

	omid.Await(lobby, func(view protocol.View) bool { return len(view.Seats) == 2 && view.Seats[0].Host })
	assert.NotNil(t, server.Finish(running, omid, mina).Ending, "nobody waits for the erased player")
}
