package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"hellapagos/internal/bus"
)

// Installation is the flags by which an operator's command finds its installation.
type Installation struct {
	Data string `placeholder:"DIR" help:"The data folder of hellapagos serve, running or not. Without it, --nats is used."`
	NATSFlags
}

// Open connects with full access to the storage. Stop the process when done.
func (in Installation) Open(ctx context.Context) (*Process, error) { return in.open(ctx, false) }

// OpenAnswering is an Open after which queries are answered: for a data folder that no server
// holds, it runs the projector too. No game moves on, and no clock runs.
func (in Installation) OpenAnswering(ctx context.Context) (*Process, error) {
	return in.open(ctx, true)
}

func (in Installation) open(ctx context.Context, answering bool) (*Process, error) {
	return start(ctx, "operator", OpsFlags{LogLevel: slog.LevelWarn}, os.Stderr, func(p *Process) error {
		alone, err := in.reach(p)
		if err == nil {
			err = p.useStorage(ctx, in.Replicas)
		}
		if err == nil && alone && answering {
			_, err = p.project()
		}
		return err
	})
}

// reach says whether this process runs the NATS server itself.
func (in Installation) reach(p *Process) (alone bool, err error) {
	if in.Data == "" {
		return false, p.useBus(in.connect("operator", p.Telemetry.Log))
	}
	if _, err := os.Stat(filepath.Join(in.Data, "jetstream")); err != nil {
		return false, fmt.Errorf("%s is not the data folder of a server", in.Data)
	}
	inUse := p.embed(in.Data, true)
	if !errors.Is(inUse, bus.ErrDataInUse) {
		return true, inUse
	}
	if p.useBus(bus.Connect(bus.Options{InProcess: bus.DataFolder(in.Data), Name: "operator", Log: p.Telemetry.Log})) != nil {
		return false, fmt.Errorf("%w, which does not answer on its socket; stop it first", inUse)
	}
	return false, nil
}
