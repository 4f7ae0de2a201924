package app_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app"
	"hellapagos/internal/app/operator"
	"hellapagos/internal/people/moderation"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func printReports(t *testing.T, command operator.Reports) string {
	t.Helper()
	var printed strings.Builder
	command.Replicas = 1
	require.NoError(t, command.Print(t.Context(), &printed))
	return printed.String()
}

func awaitCode(t *testing.T, client *apptest.Client, want protocol.Code) {
	t.Helper()
	apptest.Until(t, "the token is answered with "+string(want), func() bool { return client.Get("/v1/me").Code() == want })
}

func TestAReportLeadsToABan(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	here := operator.Installation{Data: server.Flags.Data, NATSFlags: app.NATSFlags{Replicas: 1}}
	game, players := server.Lobby(2, nil)
	host, rude, stranger := players[0], players[1], server.SignUp("Stranger")
	rude.Send(game, sayText("you\nfool")).OK()
	rude.Send(game, object{"type": "leave"}).OK()

	path := "/v1/games/" + game + "/reports"
	stranger.Post(path, object{"player": host.ID}).Refused(http.StatusForbidden, protocol.NotSeated)
	host.Post(path, object{"player": host.ID}).Refused(http.StatusBadRequest, protocol.Malformed)
	host.Post(path, object{"player": stranger.ID}).Refused(http.StatusNotFound, protocol.NotFound)
	host.Post(path, object{"player": rude.ID, "reason": strings.Repeat("x", 501)}).Refused(http.StatusRequestEntityTooLarge, protocol.TooLarge)
	host.Post(path, object{"player": rude.ID}).Expect(http.StatusNoContent)
	host.Post(path, object{"player": rude.ID, "reason": "insults"}).Expect(http.StatusNoContent)

	assert.Regexp(t, `^\S+  game `+game+`\n  about   `+rude.ID+`  Castaway B\n  by      `+host.ID+
		`  Castaway A\n  reason  insults\n  said    \S+  you fool\n\n$`, printReports(t, operator.Reports{Installation: here}))
	assert.Equal(t, "no reports\n", printReports(t, operator.Reports{Installation: here, About: host.ID}))
	var report moderation.Report
	require.NoError(t, json.Unmarshal([]byte(printReports(t, operator.Reports{Installation: here, Game: game, JSON: true})), &report))
	assert.Equal(t, rude.ID, report.About.Player)

	rude.Send(game, object{"type": "join"}).OK()
	socket, target := rude.Socket(game), operator.OnPlayer{Player: rude.ID, Installation: here}
	require.NoError(t, (&operator.Ban{OnPlayer: target}).Run(t.Context()))
	require.ErrorContains(t, awaitClosed(socket), "StatusPolicyViolation")
	rude.Send(game, sayText("again")).Refused(http.StatusForbidden, protocol.Banned)
	host.Await(game, func(view protocol.View) bool { return len(view.Seats) == 1 })

	require.NoError(t, (&operator.Unban{OnPlayer: target}).Run(t.Context()))
	awaitCode(t, rude, "")
	require.NoError(t, (&operator.Ban{OnPlayer: target}).Run(t.Context()))
	awaitCode(t, rude, protocol.Banned)
	rude.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	require.NoError(t, (&operator.Unban{OnPlayer: target}).Run(t.Context()), "the ban still keeps their events down")
	require.ErrorContains(t, (&operator.Ban{OnPlayer: target}).Run(t.Context()), "there is no player")
}

func TestOperatorsEraseAndBanWhileTheServerIsStopped(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	here := operator.Installation{Data: server.Flags.Data, NATSFlags: app.NATSFlags{Replicas: 1}}
	erased, banned := server.SignUp(erasedName), server.SignUp("Omid")
	require.NoError(t, server.Stop())

	erase := operator.Erase{OnPlayer: operator.OnPlayer{Player: erased.ID, Installation: here}}
	require.NoError(t, erase.Run(t.Context()))
	require.NoError(t, erase.Run(t.Context()), "a second erasure waits for the first")
	erase.Player = "nobody"
	require.ErrorContains(t, erase.Run(t.Context()), "there is no player")
	require.NoError(t, (&operator.Ban{OnPlayer: operator.OnPlayer{Player: banned.ID, Installation: here}}).Run(t.Context()))
	assert.Empty(t, filesHolding(t, here.Data, erasedName))

	server.Restart()
	erased.Get("/v1/me").Refused(http.StatusUnauthorized, protocol.Unauthenticated)
	banned.Get("/v1/me").Refused(http.StatusForbidden, protocol.Banned)
}

func TestATournamentsReportsArePagedNewestFirst(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	players := []*apptest.Client{server.SignUp("Sara"), server.SignUp("Omid"), server.SignUp("Mina")}
	for game, tournament := range map[string]string{"ours": "cup", "theirs": "league"} {
		table := &protocol.NewTable{Origin: &protocol.Origin{Kind: protocol.OriginTournament, Tournament: tournament, Round: 2, Table: 5}}
		for _, sitter := range players {
			table.Seated = append(table.Seated, protocol.Sitter{Player: sitter.ID})
		}
		_, err := server.Bus.Send(t.Context(), bus.GameCommand(game, "", protocol.Order{Command: protocol.Command{Type: protocol.Create}, Table: table}))
		require.NoError(t, err)
		for i, by := range players {
			by.Post("/v1/games/"+game+"/reports", object{"player": players[(i+1)%3].ID, "reason": by.Name}).Expect(http.StatusNoContent)
		}
	}
	reports := server.Reports

	first, err := reports.Page(t.Context(), moderation.Scope{Tournament: "cup"}, "", 2)
	require.NoError(t, err)
	last, err := reports.Page(t.Context(), moderation.Scope{Tournament: "cup"}, first.Next, 2)
	require.NoError(t, err)
	assert.Empty(t, last.Next)
	var reasons []string
	for _, report := range append(first.Reports, last.Reports...) {
		assert.Equal(t, []any{"ours", 2, 5}, []any{report.Game, report.Round, report.Table})
		reasons = append(reasons, report.Reason)
	}
	assert.Equal(t, []string{"Mina", "Omid", "Sara"}, reasons)
}
