package api_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func TestARetryIsNotJudgedAgainstTheClock(t *testing.T) {
	t.Parallel()
	owner := apptest.Start(t).SignUp("Organiser")
	event := owner.Host(object{})
	// A start may lie up to ten minutes in the past.
	lastMoment := time.Now().Add(2 * time.Second)
	start := lastMoment.Add(-10 * time.Minute)
	schedule := func(id string) apptest.Response { return event.Send("schedule", "id", id, "starts_at", start) }
	create := func() apptest.Response {
		return owner.Do(http.MethodPost, "/v1/tournaments", object{"name": "Cup", "starts_at": start}, "Idempotency-Key", "k")
	}
	version, created := schedule("first").Version(), create().Expect(http.StatusCreated).Body
	apptest.Until(t, "the start is too long ago", func() bool { return time.Now().After(lastMoment) })
	schedule("second").Refused(http.StatusUnprocessableEntity, protocol.BadOption)
	assert.Equal(t, version, schedule("first").Version())
	assert.Equal(t, created, create().Expect(http.StatusCreated).Body)
}

func TestARetryDoesNotBringErasedWordsBack(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	owner := server.SignUp("Organiser")
	create := func() apptest.Response {
		return owner.Do(http.MethodPost, "/v1/tournaments", object{"name": "Rude at birth"}, "Idempotency-Key", "k")
	}
	var event apptest.Tournament
	create().Expect(http.StatusCreated).Into(&event.TournamentCreated)
	event = event.As(owner)
	version := event.Send("rename", "id", "first", "text", "Rude again").Version()
	event.Send("rename", "text", "Polite").OK()
	event.Send("redact", "number", 1).OK()
	event.Send("redact", "number", 2).OK()

	create().Expect(http.StatusCreated)
	assert.Equal(t, version, event.Send("rename", "id", "first", "text", "Rude again").Version())
	var stored []string
	require.NoError(t, vault.NewBucket(server.Bus, "tournament-words").Each(t.Context(), ">", 0, func(_ string, text []byte, _ uint64) error {
		stored = append(stored, string(text))
		return nil
	}))
	assert.Equal(t, []string{"Polite"}, stored)
}

func TestAFinishedTournamentRefusesWithoutReadingItsLogAgain(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	event, stranger := server.SignUp("Organiser").Host(object{}), server.SignUp("Stranger")
	event.Send("add_bots", "count", 3).OK()
	version := event.Send("cancel", "id", "once").Version()
	commandsSent := func() (count int) {
		stream := server.Bus.Partition(server.Bus.PartitionOf(event.ID)).Commands
		extent, err := stream.Extent(t.Context())
		require.NoError(t, err)
		return int(extent.LastSeq)
	}
	const rounds = 20
	before := commandsSent()
	for range rounds {
		event.As(stranger).Send("join").Refused(http.StatusConflict, protocol.AlreadyStarted)
		event.As(stranger).Send("pause").Refused(http.StatusForbidden, protocol.NotHost)
		event.Send("void", "round", 1, "table", 1, "reason", "Why").Refused(http.StatusNotFound, protocol.NotFound)
		assert.Equal(t, version, event.Send("cancel", "id", "once").Version())
	}
	assert.Less(t, commandsSent()-before, rounds, "only the coordinator's own ticks reach it")
	event.Send("announce", "text", "Sorry").OK()
}

func BenchmarkRefusalByACancelledTournament(b *testing.B) {
	event := apptest.Start(b).SignUp("Organiser").Host(object{})
	event.Send("add_bots", "count", 100_000).OK()
	event.Send("cancel").OK()
	event.Send("pause").Refused(http.StatusConflict, protocol.Conflict)
	for b.Loop() {
		event.Send("pause").Refused(http.StatusConflict, protocol.Conflict)
	}
}
