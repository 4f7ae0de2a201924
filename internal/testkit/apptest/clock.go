package apptest

import (
	"context"
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"hellapagos/internal/app"
	"hellapagos/internal/app/coordinatorrole"
	"hellapagos/internal/app/gatewayrole"
	"hellapagos/internal/app/projectorrole"
	"hellapagos/internal/ops/backups"
	"hellapagos/internal/people/token"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/testkit/bustest"
)

// StartWithClock runs the three roles on one bus, and hands the projector a clock of the test's. Its
// channels then show a caster's delay pass without anyone waiting for it.
func StartWithClock(t testing.TB, now func() time.Time) *Server {
	t.Helper()
	nats, s := bustest.Server(t), newServer(t)
	s.Flags.TokenKey = []string{token.NewKey()}
	s.start = func(ctx context.Context, logs io.Writer) (*app.Process, error) {
		return app.Start(ctx, "hellapagos", s.Flags.OpsFlags, logs, func(p *app.Process) error {
			require.NoError(t, p.UseBus(bus.Connect(bus.Options{InProcess: nats, Log: p.Telemetry.Log})))
			require.NoError(t, p.UseStorage(ctx, 1))
			projecting, err := projectorrole.Add(p, now, &backups.Keeper{}, nil)
			require.NoError(t, err)
			coordinating, err := coordinatorrole.Add(p)
			require.NoError(t, err)
			Until(t, "every partition is served", func() bool { return min(projecting.Serving(), coordinating.Serving()) == p.Bus.Partitions() })
			listener, err := p.Listen("--listen", s.Flags.Listen)
			require.NoError(t, err)
			return gatewayrole.Add(p, listener, s.Flags.HTTPFlags)
		})
	}
	s.Restart()
	return s
}
