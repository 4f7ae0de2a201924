package operator

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"hellapagos/internal/app"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/filestore"
)

// secondLookAfter lets NATS finish writing or removing a file.
const secondLookAfter = 2 * time.Second

// WatchNode is the command that runs beside a NATS node. It finds damage while a backup still holds what was lost.
type WatchNode struct {
	Store      string        `arg:"" help:"The store_dir of a running NATS node. It is only read."`
	CheckEvery time.Duration `default:"24h" help:"The time between two checks."`
	app.OpsFlags
}

// Run checks until ctx ends.
func (c *WatchNode) Run(ctx context.Context) error { return app.Run(ctx, c) }

// Start implements app.Server.
func (c *WatchNode) Start(ctx context.Context, logs io.Writer) (*app.Process, error) {
	if c.CheckEvery < time.Second {
		return nil, errors.New("--check-every takes a second or more, such as 24h")
	}
	if _, err := os.ReadDir(c.Store); err != nil {
		return nil, fmt.Errorf("check the node's store: %w", err)
	}
	return app.Start(ctx, "watch-node", c.OpsFlags, logs, func(p *app.Process) error {
		damaged := prometheus.NewGauge(prometheus.GaugeOpts{Name: "hellapagos_damaged_streams", Help: "Streams in which the last check of the node's files found damage."})
		p.Go(func(ctx context.Context) error {
			for going := true; going; going = bus.Pause(ctx, c.CheckEvery) {
				c.check(ctx, damaged, p.Telemetry.Log)
			}
			return nil
		})
		return p.Telemetry.Registry.Register(damaged)
	})
}

func (c *WatchNode) check(ctx context.Context, damaged prometheus.Gauge, log *slog.Logger) {
	found, err := c.inspect()
	if len(found) > 0 || err != nil {
		if !bus.Pause(ctx, secondLookAfter) {
			return
		}
		first := found
		found, err = c.inspect()
		found = slices.DeleteFunc(found, func(now filestore.Damage) bool {
			return !slices.ContainsFunc(first, func(before filestore.Damage) bool { return before.Stream == now.Stream })
		})
	}
	if err != nil {
		log.Error("the node's files could not be checked", "error", err)
		return
	}
	damaged.Set(float64(len(found)))
	for _, damage := range found {
		log.Error("stored records are damaged", "stream", damage.Stream, "damage", strings.Join(damage.Causes, "; "))
	}
	log.Info("checked the node's files", "damaged_streams", len(found))
}

// inspect leaves out the streams that hold nothing that lasts, whose files come and go all the time.
func (c *WatchNode) inspect() ([]filestore.Damage, error) {
	report, err := filestore.InspectNode(c.Store, true)
	return slices.DeleteFunc(slices.Concat(report.Replicated, report.Irreplaceable), filestore.Damage.Disposable), err
}
