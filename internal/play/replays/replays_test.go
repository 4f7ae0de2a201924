package replays_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/play/replays"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
	"hellapagos/internal/tools/verify"
)

func TestAFinishedGameCanBeVerifiedAndReplayedEvenAfterAnErasure(t *testing.T) {
	replays.UseSmallParts(t)
	server := apptest.Start(t)
	game, players := server.Lobby(3, apptest.Object{"preset": "long"})
	stranger, path := server.Spectator(), "/v1/games/"+game
	commitment := stranger.View(game).Commitment
	players[0].Send(game, apptest.Object{"type": "start"}).OK()
	for _, route := range []string{"/record", "/replay", "/replay?seat=0", "/replay?seat=all"} {
		stranger.Get(path+route).Refused(http.StatusConflict, protocol.NotOver)
		stranger.Get("/v1/games/nothing"+route).Refused(http.StatusNotFound, protocol.NotFound)
	}
	for _, query := range []string{"seat=-2", "seat=me", "after=x", "limit=-1"} {
		assert.Equal(t, protocol.Malformed, stranger.Get(path+"/replay?"+query).Code(), query)
	}
	end := server.Finish(game, players...)

	record := stranger.Get(path + "/record").OK()
	assert.Equal(t, "application/x-ndjson", record.Header.Get("Content-Type"))
	assert.NotContains(t, string(record.Body), "Castaway")
	require.NotEmpty(t, end.Hash)
	_, err := verify.Record(record.Body, verify.Kept{Hash: end.Hash, Commitment: commitment})
	require.NoError(t, err)

	var first, rest replays.Page
	stranger.Get(path + "/replay?seat=all&limit=2").OK().Into(&first)
	stranger.Get(path + "/replay?seat=1&after=" + first.Next).OK().Into(&rest)
	require.Len(t, first.Moments, 2)
	assert.Len(t, first.Moments[1].Moves, 3)
	assert.Len(t, rest.Moments, end.Step-2)
	assert.Equal(t, 1, rest.Moments[0].View.You.Seat)
	assert.Equal(t, end.Seats, rest.Moments[len(rest.Moments)-1].View.Seats)
	assert.Equal(t, protocol.Malformed, stranger.Get(path+"/replay?seat=3").Code())

	players[1].Do(http.MethodDelete, "/v1/me", nil).Expect(http.StatusNoContent)
	assert.NotContains(t, string(stranger.Get(path+"/replay").OK().Body), players[1].Name)
	server.Restart()
	assert.Equal(t, record.Body, stranger.Get(path+"/record").OK().Body)
	assert.Equal(t, end.Hash, stranger.View(game).Hash)
}
