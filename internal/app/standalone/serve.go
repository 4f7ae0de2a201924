// Package standalone is hellapagos serve: every role in one process, on a data folder.
package standalone

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/natefinch/atomic"

	"hellapagos/internal/app"
	"hellapagos/internal/events"
	"hellapagos/internal/people/token"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/embedded"
)

// TokenKeyFile is where a data folder holds the keys that serve uses when it is given none.
const TokenKeyFile = "token-key"

// Serve is the command that runs every role, on an embedded NATS server.
type Serve struct {
	Data       string `default:"data" placeholder:"DIR" help:"Keep everything in this folder (default ${default})."`
	Sync       string `default:"always" enum:"always,interval" help:"always: a move is on disk before it is shown. interval: faster, and a power cut may lose two minutes."`
	KeepFormat bool   `help:"Don't raise the stored format, so that the release that wrote the folder can still open it."`
	app.HTTPFlags
	app.OpsFlags
}

// Run serves until ctx ends.
func (c *Serve) Run(ctx context.Context) error { return app.Run(ctx, c) }

// Start implements app.Server. It returns once every partition is served.
func (c *Serve) Start(ctx context.Context, logs io.Writer) (*app.Process, error) {
	return app.Start(ctx, "hellapagos", c.OpsFlags, logs, func(p *app.Process) error {
		listener, err := p.Listen("--listen", c.Listen)
		if err != nil {
			return err
		}
		if err := Embed(p, c.Data, c.Sync == "always"); err != nil {
			return err
		}
		if err := p.UseStorage(ctx, 1); err != nil {
			return err
		}
		if !c.KeepFormat {
			if err := raiseFormat(ctx, p); err != nil {
				return err
			}
		}
		flags := c.HTTPFlags
		if len(flags.TokenKey) == 0 {
			if flags.TokenKey, err = storedKeys(filepath.Join(c.Data, TokenKeyFile)); err != nil {
				return err
			}
		}
		if err := serveAllPartitions(ctx, p); err != nil {
			return err
		}
		return p.ServePlayers(listener, flags)
	})
}

// Embed runs a NATS server on a data folder until the process stops, and connects the process to it.
func Embed(p *app.Process, data string, syncAlways bool) error {
	server, err := embedded.Start(data, syncAlways, p.Telemetry.Log)
	if err != nil {
		return err
	}
	p.FreeBytes = server.FreeBytes
	p.OnStop(server.Close)
	p.Telemetry.ReadyWhen(server.Ready)
	return p.UseBus(bus.Connect(bus.Options{InProcess: server, Name: "hellapagos", Log: p.Telemetry.Log}))
}

func raiseFormat(ctx context.Context, p *app.Process) error {
	if stored := p.Bus.Format(); stored < events.Format {
		p.Telemetry.Log.Info("raising the stored format; older releases will refuse this folder", "from", stored, "to", events.Format)
		return p.Bus.RaiseFormatAlone(ctx, events.Format)
	}
	return nil
}

func serveAllPartitions(ctx context.Context, p *app.Process) error {
	projecting, err := p.Project(time.Now)
	if err != nil {
		return err
	}
	coordinating, err := p.Coordinate()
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

// storedKeys reads the keys, which are split by commas or lines, and makes one at first start.
func storedKeys(path string) ([]string, error) {
	stored, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		stored = []byte(token.NewKey() + "\n")
		err = atomic.WriteFile(path, bytes.NewReader(stored))
	}
	keys := strings.Fields(strings.ReplaceAll(string(stored), ",", " "))
	if err == nil {
		_, err = token.NewRing(keys)
	}
	if err != nil {
		return nil, fmt.Errorf("the token key in %s: %w", path, err)
	}
	return keys, nil
}
