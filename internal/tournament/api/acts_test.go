package api_test

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/people/sanction"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

// world is a player, Sara, who has won one event, sits at a table of a second, and runs a third.
type world struct {
	server            *apptest.Server
	moderator, sara   *apptest.Client
	won, running, own apptest.Tournament
	season, game      string
	others            []*apptest.Client
}

func newWorld(t *testing.T, server *apptest.Server, moderator *apptest.Client) *world {
	owner := server.SignUp("Organiser")
	w := &world{server: server, moderator: moderator, sara: server.SignUp("Sara"), season: newSeason(owner, 0)}
	w.others = []*apptest.Client{server.SignUp("Omid"), server.SignUp("Lena")}
	host := func(name string, rounds int) apptest.Tournament {
		return owner.Host(object{
			"name": name, "public": true, "season": w.season, "table_size": 3, "timers": object{"choose": 600}, "starts_at": time.Now().Add(time.Hour),
			"stages": []object{{"format": "swiss", "rounds": rounds}},
		})
	}
	begin := func(event apptest.Tournament) string {
		for _, other := range w.others {
			event.As(other).Send("join").OK()
		}
		event.Send("start").OK()
		game := event.As(w.sara).Await(func(seen protocol.Tournament) bool { return seen.You.Game != "" }).You.Game
		apptest.Until(t, "the game exists", func() bool { return w.sara.Get("/v1/games/"+game).Code() == "" })
		return game
	}
	w.won, w.running = host("Won cup", 1), host("Running cup", 2)
	w.won.As(w.sara).Send("join").OK()
	server.Finish(begin(w.won), append(w.others, w.sara)...)
	w.won.Await(apptest.Over)
	w.won.Send("correct", "round", 1, "table", 1, "winners", []int{1}, "reason", "Agreed").OK()

	upload(w.running, "", "Name\nSara\n")
	w.running.As(w.sara).Post("/claim", codeOf(w.running, 1)).OK()
	w.running.As(w.sara).Post("/chat", object{"text": "Good luck"}).Expect(http.StatusCreated)
	w.game = begin(w.running)
	w.sara.Send(w.game, object{"type": "say", "text": "Let us build"}).OK()
	w.own = w.sara.Host(object{"name": "Her cup", "public": true, "starts_at": time.Now().Add(time.Hour)})
	return w
}

func (w *world) moderate(action object) {
	action["reason"] = "Spam"
	w.moderator.Post("/v1/moderation/actions", action).Expect(http.StatusNoContent)
}

// onBoth sends an organiser's command about Sara to the event that is over, and to the one that runs.
func (w *world) onBoth(action string, fields ...any) {
	w.won.Send(action, append(fields, "reason", "Why")...).OK()
	w.running.Send(action, append(fields, "reason", "Why")...).OK()
}

var acts = map[string]func(*world){
	"ban": func(w *world) { w.moderate(object{"type": "ban", "player": w.sara.ID}) },
	"take down": func(w *world) {
		w.moderate(object{"type": "take_down", "tournament": w.running.ID})
		w.moderate(object{"type": "take_down", "tournament": w.own.ID})
	},
	"hide a name": func(w *world) { w.moderate(object{"type": "hide_name", "player": w.sara.ID}) },
	"mute":        func(w *world) { w.onBoth("mute", "entrant", 1) },
	"remove":      func(w *world) { w.running.Send("remove", "entrant", 1).OK() },
	"disqualify":  func(w *world) { w.onBoth("disqualify", "entrant", 1) },
	"void":        func(w *world) { w.onBoth("void", "round", 1, "table", 1) },
	"reissue":     func(w *world) { w.running.Send("reissue_link", "entrant", 1).OK() },
	"erase":       func(w *world) { w.sara.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent) },
}

func (w *world) get(path string) string { return string(w.others[0].Get(path).Body) }

func row(event apptest.Tournament) string {
	all := event.Standings()
	s := all[slices.IndexFunc(all, func(s protocol.Standing) bool { return s.Entrant == 1 })]
	return fmt.Sprintf("name=%s, banned=%v points=%d player=%v out=%v", s.Name, s.Banned, s.Points, s.Player != "", s.Rank == 3 && s.Status != protocol.EntrantActive)
}

// places each put into words what they show of Sara and her events.
var places = map[string]func(*world) string{
	"tables": func(w *world) string {
		view := w.others[0].View(w.game)
		seat, _ := view.Seat(w.sara.ID)
		return fmt.Sprintf("name=%s, barred=%s away=%v muted=%v paused=%v over=%v", seat.Name, seat.Barred, seat.Away, seat.Muted, view.Paused, view.Ending != nil)
	},
	"seating":   func(w *world) string { return string(w.running.Entrants()[0].Status) },
	"standings": func(w *world) string { return "won: " + row(w.won) + "; running: " + row(w.running) },
	"the title": func(w *world) string {
		champion := cmp.Or(w.won.Overview().Champion, &protocol.Standing{})
		return fmt.Sprintf("sara=%v name=%s, banned=%v", champion.Entrant == 1, champion.Name, champion.Banned)
	},
	"seasons": func(w *world) string {
		var page protocol.SeasonStandingsPage
		w.others[0].Get("/v1/seasons/" + w.season + "/standings").OK().Into(&page)
		shown := fmt.Sprint("event=", strings.Contains(w.get("/v1/seasons/"+w.season), w.running.ID))
		for _, line := range page.Standings {
			if line.Player == w.sara.ID {
				return fmt.Sprintf("%s name=%s, points=%d", shown, line.Name, line.Points)
			}
		}
		return shown + " no line"
	},
	"ratings": func(w *world) string {
		var page protocol.Leaderboard
		w.others[0].Get("/v1/leaderboard?limit=100").OK().Into(&page)
		for _, line := range page.Players {
			if line.ID == w.sara.ID {
				return fmt.Sprintf("name=%s, games=%d", line.Name, line.Games)
			}
		}
		return "no line"
	},
	"lists": func(w *world) string {
		list := w.get("/v1/tournaments?limit=100")
		return fmt.Sprintf("running=%v own=%v", strings.Contains(list, w.running.ID), strings.Contains(list, w.own.ID))
	},
	"previews":       func(w *world) string { return w.names("/t/%s") },
	"calendar files": func(w *world) string { return w.names("/v1/tournaments/%s/calendar.ics") },
	"overlays": func(w *world) string {
		socket := w.server.Spectator().Follow("channel/" + w.running.ID)
		shown := string(socket.Next("tournament").Data)
		return fmt.Sprintf("event=%v sara=%v", strings.Contains(shown, "Running cup"), strings.Contains(shown, "Sara"))
	},
	"exports": func(w *world) (shown string) {
		for _, event := range []apptest.Tournament{w.won, w.running} {
			rows, _ := csv.NewReader(bytes.NewReader(event.Get("/standings.csv").Body)).ReadAll()
			cells := rows[slices.IndexFunc(rows, func(cells []string) bool { return cells[11] == "1" })]
			shown += fmt.Sprintf("name=%s, points=%s %s player=%v; ", cells[1], cells[2], cells[9], cells[12] != "")
		}
		return shown
	},
	"chat routes": func(w *world) string {
		table, event := w.get("/v1/games/"+w.game+"/chat"), w.get("/v1/tournaments/"+w.running.ID+"/chat")
		// An empty line is refused last, so this posts nothing.
		mayPost := w.sara.Send(w.game, object{"type": "say", "text": " "}).Code() == protocol.Malformed
		return fmt.Sprintf("table=%v event=%v name=%v posts=%v", strings.Contains(table, "Let us build"), strings.Contains(event, "Good luck"), strings.Contains(table, "Sara"), mayPost)
	},
}

func (w *world) names(format string) string {
	return fmt.Sprintf("running=%v own=%v", strings.Contains(w.get(fmt.Sprintf(format, w.running.ID)), "Running cup"), strings.Contains(w.get(fmt.Sprintf(format, w.own.ID)), "Her cup"))
}

// meanings has, for the words of the docs' table, what the place must then show.
var meanings = map[string]string{
	"shut out, not waited for": "barred=out away=true", "paused": "paused=true", "muted": "muted=true", "aborted": "over=true",
	"old device shut out": "barred=replaced away=false", "leaves": "name=, .*away=true",
	"withdrawn": "withdrawn", "removed": "removed", "disqualified": "disqualified",
	"no name": "name=(#1)?,|sara=false", "marked": "sara=true name=, banned=true", "marked, no name": `name=, banned=true|name=#1 \(banned\)`,
	"no roster names": "(running: |; )name=(#1)?,", "below those who stayed": "running: .*out=true", "last": "out=true.*out=true",
	"no points": "^[^;]*points=0", "no player": "player=false", "passes on": "sara=false", "lost": "sara=false",
	"left out": "no line", "event left out": "event=false", "no score": "no line", "off the leaderboard": "no line",
	"own events gone": "running=true own=false", "none of own events": "running=true own=false", "gone": "running=false own=false", "none": "running=false own=false",
	"no texts": "event=false sara=false", "lines left out": "table=false event=false", "event's chat closed": "event=false",
	"lines stay, no name": "table=true event=true name=false posts=true", "may not post": "table=true .*posts=false",
}

// reach reads the docs' table: by act and then by place, the words of each cell.
func reach(t *testing.T) map[string]map[string]string {
	page, err := os.ReadFile("../../../docs/operators/moderation.md")
	require.NoError(t, err)
	_, table, _ := strings.Cut(string(page), "\n| place |")
	table, _, _ = strings.Cut(table, "\n\n")
	lines := strings.Split(table, "\n")
	cellsOf := func(line string) []string { return strings.Split(strings.Trim(line, "| "), " | ") }
	byAct := map[string]map[string]string{}
	for column, act := range cellsOf(lines[0]) {
		byAct[act] = map[string]string{}
		for _, line := range lines[2:] {
			byAct[act][cellsOf(line)[0]] = cellsOf(line)[column+1]
		}
		require.Len(t, byAct[act], len(places)+1)
	}
	require.Len(t, byAct, len(acts))
	return byAct
}

func TestEachActReachesWhatTheDocsSayAndNothingElse(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	moderator := server.SignUp("Moderator")
	server.Moderate(sanction.AddModerator, moderator)
	worlds, before, sockets := map[string]*world{}, map[string]string{}, map[string]*apptest.Socket{}
	for act := range acts {
		w := newWorld(t, server, moderator)
		apptest.Until(t, "Sara is rated", func() bool { return places["ratings"](w) != "no line" })
		for place, show := range places {
			before[act+place] = show(w)
		}
		worlds[act], sockets[act] = w, w.others[0].Follow("table/"+w.game)
		sockets[act].Next("view")
		acts[act](w)
	}
	for act, cells := range reach(t) {
		w := worlds[act]
		for place, show := range places {
			if cells[place] != "–" {
				meaning := regexp.MustCompile(meanings[cells[place]])
				require.NotRegexp(t, meaning, before[act+place], "%s, %s: that is so already", act, place)
				apptest.Until(t, fmt.Sprint(act, " reaches ", place, ", which showed ", show(w)), func() bool { return meaning.MatchString(show(w)) })
			}
		}
		for place, show := range places {
			if cells[place] == "–" {
				assert.Equal(t, before[act+place], show(w), "%s reaches %s", act, place)
			}
		}
		require.Equal(t, "told", cells["open pages"])
		sockets[act].Next("view")
	}
}
