// Package standalone is hellapagos serve: every role in one process, on a data folder.
package standalone

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/alecthomas/kong"
	"github.com/prometheus/client_golang/prometheus"

	"hellapagos/internal/app"
	"hellapagos/internal/app/coordinatorrole"
	"hellapagos/internal/app/gatewayrole"
	"hellapagos/internal/app/https"
	"hellapagos/internal/app/projectorrole"
	"hellapagos/internal/pipeline/archiver"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/embedded"
)

// Serve is the command that runs every role, on an embedded NATS server.
type Serve struct {
	Data       string `default:"data" placeholder:"DIR" help:"Keep everything in this folder (default ${default})."`
	Sync       string `default:"always" enum:"always,interval" help:"always: a move is on disk before it is shown. interval: faster, and a power cut may lose two minutes."`
	MaxStorage Size   `placeholder:"SIZE" help:"The most that the data folder may hold, such as 20GB. Without it, the disk is the limit."`
	AcceptLoss bool   `help:"Start although stored records are damaged or missing. The damaged files are kept."`
	projectorrole.ArchiveFlags
	projectorrole.BackupFlags
	projectorrole.OutboundFlags
	gatewayrole.HTTPFlags
	TLS https.Flags `embed:""`
	app.OpsFlags
}

// AfterApply is called by kong. A site with a name of its own belongs on the web's ports, unless --listen says otherwise.
func (c *Serve) AfterApply(command *kong.Context) error {
	listenGiven := os.Getenv("HELLAPAGOS_LISTEN") != "" ||
		slices.ContainsFunc(command.Path, func(step *kong.Path) bool { return step.Flag != nil && step.Flag.Name == "listen" })
	if len(c.TLS.Domains) > 0 && !listenGiven {
		c.Listen, c.TLS.RedirectListen = ":443", cmp.Or(c.TLS.RedirectListen, ":80")
	}
	return nil
}

// Run serves until ctx ends.
func (c *Serve) Run(ctx context.Context) error { return app.Run(ctx, c) }

// Start implements app.Server. It returns once every partition is served.
func (c *Serve) Start(ctx context.Context, logs io.Writer) (*app.Process, error) {
	return app.Start(ctx, "hellapagos", c.OpsFlags, logs, func(p *app.Process) error {
		if err := c.TLS.Check(); err != nil {
			return err
		}
		if err := c.UseOutbound(p); err != nil {
			return err
		}
		listener, err := p.Listen("--listen", c.Listen)
		if err != nil {
			return err
		}
		server, err := Embed(p, c.Data, embedded.Options{SyncAlways: c.Sync == "always", AcceptLoss: c.AcceptLoss, MaxBytes: int64(c.MaxStorage)})
		if err != nil {
			return err
		}
		// The keys come before the streams, whose creation syncs the folder.
		flags := c.HTTPFlags
		if len(flags.TokenKey) == 0 {
			if flags.TokenKey, err = storedKeys(c.Data, c.AcceptLoss); err != nil {
				return err
			}
		}
		if err := p.UseStorage(ctx, 1); err != nil {
			return err
		}
		if err := p.Migrate(ctx); err != nil {
			return err
		}
		p.Bus.WatchUsage(server.Usage)
		p.Telemetry.Registry.MustRegister(prometheus.NewGaugeFunc(
			prometheus.GaugeOpts{Name: "hellapagos_damaged_streams", Help: "Streams in which the daily check of the data folder found damage."},
			func() float64 { return float64(server.DamagedStreams()) }))
		files, mover, err := c.OpenArchive(p, c.Data)
		if err != nil {
			return err
		}
		keeper, err := c.Keeper(p, files)
		if err != nil {
			return err
		}
		keeper.TokenKeys = func(ctx context.Context) (string, error) { return KeysForBackup(ctx, c.Data) }
		if err := serveAllPartitions(ctx, p, keeper, mover); err != nil {
			return err
		}
		if c.TLS.On() {
			flags.HTTPS, flags.PublicURL = true, cmp.Or(flags.PublicURL, c.TLS.PublicURL(listener))
			listener, err = c.TLS.Secure(p, listener, c.Data, flags.PublicURL)
			if err != nil {
				return err
			}
		}
		return gatewayrole.Add(p, listener, flags)
	})
}

// Embed runs a NATS server on a data folder until the process stops, and connects the process to it.
func Embed(p *app.Process, data string, options embedded.Options) (*embedded.Server, error) {
	server, err := embedded.Start(data, options, p.Telemetry.Log)
	if err != nil {
		return nil, err
	}
	p.OnStop(server.Close)
	p.CacheDir = filepath.Join(data, "cache")
	p.Telemetry.ReadyWhen(server.Ready)
	return server, p.UseBus(bus.Connect(bus.Options{InProcess: server, OnStored: server.Stored, Name: "hellapagos", Log: p.Telemetry.Log}))
}

func serveAllPartitions(ctx context.Context, p *app.Process, backups projectorrole.Backups, mover *archiver.Archiver) error {
	projecting, err := projectorrole.Add(p, time.Now, backups, mover)
	if err != nil {
		return err
	}
	coordinating, err := coordinatorrole.Add(p)
	if err != nil {
		return err
	}
	for min(projecting.Serving(), coordinating.Serving()) < p.Bus.Partitions() {
		if !bus.Pause(ctx, 5*time.Millisecond) {
			return ctx.Err()
		}
	}
	return nil
}
