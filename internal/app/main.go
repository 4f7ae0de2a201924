// Package app is what every process shares: its flags, its start and its stop. Each role is wired in a package
// of its own below, so that its program links only what it runs.
package app

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"hellapagos/internal/pipeline/telemetry"
)

// Main parses the command line and the environment into cli, and calls the chosen command's Run,
// which may take a context.Context that ends on SIGINT or SIGTERM. An error is one line, and exit 1.
func Main(name, description string, cli any) {
	var version struct {
		Version kong.VersionFlag `env:"-" help:"Print the version."`
	}
	command := kong.Parse(cli, kong.Name(name), kong.Description(description), kong.Embed(&version),
		kong.DefaultEnvars("HELLAPAGOS"), kong.Vars{"version": telemetry.Version})
	if _, serves := cmp.Or(command.Selected(), command.Model.Node).Target.Addr().Interface().(Server); serves {
		relaxTimers()
	}
	runtime.UnlockOSThread()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	command.BindTo(ctx, (*context.Context)(nil))
	if err := command.Run(); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %s\n", name, strings.ReplaceAll(err.Error(), "\n", "; "))
		os.Exit(1)
	}
}

// Server is a command that runs until it is stopped.
type Server interface {
	// Start logs to logs. ctx bounds only the start.
	Start(ctx context.Context, logs io.Writer) (*Process, error)
}

// Run starts a server, and stops it when ctx ends or one of its parts fails.
func Run(ctx context.Context, server Server) error {
	process, err := startCompactly(func() (*Process, error) { return server.Start(ctx, os.Stderr) })
	if err != nil {
		if ctx.Err() != nil {
			return nil
		}
		return err
	}
	go paceCollector(ctx, calmCycle)
	select {
	case <-ctx.Done():
	case <-process.failed:
	}
	return process.Stop()
}
