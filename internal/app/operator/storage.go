package operator

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"hellapagos/internal/app"
	"hellapagos/internal/app/standalone"
	"hellapagos/internal/events"
	"hellapagos/internal/ops/storage"
)

// Console is where a command prints.
type Console struct {
	Stdout, Stderr io.Writer
}

func (c Console) say(format string, args ...any)  { _, _ = fmt.Fprintf(c.Stdout, format+"\n", args...) }
func (c Console) note(format string, args ...any) { _, _ = fmt.Fprintf(c.Stderr, format+"\n", args...) }

func using(ctx context.Context, open func(context.Context) (*app.Process, error), work func(*app.Process) error) error {
	p, err := open(ctx)
	if err != nil {
		return err
	}
	return errors.Join(work(p), p.Stop())
}

// Rebuild is the command that folds every read model again.
type Rebuild struct {
	Installation
}

// Run carries the command out.
func (c *Rebuild) Run(ctx context.Context, console Console) error {
	return using(ctx, c.OpenAnswering, func(p *app.Process) error {
		rebuilt, err := storage.Rebuild(ctx, p.Bus)
		if err == nil {
			console.say("Folded %d records: %d live, %d parked.", rebuilt.Records, rebuilt.Live, rebuilt.Parked)
		}
		return err
	})
}

// Log is the command that prints one log.
type Log struct {
	Game    string `arg:"" help:"The ID of a game or a tournament."`
	Secrets bool   `help:"Print the events of one that is not over, with its seed and secret moves."`
	Installation
}

// Run carries the command out.
func (c *Log) Run(ctx context.Context, console Console) error {
	return using(ctx, c.Open, func(p *app.Process) error {
		notes, err := storage.PrintLog(ctx, p.Bus, app.Kinds(), c.Game, c.Secrets, console.Stdout)
		if notes.Fault != nil {
			console.note("Parked: %v", notes.Fault)
		}
		if notes.Outlined {
			console.note("It is not over, so only the types of its events are shown. --secrets shows all.")
		}
		return err
	})
}

// Prune is the command that frees the disk of old games.
type Prune struct {
	Before string `required:"" placeholder:"DATE" help:"Remove the games that ended before this: 2026-01-31 (at 00:00 UTC) or 2026-01-31T12:00:00Z."`
	DryRun bool   `help:"Only count them."`
	Installation
}

// Run carries the command out.
func (c *Prune) Run(ctx context.Context, console Console) error {
	before, err := time.Parse(time.RFC3339, c.Before)
	if err != nil {
		if before, err = time.Parse(time.DateOnly, c.Before); err != nil {
			return fmt.Errorf("--before: %q is not a date such as 2026-01-31 or 2026-01-31T12:00:00Z", c.Before)
		}
	}
	return using(ctx, c.Open, func(p *app.Process) error {
		count, err := storage.Prune(ctx, p.Bus, before, c.DryRun)
		if c.DryRun {
			console.say("Games to prune: %d.", count)
		} else {
			console.say("Games pruned: %d.", count)
		}
		return err
	})
}

// Backup is the command that copies an installation to a file.
type Backup struct {
	File string `arg:"" help:"The file to create. It holds every secret and name."`
	Installation
}

// Run carries the command out.
func (c *Backup) Run(ctx context.Context, console Console) error {
	return using(ctx, c.Open, func(p *app.Process) (err error) {
		var keys string
		if c.Data != "" {
			if keys, err = standalone.KeysForBackup(ctx, c.Data); err != nil {
				return err
			}
		}
		files, err := c.openArchive(p)
		if err != nil {
			return err
		}
		if err = storage.Backup(ctx, p.Bus, files, keys, c.File); err == nil {
			console.say("Wrote %s.", c.File)
		}
		return err
	})
}

// Format is the command that shows the stored format.
type Format struct {
	Installation
}

// Run carries the command out.
func (c *Format) Run(ctx context.Context, console Console) error {
	return using(ctx, c.Open, func(p *app.Process) error {
		console.say("The data is in format %d. This release reads up to format %d.", p.Bus.Installation().Format, events.Format)
		readers, err := p.Bus.Census(ctx)
		for _, reader := range readers {
			console.say("A running %s reads up to format %d.", reader.Name, reader.Reads)
		}
		return err
	})
}
