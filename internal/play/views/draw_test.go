package views_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/pipeline/telemetry"
	"hellapagos/internal/play/frames"
	"hellapagos/internal/play/views"
	"hellapagos/internal/protocol"
	"hellapagos/internal/testkit/bustest"
	"hellapagos/internal/testkit/gametest"
)

// slowNames has no name at hand for a player called "slow", and reads it only once it is released.
type slowNames struct{ asked, released chan struct{} }

func (slowNames) CachedName(player string) (string, bool) { return player, player != "slow" }

func (n slowNames) Names(context.Context, []string) (map[string]string, error) {
	n.asked <- struct{}{}
	<-n.released
	return map[string]string{"slow": "At last"}, nil
}

func TestASlowNameHoldsUpOnlyItsOwnTable(t *testing.T) {
	conn := bustest.New(t)
	tel, err := telemetry.New(t.Context(), "test", io.Discard, slog.LevelError)
	require.NoError(t, err)
	number, neighbour := conn.PartitionOf(gametest.ID), "n"
	for conn.PartitionOf(neighbour) != number {
		neighbour += "n"
	}
	for game, host := range map[string]string{gametest.ID: "slow", neighbour: "quick"} {
		for _, stored := range gametest.New(t, 1).Create(host, protocol.NewTable{}).Log() {
			data := strings.ReplaceAll(string(stored.Data), gametest.ID, game)
			_, err := conn.Partition(number).Events.Append(t.Context(), fmt.Sprintf("evt.%d.game.%s", number, game), []byte(data))
			require.NoError(t, err)
		}
	}
	names := slowNames{make(chan struct{}, 16), make(chan struct{})}
	role := &projector.Projector{Bus: conn, Telemetry: tel, Kinds: decider.Kinds{decider.Game: domain.Kind}}
	role.Subscribers = append(role.Subscribers, func(p *projector.Partition) projector.Subscriber {
		return views.NewModel(p, names, noTournaments{}, nil)
	})
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() { assert.NoError(t, role.Run(t.Context())) })
	require.Eventually(t, func() bool { return role.Serving() == conn.Partitions() }, time.Minute, time.Millisecond)

	slowView := make(chan protocol.View, 1)
	go func() {
		view, err := frames.View(t.Context(), conn, gametest.ID)
		assert.NoError(t, err)
		slowView <- view
	}()
	<-names.asked
	view, err := frames.View(t.Context(), conn, neighbour)
	close(names.released)
	require.NoError(t, err)
	assert.Equal(t, "quick", view.Seats[0].Name)
	assert.Equal(t, "At last", (<-slowView).Seats[0].Name)
}

// noTournaments is a views.Entrants for tables that have no labels.
type noTournaments struct{}

func (noTournaments) CachedLabels(*protocol.Origin) (protocol.SeatLabels, bool) { return nil, true }

func (noTournaments) Labels(context.Context, *protocol.Origin) (protocol.SeatLabels, error) {
	return nil, nil
}
