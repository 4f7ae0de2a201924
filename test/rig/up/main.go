//go:build unix

// Command up runs a local cluster until it is interrupted. It is make cluster.
package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hellapagos/internal/app"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/test/rig"
)

// restartAfter is long enough that a killed process's partitions are seen to move.
const restartAfter = 20 * time.Second

type up struct {
	Dir   string `default:"data-cluster" env:"-" help:"Keep the data, configuration and logs in this folder."`
	Port  int    `default:"8080" env:"-" help:"The first gateway's port. The second has the next."`
	Nodes int    `default:"3" env:"-" help:"How many NATS nodes, from 3 to 16. A folder's count may grow from one start to the next."`
}

func main() { app.Main("cluster", "Runs NATS nodes and two of each role.", &up{}) }

// Run serves until ctx ends.
func (u *up) Run(ctx context.Context) error {
	if _, err := os.Stat(filepath.Join(u.Dir, fmt.Sprint("nats-", u.Nodes+1))); err == nil {
		return fmt.Errorf("%s has the data of more than %d NATS nodes; give their count with --nodes", u.Dir, u.Nodes)
	}
	if err := rig.Build(ctx, "bin"); err != nil {
		return err
	}
	cluster, err := rig.Start(ctx, rig.Options{
		Dir: u.Dir, Bin: "bin", Nodes: u.Nodes, TLS: true, GatewayPort: u.Port, RateLimit: true,
		ProjectorEnv: []string{"HELLAPAGOS_ARCHIVE=" + filepath.Join(u.Dir, "archive")},
	})
	if err != nil {
		return err
	}
	defer cluster.Close()
	if err := describe(cluster); err != nil {
		return err
	}
	err = supervise(ctx, cluster)
	for _, p := range slices.Backward(cluster.Processes) {
		p.Terminate()
	}
	return err
}

func describe(cluster *rig.Cluster) error {
	for _, p := range cluster.Processes {
		fmt.Printf("%-14s pid %-8d http://%s\n", p.Name, p.PID(), p.Ops)
	}
	var exports string
	for _, variable := range rig.Environment(cluster.BusOptions()) {
		exports += "export '" + strings.ReplaceAll(variable, "'", `'\''`) + "'\n"
	}
	file := filepath.Join(cluster.Dir, "operator.env")
	fmt.Printf("\nPlay at %s. Ctrl-C stops it.\nThe logs are in %s. For the operator's commands: . %s\n",
		strings.Join(cluster.URLs(), " or "), cluster.Dir, file)
	return os.WriteFile(file, []byte(exports), 0o600)
}

func supervise(ctx context.Context, cluster *rig.Cluster) error {
	endedAt := map[*rig.Process]time.Time{}
	for bus.Pause(ctx, 250*time.Millisecond) {
		for _, p := range cluster.Processes {
			switch at, known := endedAt[p]; {
			case p.Running():
			case !known:
				endedAt[p] = time.Now()
				fmt.Printf("%s has ended, and starts again in %s\n", p.Name, restartAfter)
			case time.Since(at) > restartAfter:
				if err := p.Start(); err != nil {
					return err
				}
				delete(endedAt, p)
				fmt.Printf("%-14s pid %d\n", p.Name, p.PID())
			}
		}
	}
	return nil
}
