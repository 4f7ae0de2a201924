// Package operator holds the commands that an operator runs against an installation.
package operator

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"hellapagos/internal/app"
	"hellapagos/internal/app/projectorrole"
	"hellapagos/internal/app/standalone"
	"hellapagos/internal/events"
	"hellapagos/internal/ops/storage"
	"hellapagos/internal/pipeline/archive"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/coordinator"
	"hellapagos/internal/pipeline/embedded"
)

// Installation is the flags by which an operator's command finds its installation.
type Installation struct {
	Data string `placeholder:"DIR" help:"The data folder of hellapagos serve, running or not. For a cluster, give --nats instead."`
	app.NATSFlags
	app.ArchiveFlag
}

// Open connects with full access to the storage. Stop the process when done.
func (in Installation) Open(ctx context.Context) (*app.Process, error) { return in.open(ctx, false) }

// OpenAnswering is an Open after which queries are answered: for a data folder that no server
// holds, it runs a projector and a coordinator too. Bots and tournaments stand still.
func (in Installation) OpenAnswering(ctx context.Context) (*app.Process, error) {
	return in.open(ctx, true)
}

func (in Installation) open(ctx context.Context, answering bool) (*app.Process, error) {
	return in.start(ctx, func(p *app.Process) error {
		alone, err := in.reach(ctx, p)
		if err == nil {
			err = p.UseStorage(ctx, in.ReplicasOn(p.Bus))
		}
		if err == nil {
			_, err = in.openArchive(p)
		}
		switch {
		case err != nil || !answering:
			return err
		case !alone && p.Bus.Installation().Format < events.Format:
			return errors.New("an earlier release still serves this data: use its program, or upgrade first")
		case !alone:
			return nil
		}
		if err := p.Migrate(ctx); err != nil {
			return err
		}
		p.Go((&coordinator.Coordinator{Bus: p.Bus, Telemetry: p.Telemetry, Kinds: app.Kinds()}).Run)
		_, err = projectorrole.Add(p, time.Now, projectorrole.LeaveToServer{}, nil)
		return err
	})
}

func (in Installation) openArchive(p *app.Process) (*archive.Archive, error) {
	return archive.Open(p.Bus, in.Archive, in.Data)
}

// start refuses to guess between two installations: either may come from a forgotten variable.
func (in Installation) start(ctx context.Context, assemble func(*app.Process) error) (*app.Process, error) {
	switch {
	case in.Data != "" && in.NATS != "":
		return nil, errors.New("--data (HELLAPAGOS_DATA) and --nats (HELLAPAGOS_NATS) are both set: give only one")
	case in.Data != "" && in.Replicas > 1:
		return nil, errors.New("--replicas is for a cluster: a data folder keeps one copy")
	}
	return app.Start(ctx, "operator", app.OpsFlags{LogLevel: slog.LevelWarn}, os.Stderr, assemble)
}

// reach says whether this process runs the NATS server itself.
func (in Installation) reach(ctx context.Context, p *app.Process) (alone bool, err error) {
	if in.Data == "" {
		if err := in.reachNATS(p); err != nil {
			return false, err
		}
		return false, storage.CheckInstalled(ctx, p.Bus)
	}
	if _, err := os.Stat(filepath.Join(in.Data, "jetstream")); err != nil {
		return false, fmt.Errorf("%s is not the data folder of a server", in.Data)
	}
	_, inUse := standalone.Embed(p, in.Data, embedded.Options{SyncAlways: true})
	if !errors.Is(inUse, embedded.ErrDataInUse) {
		return true, inUse
	}
	if p.UseBus(bus.Connect(bus.Options{InProcess: embedded.DataFolder(in.Data), Name: "operator", Log: p.Telemetry.Log})) != nil {
		return false, fmt.Errorf("%w, which does not answer on its socket; stop it first", inUse)
	}
	return false, nil
}

func (in Installation) reachNATS(p *app.Process) error {
	if err := p.UseBus(in.Connect("operator", p.Telemetry.Log)); err != nil {
		return fmt.Errorf("%w (for hellapagos serve, give its folder with --data)", err)
	}
	return nil
}
