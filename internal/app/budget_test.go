package app_test

import (
	"crypto/rand"
	"io"
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/time/rate"

	"hellapagos/internal/app/operator"
	"hellapagos/internal/app/standalone"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/apptest"
)

func TestOneGuestsBotsWaitAndEveryoneElsePlays(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, limited, func(flags *standalone.Serve) { flags.MaxStorage = 8_000_000 })
	guest, neighbour := server.SignUp("Greedy"), server.SignUp("Calm")
	events := []apptest.Tournament{guest.Host(apptest.Swiss(20, 5)), guest.Host(apptest.Swiss(20, 5))}
	for _, event := range events {
		event.Send("add_bots", "count", 500).OK()
	}
	for _, event := range events {
		event.Send("start").OK()
	}
	finished := func() (count int) {
		for _, event := range events {
			for _, table := range event.Tables() {
				if table.Status != protocol.TableOpen {
					count++
				}
			}
		}
		return count
	}
	pace := rate.NewLimiter(10, 1)
	paced := func(holds func() bool) func() bool { return func() bool { return pace.Allow() && holds() } }
	apptest.Until(t, "the guest's tables wait", paced(func() bool {
		require.Equal(t, bus.Roomy, server.Bus.Usage().Pressure())
		var standing struct{ Over bool }
		guest.Get("/v1/me/budget").OK().Into(&standing)
		return standing.Over && finished() > 0
	}))
	var refusal protocol.Refusal
	apptest.Until(t, "so does a new table of theirs", paced(func() bool {
		guest.Post("/v1/games", object{"bots": slices.Repeat([]string{"easy"}, 9)}).Into(&refusal)
		return refusal.Reason == "over_budget"
	}))

	game := neighbour.Create(object{"bots": []string{"easy", "easy"}, "options": object{"max_rounds": 1}})
	neighbour.Send(game, object{"type": "start"}).OK()
	server.Finish(game, neighbour)
	require.Equal(t, bus.Roomy, server.Bus.Usage().Pressure())

	events[0].Send("cancel").OK()
	events = events[1:]
	const mostWithinBudget = 20
	require.Less(t, finished(), mostWithinBudget)
	raise := operator.Budget{Who: guest.ID, Size: 3_500_000, Installation: operator.Installation{Data: server.Flags.Data}}
	require.NoError(t, raise.Run(t.Context(), operator.Console{Stdout: io.Discard}))
	apptest.Until(t, "the raised budget lets it go on", paced(func() bool { return finished() >= mostWithinBudget }))
}

func TestAnOwnerCanCancelWhenStorageIsFull(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t, limited, func(flags *standalone.Serve) { flags.MaxStorage = 8_000_000 })
	owner, stranger := server.SignUp("Owner"), server.SignUp("Stranger")
	event := owner.Host(apptest.Swiss(1, 3))
	filler := make([]byte, 7_800_000)
	_, _ = rand.Read(filler)
	require.NoError(t, server.Bus.SaveSnapshot(t.Context(), "filler", filler))
	apptest.Until(t, "not even words fit", func() bool { return server.Bus.Usage().UsedBytes > int64(len(filler)) })

	event.Send("close_chat").Refused(http.StatusServiceUnavailable, protocol.Unavailable)
	event.As(stranger).Send("cancel").Refused(http.StatusForbidden, protocol.Forbidden)
	event.Send("cancel", "reason", "No room").OK()
	event.Await(func(seen protocol.Tournament) bool { return seen.Status == protocol.TournamentCancelled })
}
