package main

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/testkit/apptest"
)

func TestItMakesATournamentWithAKeyAndFollowsItToTheEnd(t *testing.T) {
	server := apptest.Start(t)
	owner := server.SignUp("Organiser")
	withKey := func(scope string) site {
		var key struct{ Token string }
		owner.Post("/v1/me/keys", apptest.Object{"name": "Example", "scopes": []string{scope}}).Expect(http.StatusCreated).Into(&key)
		return site{server.URL, key.Token}
	}
	var out strings.Builder
	require.ErrorContains(t, run(withKey("read"), &out), "organise")
	require.NoError(t, run(withKey("organise"), &out))
	assert.Contains(t, out.String(), "\n1 started\n2 round_started: round 1\n3 table_finished: round 1, table ")
	assert.Regexp(t, `\n9 round_finished: round 2\n10 finished: the champion is Bot \d+\n$`, out.String())
}
