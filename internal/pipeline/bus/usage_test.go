package bus

import (
	"context"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func fullStore(context.Context) (Usage, error)  { return Usage{UsedBytes: 95, LimitBytes: 100}, nil }
func roomyStore(context.Context) (Usage, error) { return Usage{UsedBytes: 5, LimitBytes: 100}, nil }

func TestAFullStoreHoldsPlayUntilRoomIsMeasured(t *testing.T) {
	t.Parallel()
	var log strings.Builder
	conn := &Conn{log: slog.New(slog.NewTextHandler(&log, nil))}
	conn.measureUsage(fullStore)

	// As a gateway that asks a role which has just started.
	conn.measureUsage(func(context.Context) (Usage, error) { return new(Conn).latestUsage() })
	assert.ErrorIs(t, conn.admitCommand(Command{}), errFull)
	assert.NoError(t, conn.admitCommand(Command{Essential: true}))
	assert.NotContains(t, log.String(), "room again")

	conn.measureUsage(roomyStore)
	assert.NoError(t, conn.admitCommand(Command{}))
	assert.Contains(t, log.String(), "room again")
}

func TestAnOldMeasureDoesNotHoldPlayForGood(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		conn := &Conn{log: slog.New(slog.DiscardHandler)}
		conn.measureUsage(fullStore)
		measured := time.Now()

		for range 100 {
			conn.measureUsage(func(ctx context.Context) (Usage, error) {
				<-ctx.Done()
				return Usage{}, ctx.Err()
			})
			assert.Equal(t, time.Since(measured) <= time.Minute, conn.admitCommand(Command{}) != nil, "held after %s", time.Since(measured))
		}
	})
}
