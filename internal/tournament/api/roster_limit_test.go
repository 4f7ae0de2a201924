package api_test

import (
	"net/http"
	"strings"
	"testing"

	"hellapagos/internal/app/standalone"
	"hellapagos/internal/testkit/apptest"
)

func TestAnOperatorCanLowerTheRosterLimit(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, func(flags *standalone.Serve) { flags.MaxRosterMB = 1 })
	event := server.SignUp("Organiser").Host(apptest.Swiss(1, 3))
	ofSize := func(bytes int) string { return "name\nSara" + strings.Repeat("\n", bytes-len("name\nSara")) }
	event.Post("/roster", ofSize(1<<20)).OK()
	event.Post("/roster", ofSize(1<<20+1)).Expect(http.StatusRequestEntityTooLarge)
}
