package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func TestItPlaysAGameOfItsOwn(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(apptest.Start(t).URL, "", "Example bot", &out))
	assert.Regexp(t, `(sailed|perished|stranded) in round \d+, and I am \w+\n$`, out.String())
}

func TestItJoinsATableAndMissesNoMove(t *testing.T) {
	server := apptest.Start(t)
	game, people := server.Lobby(2, apptest.Object{"preset": "long"})
	require.ErrorContains(t, run(server.URL, game, people[0].Name, &strings.Builder{}), "name_taken")

	done := make(chan error, 1)
	go func() { done <- run(server.URL, game, "Example bot", &strings.Builder{}) }()
	people[0].Await(game, func(v protocol.View) bool { return len(v.Seats) == 3 })
	people[0].Send(game, apptest.Object{"type": "start"}).OK()
	server.Finish(game, people...)
	require.NoError(t, <-done)
	assert.NotContains(t, string(people[0].Get("/v1/games/"+game+"/record").OK().Body), "missed")
}
