package director_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"hellapagos/internal/testkit/apptest"
)

func TestEntrantsAreDueShortlyBeforeTheirStart(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	expect := func(people int) {
		t.Helper()
		apptest.Until(t, fmt.Sprint(people, " entrants are due"), func() bool {
			ops := &apptest.Site{T: t, URL: "http://" + server.OpsAddress}
			return strings.Contains(string(ops.Spectator().Get("/metrics").OK().Body), fmt.Sprintf("hellapagos_entrants_due %d\n", people))
		})
	}
	organiser := server.SignUp("Organiser")
	host := func(startsIn time.Duration, roster string) apptest.Tournament {
		plan := apptest.Swiss(1, 3)
		plan["starts_at"] = time.Now().Add(startsIn)
		event := organiser.Host(plan)
		event.Post("/roster", "name\n"+roster).Expect(http.StatusOK)
		return event
	}
	later, soon := host(time.Hour, "Ana\nBijan\nCleo\nDara\n"), host(10*time.Minute, "Eli\nFarah\n")
	soon.Send("add_bots", "count", 8).OK()
	soon.Send("join").OK()
	expect(3)

	later.Send("schedule", "starts_at", time.Now().Add(14*time.Minute)).OK()
	expect(7)
	server.Restart()
	expect(7)
	later.Send("cancel").OK()
	expect(3)
	soon.Send("start").OK()
	expect(0)

	plan := apptest.Swiss(1, 3)
	plan["stages"].([]apptest.Object)[0]["starts_at"] = time.Now().Add(10 * time.Minute)
	staged := organiser.Host(plan)
	staged.Send("add_bots", "count", 2).OK()
	staged.Send("join").OK()
	staged.Send("start").OK()
	expect(1)
}
