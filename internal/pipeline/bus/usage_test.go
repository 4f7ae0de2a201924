package bus

import (
	"context"
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyAMeasureSaysThatThereIsRoomAgain(t *testing.T) {
	t.Parallel()
	full, unknown, roomy := Usage{UsedBytes: 95, LimitBytes: 100}, Usage{}, Usage{UsedBytes: 5, LimitBytes: 100}
	logOf := func(measures ...Usage) string {
		var log strings.Builder
		conn := &Conn{log: slog.New(slog.NewTextHandler(&log, nil))}
		for _, usage := range measures {
			conn.measureUsage(func(context.Context) (Usage, error) { return usage, nil })
		}
		return log.String()
	}
	assert.Contains(t, logOf(full, roomy), "room again")
	assert.NotContains(t, logOf(full, unknown), "room again")
}
