package api_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/app/standalone"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/internal/tournament/roster"
	"hellapagos/internal/tournament/rosterimport"
	"hellapagos/internal/tournament/service"
)

func upload(event apptest.Tournament, query, file string) (reply protocol.RosterReply) {
	event.Post("/roster"+query, file).OK().Into(&reply)
	return reply
}

func codeOf(event apptest.Tournament, entrant int) object {
	var page protocol.EntrantsPage
	event.Get(fmt.Sprint("/entrants?q=%23", entrant)).OK().Into(&page)
	return object{"code": page.Entrants[0].Code}
}

func TestARosterIsImportedWholeAndOnce(t *testing.T) {
	server := apptest.Start(t)
	event := server.SignUp("Organiser").Host(object{"entry": "roster", "max_entrants": 5})
	const file = "name;team;rating;ref\nSara;Reds;1500,5;m1\nSara;Blues;;m2\n=1+1;;;\n"

	dry := upload(event, "?dry_run=true", file)
	assert.Equal(t, protocol.RosterLine{Name: "Sara", Team: "Reds", Rating: new(1500.5), Ref: "m1", Row: 2, Change: protocol.RosterNew}, dry.Entrants[0])
	event.Post("/roster?dry_run=perhaps", file).Refused(http.StatusBadRequest, protocol.Malformed)
	event.Post("/roster", file+"Ali;;high;\n").Refused(http.StatusUnprocessableEntity, protocol.BadRoster)
	event.Post("/roster", file+"A;;;\nB;;;\nC;;;\n").Refused(http.StatusConflict, protocol.TableFull)
	event.As(server.SignUp("Stranger")).Post("/roster", file).Refused(http.StatusForbidden, protocol.NotHost)
	require.Equal(t, 1, event.Overview().Version)

	assert.Equal(t, dry, upload(event, "", file))
	assert.Zero(t, upload(event, "", file).Added)
	again := upload(event, "", strings.Replace(file, "Sara;Reds", "SARA;Greens", 1)+"Ali;;;\n")
	assert.Equal(t, []int{1, 1}, []int{again.Added, again.Updated})

	var shown []string
	for _, row := range sheet(t, event.Get("/standings.csv"))[1:] {
		shown = append(shown, row[1])
	}
	assert.ElementsMatch(t, []string{"SARA #1", "Sara #2", "'=1+1", "Ali"}, shown)
	assert.NotContains(t, string(event.Get("/standings").OK().Body), `"m1"`)
	links := sheet(t, event.Get("/links.csv?base=https://play.example/"))
	assert.Equal(t, []string{"1", "SARA", "Greens", "m1", "invited", fmt.Sprint("https://play.example/t/", event.ID, "#", codeOf(event, 1)["code"])}, links[1])
	event.Send("start").Refused(http.StatusConflict, protocol.TooFewPlayers)
}

func TestUploadsAtOnceDoNotMix(t *testing.T) {
	event := apptest.Start(t).SignUp("Organiser").Host(object{})
	replies := make([]apptest.Response, 8)
	var uploads sync.WaitGroup
	for i := range replies {
		uploads.Go(func() { replies[i] = event.Post("/roster?dry_run=true", "name\n"+strings.Repeat("Sara\n", 200*i+1)) })
	}
	uploads.Wait()
	for i, reply := range replies {
		var read protocol.RosterReply
		reply.OK().Into(&read)
		assert.Equal(t, 200*i+1, read.Added)
	}
}

func TestUnfinishedUploadsAreBounded(t *testing.T) {
	server := apptest.Start(t)
	organiser := server.SignUp("Organiser")
	event := organiser.Host(object{})
	begin := func(number int) error {
		piece := rosterimport.Piece{Upload: fmt.Sprint(number), Rows: []roster.Entrant{{Name: "Sara"}}}
		_, err := service.Ask(t.Context(), server.Bus, rosterimport.SendRows, service.Request[rosterimport.Piece]{Tournament: event.ID, By: organiser.ID, Body: piece})
		return err
	}
	for number := range 16 {
		require.NoError(t, begin(number))
	}
	assert.Equal(t, protocol.RateLimited, protocol.CodeOf(begin(16)))
	assert.Equal(t, 1, upload(event, "", "name\nAli\n").Added, "a file of one piece needs no room")
}

func TestARosterMayComeAsAFormsFile(t *testing.T) {
	server := apptest.Start(t)
	organiser := server.SignUp("Organiser")
	event := organiser.Host(object{})
	post := func(parts ...string) apptest.Response {
		form := "--b\r\n" + strings.Join(parts, "\r\n--b\r\n") + "\r\n--b--\r\n"
		return organiser.Do(http.MethodPost, "/v1/tournaments/"+event.ID+"/roster", form, "Content-Type", "multipart/form-data; boundary=b")
	}
	const file = "Content-Disposition: form-data; name=\"file\"; filename=\"club.csv\"\r\n\r\nname\r\nSara\r\nAli"

	post(file, "Content-Disposition: form-data; name=\"dry_run\"\r\n\r\ntrue").Refused(http.StatusBadRequest, protocol.Malformed)
	post("no header").Refused(http.StatusBadRequest, protocol.Malformed)
	require.Zero(t, event.Overview().Entrants)

	var reply protocol.RosterReply
	post(file).OK().Into(&reply)
	assert.Equal(t, []protocol.RosterLine{{Name: "Sara", Row: 2, Change: protocol.RosterNew}, {Name: "Ali", Row: 3, Change: protocol.RosterNew}}, reply.Entrants)
}

func TestAPlaceThatWasGivenUpKeepsNoName(t *testing.T) {
	server := apptest.Start(t)
	event, zelda := server.SignUp("Organiser").Host(object{"entry": "approval"}), server.SignUp("Zelda")
	upload(event, "", "name\nZelda\n")
	event.As(zelda).Send("join").OK()
	event.Send("approve", "entrant", 2).OK()
	event.As(zelda).Post("/claim", codeOf(event, 1)).OK()
	assert.Equal(t, "Zelda", sheet(t, event.Get("/standings.csv"))[1][1], "she is not her own namesake")

	zelda.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	assert.NotContains(t, string(event.Get("/audit").OK().Body), "Zelda")
}

func TestALargeRosterOfTheLongestWords(t *testing.T) {
	const rows = 700
	server := apptest.Start(t)
	event := server.SignUp("Organiser").Host(object{})
	var file strings.Builder
	file.WriteString("name,team,ref\n")
	for i := range rows {
		fmt.Fprintf(&file, "%s%04d,%s,%s%04d\n", strings.Repeat("<", 96), i, strings.Repeat("&", 128), strings.Repeat(">", 124), i)
	}
	require.Equal(t, rows, upload(event, "", file.String()).Added)
	assert.Len(t, sheet(t, event.Get("/links.csv")), rows+1)
	assert.Len(t, sheet(t, event.Get("/standings.csv")), rows+1)
	assert.Len(t, event.Standings(), rows)
}

func TestALinkIssuedAgainMovesAnEntrantToAnotherDevice(t *testing.T) {
	server := apptest.Start(t)
	event := server.SignUp("Organiser").Host(object{"table_size": 3})
	upload(event, "", "name\nSara\n")
	lost, found, first := server.SignUp("Phone"), server.SignUp("Laptop"), codeOf(event, 1)
	event.As(lost).Post("/claim", object{"code": "1-" + strings.Repeat("A", 20)}).Refused(http.StatusForbidden, protocol.Forbidden)
	event.As(lost).Post("/claim", first).OK()
	event.As(found).Post("/claim", first).Refused(http.StatusConflict, protocol.Conflict)
	enter(server, event, 2)
	event.Send("start").OK()
	game := seatedGame(event, lost)

	event.Send("pause").OK()
	event.Send("reissue_link", "entrant", 1).OK()
	event.As(found).Post("/claim", first).Refused(http.StatusForbidden, protocol.Forbidden)
	event.As(found).Post("/claim", codeOf(event, 1)).OK()
	found.Await(game, func(view protocol.View) bool { return view.You != nil && view.Paused })
	assert.Nil(t, lost.View(game).You)
	assert.Equal(t, "Sara", event.As(found).Overview().You.Standing.Name)
	assert.Nil(t, event.As(lost).Overview().You.Standing)
}

// onDisk says whether any file of a data folder holds the words.
func onDisk(t *testing.T, folder, words string) (found bool) {
	require.NoError(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			data, _ := os.ReadFile(path)
			found = found || bytes.Contains(data, []byte(words))
		}
		return nil
	}))
	return found
}

func TestErasureReachesRostersAndOrganisersWords(t *testing.T) {
	server := apptest.Start(t)
	event, helper, entrant := server.SignUp("Organiser").Host(object{}), server.SignUp("Helper"), server.SignUp("Guest")
	upload(event, "", "name,ref\nZuleika Dobson,member-4711\nAli,m2\n")
	upload(event, "", "name,ref\nZuleika Dobbs,member-4711\n")
	event.As(entrant).Post("/claim", codeOf(event, 1)).OK()
	event.Send("add_organiser", "player", helper.ID).OK()
	event.As(helper).Send("announce", "text", "Welcome!").OK()
	event.Send("announce", "text", "Zuleika is late.").OK()
	announced := event.Overview().Announcements
	require.Len(t, announced, 2)
	require.True(t, onDisk(t, server.Flags.Data, "Zuleika"))

	event.Send("redact", "number", announced[0].Number).OK()
	entrant.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	helper.Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	event.Await(func(seen protocol.Tournament) bool { return seen.Ready == 0 })
	for range 2 {
		assert.Empty(t, event.Overview().Announcements)
		for _, path := range []string{"/standings.csv", "/links.csv", "/audit"} {
			assert.NotRegexp(t, "Zuleika|member-4711|Welcome|Helper", string(event.Get(path).OK().Body), path)
		}
		assert.Contains(t, string(event.Get("/links.csv").Body), "Ali,,m2")
		server.Restart()
	}
	assert.False(t, onDisk(t, server.Flags.Data, "Zuleika"))
	assert.False(t, onDisk(t, server.Flags.Data, "member-4711"))
}

func TestOwnersAndLists(t *testing.T) {
	server := apptest.Start(t)
	owner, helper, laptop := server.SignUp("Owner"), server.SignUp("Helper"), server.SignUp("Laptop")
	create := func() string {
		return string(owner.Do(http.MethodPost, "/v1/tournaments", object{"name": "Open", "public": true}, "Idempotency-Key", "k").Expect(http.StatusCreated).Body)
	}
	assert.Equal(t, create(), create())
	event := owner.Host(object{"name": "Private"})
	listed := func(client *apptest.Client, query string) (names []string) {
		var list protocol.TournamentList
		client.Get("/v1/tournaments" + query).OK().Into(&list)
		for _, summary := range list.Tournaments {
			names = append(names, summary.Name)
		}
		return names
	}
	assert.Equal(t, []string{"Open"}, listed(server.Spectator(), ""))
	assert.Equal(t, []string{"Private", "Open"}, listed(owner, "?mine=true"))
	newer := laptop.Host(object{"name": "Newer", "public": true})
	assert.Equal(t, []string{"Newer", "Open"}, listed(server.Spectator(), ""))
	newer.Send("rename", "text", "Newest").OK()
	var first protocol.TournamentList
	owner.Get("/v1/tournaments?limit=1").OK().Into(&first)
	assert.Equal(t, "Newest", first.Tournaments[0].Name)
	assert.Equal(t, []string{"Open"}, listed(owner, "?after="+first.Next))

	event.Send("add_organiser", "player", "nobody").Refused(http.StatusNotFound, protocol.NotFound)
	event.Send("add_organiser", "player", helper.ID).OK()
	event.As(helper).Send("rename", "text", "Renamed").OK()
	assert.Equal(t, []string{"Renamed"}, listed(helper, "?mine=true"))
	event.As(helper).Get("/recovery-code").Refused(http.StatusForbidden, protocol.NotHost)
	event.Send("remove_organiser", "player", helper.ID).OK()
	assert.Empty(t, listed(helper, "?mine=true"))

	event.As(laptop).Send("recover").Refused(http.StatusBadRequest, protocol.Malformed)
	event.As(laptop).Post("/recover", object{"code": "wrong"}).Refused(http.StatusForbidden, protocol.Forbidden)
	typed := object{"code": strings.ToLower(event.RecoveryCode)}
	assert.Equal(t, event.As(laptop).Post("/recover", typed).Version(), event.As(laptop).Post("/recover", typed).Version())
	event.As(helper).Post("/recover", typed).Refused(http.StatusForbidden, protocol.Forbidden)
	event.Send("start").Refused(http.StatusForbidden, protocol.NotHost)
	assert.NotContains(t, string(event.As(laptop).Get("/recovery-code").OK().Body), event.RecoveryCode)
}

func TestBadRequests(t *testing.T) {
	server := apptest.Start(t)
	owner := server.SignUp("Owner")
	owner.Post("/v1/tournaments", object{"name": " "}).Refused(http.StatusUnprocessableEntity, protocol.BadName)
	owner.Post("/v1/tournaments", object{"name": "\u200b"}).Refused(http.StatusUnprocessableEntity, protocol.BadName)
	owner.Post("/v1/tournaments", object{"name": "A", "table_size": 2}).Refused(http.StatusUnprocessableEntity, protocol.BadOption)
	server.Spectator().Post("/v1/tournaments", object{"name": "A"}).Refused(http.StatusUnauthorized, protocol.Unauthenticated)
	for _, path := range []string{"", "/standings", "/standings.csv", "/tables", "/links.csv"} {
		owner.Get("/v1/tournaments/missing"+path).Refused(http.StatusNotFound, protocol.NotFound)
		owner.Get("/v1/tournaments/a.%3E"+path).Refused(http.StatusNotFound, protocol.NotFound)
	}
	event := owner.Host(object{})
	event.Get("/standings?limit=many").Refused(http.StatusBadRequest, protocol.Malformed)
	event.Send("add_bots", "count", 250_001).Refused(http.StatusConflict, protocol.TableFull)
	event.Send("announce", "text", strings.Repeat("a", 2001)).Refused(http.StatusRequestEntityTooLarge, protocol.TooLarge)
	event.Send("remove", "entrant", 1).Refused(http.StatusNotFound, protocol.NotFound)
	event.Send("add_bots", "count", 0).Refused(http.StatusUnprocessableEntity, protocol.BadOption)
	for _, plan := range []object{apptest.Swiss(0, 5), apptest.Swiss(3, 0)} {
		plan["name"] = "A"
		owner.Post("/v1/tournaments", plan).Refused(http.StatusBadRequest, protocol.Malformed)
	}
	for action, field := range map[string]string{"cancel": "table", "join": "entrant", "withdraw": "entrant", "add_bots": "number"} {
		reply := event.Send(action, field, 2)
		reply.Refused(http.StatusBadRequest, protocol.Malformed)
		assert.Contains(t, string(reply.Body), action+` takes no \"`+field)
	}
	event.Send("cancel", "text", "A reason in the wrong field.").Refused(http.StatusBadRequest, protocol.Malformed)
	event.Send("approve", "all", true, "entrant", 1).Refused(http.StatusBadRequest, protocol.Malformed)
	assert.Equal(t, 1, event.Overview().Version)
}

func TestAnAddressCannotAddBotsWithoutEnd(t *testing.T) {
	server := apptest.Start(t, func(flags *standalone.Serve) { flags.RateLimit = true })
	event := server.SignUp("Organiser").Host(object{"max_entrants": 10})
	event.Send("add_bots", "count", 200_000).Refused(http.StatusConflict, protocol.TableFull)
	event.Send("add_bots", "count", 200_000).Refused(http.StatusTooManyRequests, protocol.RateLimited)
	event.Send("add_bots", "count", 10).OK()
}

func TestStandingsArePagedSearchedAndCached(t *testing.T) {
	server := apptest.Start(t)
	event, crowd := server.SignUp("Organiser").Host(object{}), server.Spectator()
	event.Send("add_bots", "count", 120).OK()
	var page protocol.StandingsPage
	first := event.As(crowd).Get("/standings").OK()
	first.Into(&page)
	assert.Equal(t, []any{120, 50, "50"}, []any{page.Total, len(page.Standings), page.Next})
	assert.Equal(t, "public, max-age=1", first.Header.Get("Cache-Control"))
	path := "/v1/tournaments/" + event.ID + "/standings"
	crowd.Do(http.MethodGet, path, nil, "If-None-Match", first.Header.Get("ETag")).Expect(http.StatusNotModified)

	version := event.As(server.SignUp("Zoë")).Send("join").Version()
	crowd.Do(http.MethodGet, fmt.Sprint(path, "?min_version=", version), nil, "If-None-Match", first.Header.Get("ETag")).OK()
	var found protocol.StandingsPage
	event.Get("/standings?q=ZOE").OK().Into(&found)
	require.Len(t, found.Standings, 1)
	assert.Equal(t, found.Standings[0], event.Standings()[found.Standings[0].Rank-1])
}

func TestALargeFieldsStandingsCatchUpByThemselves(t *testing.T) {
	server := apptest.Start(t)
	event := server.SignUp("Organiser").Host(object{})
	event.Send("add_bots", "count", 2500).OK()
	total := func(query string) int {
		var page protocol.StandingsPage
		event.Get("/standings" + query).OK().Into(&page)
		return page.Total
	}
	require.Equal(t, 2500, total(""))
	require.Equal(t, 2501, total(fmt.Sprint("?min_version=", event.Send("add_bots").Version())))
	event.Send("add_bots").OK()
	apptest.Until(t, "the newcomer is counted", func() bool { return total("") == 2502 })
	assert.Equal(t, 4, total("?q=bot+250"))
	assert.Equal(t, 2502, total("?after=9223372036854775807"))
	assert.Len(t, sheet(t, event.Get("/standings.csv")), 2503)
}
