package projector_test

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"hellapagos/internal/domain"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/pipeline/telemetry"
	"hellapagos/internal/testkit/bustest"
	"hellapagos/internal/testkit/gametest"
)

func TestAReadThatOutlivesAHandOverIsAnswered(t *testing.T) {
	t.Parallel()
	conn := bustest.New(t)
	tel, err := telemetry.New(t.Context(), "test", io.Discard, slog.LevelError)
	require.NoError(t, err)
	number, owned := conn.PartitionOf(gametest.ID), make(chan *projector.Partition, 1)
	role := &projector.Projector{Bus: conn, Telemetry: tel, Kinds: decider.Kinds{decider.Game: domain.Kind}}
	role.Workers = append(role.Workers, func(_ context.Context, p *projector.Partition) error {
		if p.Number == number {
			owned <- p
		}
		return nil
	})
	running, stop := context.WithCancel(t.Context())
	stopped := make(chan error)
	go func() { stopped <- role.Run(running) }()
	partition := <-owned
	stop()
	require.NoError(t, <-stopped)

	log := gametest.Random(t, 1, nil).Log()
	for _, stored := range log {
		_, err := conn.Partition(number).Events.Append(t.Context(), fmt.Sprintf("evt.%d.game.%s", number, gametest.ID), stored.Data)
		require.NoError(t, err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	require.NoError(t, partition.Read(ctx, log[0].Key, func(fold *decider.Fold) error {
		assert.Equal(t, len(log), fold.Records)
		return nil
	}))
}
