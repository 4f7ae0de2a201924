package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/people/moderation"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/internal/tournament/rules"
)

func moderated(t *testing.T) *world {
	server := apptest.Start(t)
	moderator := server.SignUp("Moderator")
	server.Moderate(sanction.AddModerator, moderator)
	return newWorld(t, server, moderator)
}

func (w *world) await(place, shows string) {
	apptest.Until(w.server.T, place+" shows "+shows, func() bool { return strings.Contains(places[place](w), shows) })
}

func TestWhatABanAndATakeDownDidIsUndone(t *testing.T) {
	t.Parallel()
	w := moderated(t)
	small := w.others[0].Host(object{"entry": "approval", "max_entrants": 3})
	small.As(w.sara).Send("join").OK()
	shared := w.sara.Host(object{"name": "Shared cup"})
	shared.Send("add_organiser", "player", w.others[0].ID).OK()

	w.moderate(object{"type": "ban", "player": w.sara.ID})
	assert.Zero(t, small.Overview().Pending)
	small.Send("approve", "entrant", 1).Refused(http.StatusConflict, protocol.Conflict)
	small.Send("reinstate", "entrant", 1).Refused(http.StatusConflict, protocol.Conflict)
	assert.Equal(t, "Shared cup", shared.As(w.others[0]).Overview().Name, "a co-organiser remains")
	w.own.As(w.others[0]).Send("join").Refused(http.StatusForbidden, protocol.Forbidden)

	w.moderate(object{"type": "ban", "player": w.sara.ID, "seconds": 1})
	w.moderator.Post("/v1/moderation/actions", object{"type": "unban", "player": w.sara.ID, "ban": 1}).Refused(http.StatusConflict, protocol.Conflict)
	w.await("seating", "active")
	w.await("lists", "own=true")
	w.await("tables", "name=Sara, barred= ")
	apptest.Until(t, "she awaits approval again", func() bool { return small.Overview().Pending == 1 })

	w.moderate(object{"type": "take_down", "tournament": w.running.ID})
	w.moderate(object{"type": "take_down", "season": w.season})
	w.running.Send("resume").Refused(http.StatusForbidden, protocol.Forbidden)
	assert.Contains(t, w.get("/v1/seasons/"+w.season), `"name":"","best"`)
	w.await("tables", "paused=true")
	w.moderate(object{"type": "put_back", "tournament": w.running.ID})
	w.moderate(object{"type": "put_back", "season": w.season})
	seen := w.running.Overview()
	assert.Equal(t, []any{"Running cup", protocol.TournamentRunning}, []any{seen.Name, seen.Status})
	assert.NotEmpty(t, seen.SeasonName)
	w.await("tables", "paused=false")
}

func TestATableOfDisqualifiedPlayersEndsAtOnceAndAReplacedDeviceSeesNoSecret(t *testing.T) {
	t.Parallel()
	w := moderated(t)
	w.running.Send("reissue_link", "entrant", 1).OK()
	w.await("tables", "barred=replaced")
	view := w.sara.View(w.game)
	assert.Nil(t, view.You)
	w.sara.Send(w.game, object{"type": "choose", "step": view.Step, "actions": []string{"build"}}).Refused(http.StatusForbidden, protocol.NotSeated)
	phone := w.server.SignUp("Sara")
	w.running.As(phone).Post("/claim", codeOf(w.running, 1)).OK()
	phone.Await(w.game, func(view protocol.View) bool { return view.You != nil })
	phone.Move(w.game)

	w.running.As(phone).Send("call_organiser").OK()
	w.running.Send("disqualify", "entrants", []int{1, 2, 3}, "reason", "A ring").OK()
	w.await("tables", "over=true")
	var audit protocol.AuditPage
	w.running.Get("/audit").OK().Into(&audit)
	assert.Equal(t, []string{"Sara", "Omid", "Lena"}, audit.Lines[0].Names)
	w.running.Send("cancel").OK()
	assert.Len(t, w.running.Overview().You.Calls, 1, "a call outlasts the event")
	w.running.Send("close_call", "entrant", 1).OK()
}

func TestOnlyAModeratorTakesGamesOutOfTheRatings(t *testing.T) {
	t.Parallel()
	w := moderated(t)
	w.await("ratings", "games=1")
	rated := w.get("/v1/leaderboard")
	w.others[1].Post("/v1/moderation/actions", object{"type": "unrate", "player": w.sara.ID}).Refused(http.StatusForbidden, protocol.Forbidden)
	w.moderate(object{"type": "unrate", "player": w.others[0].ID})
	w.await("ratings", "no line")
	w.moderate(object{"type": "rerate", "player": w.others[0].ID})
	apptest.Until(t, "the ratings are as before", func() bool { return w.get("/v1/leaderboard") == rated })

	w.others[1].Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	w.moderate(object{"type": "unrate", "player": w.others[1].ID})
	w.await("ratings", "no line")
}

func TestAReportNamesItsSubjectCanBeClosedAndOutlastsAnErasure(t *testing.T) {
	t.Parallel()
	w := moderated(t)
	w.others[0].Post("/v1/tournaments/"+w.own.ID+"/reports", object{"reason": "A scam"}).Expect(http.StatusNoContent)
	w.others[0].Post("/v1/players/"+w.sara.ID+"/reports", object{"reason": "Sara cheats"}).Expect(http.StatusNoContent)
	queue := func(query string) []moderation.Case {
		var page moderation.CasesPage
		w.moderator.Get("/v1/moderation/reports" + query).OK().Into(&page)
		return page.Reports
	}
	scam := queue("")[1]
	assert.Equal(t, moderation.Event{Name: "Her cup", Public: true, Owner: protocol.Person{Player: w.sara.ID, Name: "Sara"}}, *scam.Event)
	w.moderate(object{"type": "close_report", "tournament": w.own.ID, "report": scam.ID})
	assert.Len(t, queue("?open=true"), 1)
	assert.True(t, queue("")[1].Closed)

	w.running.Send("message", "entrant", 1, "text", "Play on").OK()
	assert.Regexp(t, `"roster_name":"Sara".*Play on.*Good luck`, string(w.sara.Get("/v1/me/export").OK().Body))
	assert.Contains(t, w.get("/v1/me/export"), "Sara cheats")

	w.moderate(object{"type": "hide_name", "player": w.sara.ID})
	acts["erase"](w)
	kept := queue("?open=true")[0]
	assert.Equal(t, []any{w.sara.ID, "", true}, []any{kept.About.Player, kept.Reason, kept.Erased})
	var log moderation.LogPage
	w.moderator.Get("/v1/moderation/log").OK().Into(&log)
	assert.Equal(t, []any{sanction.HideName, w.sara.ID, ""}, []any{log.Lines[0].Type, log.Lines[0].About.Player, log.Lines[0].Reason})
}

func TestEntryForgivesAKeyboardAndAMistakenAnswer(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	event := server.SignUp("Organiser").Host(object{"entry": "approval", "question": "Which club?", "conditions": object{"password": "کلید 1403"}})
	sara := event.As(server.SignUp("Sara"))
	sara.Send("join", "password", "كليد ۱۴۰۳", "answer", "Chses").OK()
	sara.Send("join", "answer", "Chess").OK()
	assert.Equal(t, []string{"Chess", "Chess"}, []string{sara.Overview().You.Answer, event.Entrants()[0].Answer})

	event.Send("remove", "entrants", []int{1}).OK()
	event.Send("reinstate", "entrant", 1).OK()
	assert.Equal(t, protocol.EntrantPending, event.Entrants()[0].Status, "reinstating approves nobody")
	event.Send("approve", "entrant", 1).OK()
	sara.Send("withdraw").OK()
	assert.Empty(t, event.Standings(), "someone who never played has no rank")

	upload(event, "", "Name,Team\nAda,Rude\nBo,Rude\n")
	event.Send("hide_team", "entrant", 2).OK()
	assert.NotContains(t, string(event.Get("/standings").OK().Body), "Rude")
	assert.Contains(t, string(event.Get("/entrants").OK().Body), "Rude")
}

func TestASeriesKeepsItsSeasonAndItsMarkThroughARecovery(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	owner, found := server.SignUp("Organiser"), server.SignUp("Organiser")
	season, later := newSeason(owner, 0), time.Now().Add(time.Hour)
	owner.Host(object{"public": true, "starts_at": later}).Send("add_bots", "count", 50).OK()
	first := owner.Host(object{"public": true, "season": season, "starts_at": later, "repeat": object{"every": "week", "zone": "UTC"}})
	act := func(action sanction.Action) {
		require.NoError(t, server.Reports.Act(t.Context(), "", moderation.Action{Type: action, Tournament: first.ID}))
	}
	act(sanction.Feature)
	first.As(found).Post("/recover", object{"code": first.RecoveryCode}).OK()
	startWithBots(first.As(found))
	second := awaitNext(first.As(found))
	assert.Equal(t, season, second.Overview().Season)

	first.As(found).Await(apptest.Over)
	var list protocol.TournamentList
	owner.Get("/v1/tournaments?upcoming=true").OK().Into(&list)
	assert.Equal(t, []any{second.ID, true}, []any{list.Tournaments[0].ID, list.Tournaments[0].Official}, "it starts a week after the other")
	assert.Equal(t, []int{50, 0}, []int{list.Tournaments[1].Entrants, list.Tournaments[1].People})
	act(sanction.Unfeature)
	second.Await(func(seen protocol.Tournament) bool { return !seen.Official })
	act(sanction.TakeDown)
	second.Await(func(seen protocol.Tournament) bool { return seen.TakenDown })
	act(sanction.PutBack)
	second.Await(func(seen protocol.Tournament) bool { return !seen.TakenDown })
}

func TestATimedBanEndsThoughItsPlayerIsErased(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	owner := server.SignUp("Organiser")
	event := owner.Host(object{}).As(server.Spectator())
	require.NoError(t, server.Reports.Act(t.Context(), "", moderation.Action{Type: sanction.Ban, Player: owner.ID, Seconds: 3}))
	owner.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	apptest.Until(t, "the ban has ended", func() bool {
		log, err := sanction.Read(t.Context(), server.Bus, owner.ID)
		return err == nil && log.Ban == 0 && !event.Overview().TakenDown
	})
}

func TestAnUnreadableLogStopsNoListAndNoErasure(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	owner, sara := server.SignUp("Organiser"), server.SignUp("Sara")
	sound, parked, scam := owner.Host(object{"public": true}), owner.Host(object{}), owner.Host(object{"public": true})
	parked.As(sara).Send("join").OK()
	require.NoError(t, server.Reports.Act(t.Context(), "", moderation.Action{Type: sanction.Feature, Tournament: scam.ID}))
	for _, log := range []decider.Key{rules.Log(parked.ID), sanction.Log(scam.ID)} {
		partition := server.Bus.PartitionOf(log.ID)
		_, err := server.Bus.Partition(partition).Events.Append(t.Context(), fmt.Sprintf("evt.%d.%s.%s", partition, log.Kind, log.ID), []byte("damage"))
		require.NoError(t, err)
	}
	require.NoError(t, server.Bus.DropCaches(t.Context()))
	server.Restart()

	var list protocol.TournamentList
	sara.Get("/v1/tournaments").OK().Into(&list)
	require.Len(t, list.Tournaments, 1)
	assert.Equal(t, sound.ID, list.Tournaments[0].ID)
	sara.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	assert.Contains(t, fmt.Sprint(keysIn(t, server, "reactor-task")), "erase-tournaments", "it waits for the repair")
}
