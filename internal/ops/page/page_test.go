package page_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

type object = apptest.Object

func ops(server *apptest.Server, path string) apptest.Response {
	return (&apptest.Site{T: server.T, URL: "http://" + server.OpsAddress}).Spectator().Get(path)
}

// total adds up the series that match a pattern.
func total(server *apptest.Server, pattern string) (sum float64) {
	for _, match := range regexp.MustCompile(`(?m)^hellapagos_`+pattern+`.* (\S+)$`).FindAllStringSubmatch(string(ops(server, "/metrics").OK().Body), -1) {
		value, err := strconv.ParseFloat(match[1], 64)
		require.NoError(server.T, err)
		sum += value
	}
	return sum
}

func choose(step int) object {
	return object{"type": "choose", "step": step, "actions": []string{"build"}}
}

func TestThePagesTellWhoWasWaitedFor(t *testing.T) {
	server := apptest.Start(t)
	game, players := server.Game(3, object{"timers": object{"vote": 1}})
	for _, seat := range []int{2, 0, 0, 1} {
		players[seat].Send(game, choose(1)).OK()
	}
	players[0].Await(game, func(view protocol.View) bool { return view.Step > 2 })
	apptest.Until(t, "the vote is counted", func() bool { return total(server, "phase_duration_seconds_count") == 2 })
	assert.Equal(t, 1.0, total(server, `phase_duration_seconds_count\{closed_by="move",phase="choose"`))
	assert.GreaterOrEqual(t, total(server, `phase_duration_seconds_sum\{closed_by="deadline",phase="vote"`), 0.999)

	overview := string(ops(server, "/").OK().Body)
	assert.Regexp(t, `<b>vote</b> 1 closed`, overview)
	assert.Regexp(t, `href="game\?id=`+game+`#step-2"`, overview)
	assert.Contains(t, overview, fmt.Sprintf(`deadline</span><td><bdi>%s</bdi>, <bdi>%s</bdi>, <bdi>%s</bdi>`, players[0].Name, players[1].Name, players[2].Name))
	assert.Regexp(t, `<g class="append">.*<circle`, overview)
	assert.NotRegexp(t, `src=|https?:|ZgotmplZ`, overview)

	timeline := string(ops(server, "/game?id="+url.QueryEscape(server.URL+"/g/"+game)).OK().Body)
	assert.Regexp(t, `move</span>\s*<td><bdi>`+players[1].Name+`</bdi>\s`, timeline)
	assert.Equal(t, 1, strings.Count(timeline, `title="`+players[0].Name+` after`), "a seat has one mark, however often it moves")
	assert.Contains(t, timeline, "still open")
	assert.NotContains(t, timeline, "build")

	for _, pasted := range []string{" " + game, "play.example/g/" + game + "/replay?seat=all#4", "https://play.example/g/" + game + "?fbclid=x/y"} {
		assert.Contains(t, string(ops(server, "/game?id="+url.QueryEscape(pasted)).OK().Body), "Game "+game+"<", pasted)
	}
	players[1].Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	timeline = string(ops(server, "/game?id="+game).OK().Body)
	assert.NotContains(t, timeline, players[1].Name)
	assert.Contains(t, timeline, "<bdi>seat 1</bdi>")
	missing := string(ops(server, "/game?id=%3Cb%3Ex").Expect(http.StatusNotFound).Body)
	assert.Contains(t, missing, "Game &lt;b&gt;x")
}

// waitsFor matches the row of a game's open phase.
func waitsFor(game, closes string, players ...*apptest.Client) string {
	var names []string
	for _, player := range players {
		names = append(names, "<bdi>"+player.Name+"</bdi>")
	}
	return `#step-1">` + game + `</a>.*\n.*choose.*\n\s*<td>` + closes + `\n\s*<td>` + strings.Join(names, ", ") + `\n`
}

func TestAGameThatIsStuckNowIsFound(t *testing.T) {
	server := apptest.Start(t)
	paused, hosts := server.Game(3, nil)
	for _, player := range hosts {
		if player.View(paused).Seats[player.View(paused).You.Seat].Host {
			player.Send(paused, object{"type": "pause"}).OK()
		}
	}
	older, players := server.Game(3, nil)
	newer, others := server.Game(3, nil)
	players[1].Send(older, choose(1)).OK()
	listed := regexp.MustCompile(waitsFor(older, `[\d:]+`, players[0], players[2]) + `\s*.*` + waitsFor(newer, `[\d:]+`, others...) +
		`\s*.*` + waitsFor(paused, "paused", hosts...))
	isListed := func() bool { return listed.Match(ops(server, "/").OK().Body) }
	apptest.Until(t, "the open phases are listed", isListed)
	server.Restart()
	apptest.Until(t, "the next owner lists them", isListed)

	var table struct{ Code string }
	players[0].Post("/v1/games/"+older+"/code", nil).OK().Into(&table)
	for _, pasted := range []string{table.Code, strings.ToLower(table.Code[:3] + " " + table.Code[3:]), server.URL + "/j/" + table.Code} {
		timeline := string(ops(server, "/game?id="+url.QueryEscape(pasted)).OK().Body)
		assert.Contains(t, timeline, "Game "+older+"<")
		assert.Regexp(t, `still open\s*<td><bdi>`+players[0].Name+`</bdi>, <bdi>`+players[2].Name+`</bdi>\s`, timeline)
	}
}

func TestATournamentShowsWhatHoldsUpItsRound(t *testing.T) {
	server := apptest.Start(t)
	event := server.SignUp("Organiser").Host(apptest.Swiss(1, 3))
	slow := server.SignUp("Slow")
	event.As(slow).Send("join").OK()
	event.Post("/commands", object{"type": "add_bots", "count": 5}).OK()
	event.Send("start").OK()
	event.Await(func(seen protocol.Tournament) bool { return seen.TablesOpen == 1 })
	listed := regexp.MustCompile(`Open tables: 1\.(?s:.*)` + waitsFor(`\w+`, `[\d:]+`, slow))
	for _, pasted := range []string{event.ID, server.URL + "/t/" + event.ID + "/console"} {
		apptest.Until(t, "the table is listed", func() bool { return listed.Match(ops(server, "/game?id="+url.QueryEscape(pasted)).OK().Body) })
	}
	ops(server, "/game?id=/t/nowhere").Expect(http.StatusNotFound)
}

func TestARestartCountsNothingAgain(t *testing.T) {
	server := apptest.Start(t)
	over, finishers := server.Game(3, nil)
	phases := server.Finish(over, finishers...).Step - 1
	apptest.Until(t, "the game is counted", func() bool { return total(server, "games_ended_total") == 1 })
	assert.EqualValues(t, phases, total(server, "phase_duration_seconds_count"))

	// A running clock keeps the last commands on their stream, so the next owner reads them again.
	game, players := server.Game(3, nil)
	for i := range 50 {
		players[0].Send(game, choose(1)).OK()
		players[1].Send(game, choose(100+i)).Refused(http.StatusConflict, protocol.StaleStep)
	}
	apptest.Until(t, "each refusal is counted", func() bool { return total(server, `commands_total\{result="stale_step"`) == 50 })

	server.Restart()
	players[1].Send(game, choose(1)).OK()
	players[2].Send(game, choose(1)).OK()
	apptest.Until(t, "the new moves are counted", func() bool { return total(server, `commands_total\{result="accepted"`) >= 2 })
	for series, want := range map[string]float64{
		"commands_total": 2, "phase_duration_seconds_count": 1, "games_ended_total": 0, "games_live": 1,
		`stage_duration_seconds_count\{stage="decide"`: 2,
	} {
		assert.Equal(t, want, total(server, series), series)
	}
	assert.LessOrEqual(t, total(server, `stage_duration_seconds_count\{stage="project"`), 2.0)
}

func TestRequestsAreCountedByRoute(t *testing.T) {
	server := apptest.Start(t)
	for i := range 5 {
		server.Spectator().Get(fmt.Sprint("/v1/games/nowhere", i)).Expect(http.StatusNotFound)
		server.Spectator().Get(fmt.Sprint("/v1/nothing", i)).Expect(http.StatusNotFound)
	}
	assert.Equal(t, 5.0, total(server, `http_requests_total\{route="GET /v1/games/\{id\}",status="404"`))
	assert.NotRegexp(t, "nowhere|nothing[0-9]", string(ops(server, "/metrics").Body))
}

func TestTheStorageLimitIsTheDisks(t *testing.T) {
	server := apptest.Start(t)
	server.SignUp("Sara")
	used, limit := total(server, `storage_bytes\{kind="used"`), total(server, `storage_bytes\{kind="limit"`)
	assert.Positive(t, used)
	assert.Greater(t, limit, used)
	assert.Less(t, limit, 1e15, "NATS's own setting, which is no disk's size")
}
