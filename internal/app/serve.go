package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"hellapagos/internal/people/token"
	"hellapagos/internal/pipeline/bus"
)

// TokenKeyFile is where a data folder holds the keys that serve uses when it is given none.
const TokenKeyFile = "token-key"

// Serve is the command that runs every role, on an embedded NATS server.
type Serve struct {
	Data string `default:"data" placeholder:"DIR" help:"Keep everything in this folder (default ${default})."`
	Sync string `default:"always" enum:"always,interval" help:"always: a move is on disk before it is shown. interval: faster, and a power cut may lose two minutes."`
	HTTPFlags
	OpsFlags
	// FeedClock is for tests, which can't wait out a caster's delay. No flag sets it.
	FeedClock func() time.Time `kong:"-"`
}

// Run serves until ctx ends.
func (c *Serve) Run(ctx context.Context) error { return run(ctx, c) }

// Start implements Server. It returns once every partition is served.
func (c *Serve) Start(ctx context.Context, logs io.Writer) (*Process, error) {
	return start(ctx, "hellapagos", c.OpsFlags, logs, func(p *Process) error {
		p.feedClock = c.FeedClock
		listener, err := p.listen("--listen", c.Listen)
		if err != nil {
			return err
		}
		if err := p.embed(c.Data, c.Sync == "always"); err != nil {
			return err
		}
		if err := p.useStorage(ctx, 1); err != nil {
			return err
		}
		flags := c.HTTPFlags
		if len(flags.TokenKey) == 0 {
			if flags.TokenKey, err = storedKeys(filepath.Join(c.Data, TokenKeyFile)); err != nil {
				return err
			}
		}
		if err := p.serveAllPartitions(ctx); err != nil {
			return err
		}
		return p.serveHTTP(listener, flags)
	})
}

func (p *Process) embed(data string, syncAlways bool) error {
	server, err := bus.StartEmbedded(data, syncAlways, p.Telemetry.Log)
	if err != nil {
		return err
	}
	p.embedded = server
	p.onStop(server.Close)
	p.Telemetry.ReadyWhen(server.Ready)
	return p.useBus(bus.Connect(bus.Options{InProcess: server, Name: "hellapagos", Log: p.Telemetry.Log}))
}

func (p *Process) serveAllPartitions(ctx context.Context) error {
	projecting, err := p.project()
	if err != nil {
		return err
	}
	coordinating, err := p.coordinate()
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
		err = writeWhole(path, stored)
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

// writeWhole leaves either no file or all of it, whenever the power goes.
func writeWhole(path string, data []byte) error {
	file, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return err
	}
	// Not every system can sync a folder.
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
	return nil
}
