//go:build linux

// Command bench measures the server beside a bare JetStream pipeline and, if it is given their
// folder, beside its peers. All load goes to servers that it starts itself, on loopback.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	scenarioTimeout = 30 * time.Minute
	maxMeasure      = time.Minute
	// One loopback address has about 28,000 ports.
	minConnections, maxConnections = 60, 25_000
)

// bench is one run: its settings, and the figures that its scenarios share.
type bench struct {
	bin      string
	baseline string
	peersDir string
	profiles string
	measure  time.Duration
	// connections is how many players or spectators the large scenarios connect.
	connections, viewers int
	peers                map[string]peerFigures
	// entrants are those of the large event, and rounds those of every event.
	entrants, rounds int
	cutAfter         time.Duration
	// scenario is the one that runs, and scratch holds its data.
	scenario, scratch string
}

type scenario struct {
	name string
	run  func(*bench, context.Context) ([]row, error)
}

var scenarios = []scenario{
	{"cpu", (*bench).cpuPerMove},
	{"durable", (*bench).durableRate},
	{"latency", (*bench).latency},
	{"paced", (*bench).pacedBesideBaseline},
	{"saturated", (*bench).saturatedBesideBaseline},
	{"idle", (*bench).emptyServer},
	{"event", (*bench).usualEvent},
	{"crowd", (*bench).largeEvent},
	{"overload", (*bench).overload},
	{"players", (*bench).manyPlayers},
	{"replicas", (*bench).threeReplicas},
	{"nodes", (*bench).sixNodes},
	{"scale", (*bench).tenTimes},
	{"log", (*bench).logSize},
	{"spectators", (*bench).manySpectators},
	{"cdn", (*bench).behindACache},
	{"deaf", (*bench).deafReaders},
	{"pushes", (*bench).pushes},
}

func main() {
	b := &bench{peers: map[string]peerFigures{}}
	flag.StringVar(&b.bin, "bin", "bin", "the folder of the built programs and nats-server")
	flag.StringVar(&b.baseline, "baseline", "", "the folder of the last release's programs, to compare with")
	flag.StringVar(&b.peersDir, "peers", "", "the folder of the peers' run.js, with its packages installed")
	flag.StringVar(&b.profiles, "profiles", "", "write the server's CPU and heap profiles to this folder")
	flag.DurationVar(&b.measure, "measure", 6*time.Second, "how long a saturated server is measured")
	flag.IntVar(&b.connections, "connections", 15_000, "how many players or spectators connect at once")
	flag.IntVar(&b.viewers, "viewers", 50_000, "how many watch a channel through a cache")
	flag.IntVar(&b.entrants, "entrants", 16_000, "how many enter the large event")
	flag.IntVar(&b.rounds, "rounds", 2, "how many Swiss rounds of whole games an event has")
	flag.DurationVar(&b.cutAfter, "cut-after", 0, "stop an event after so long, for a quick profile")
	flag.Parse()
	// The generator shares the processors with the server, so it spends memory to spare them.
	debug.SetGCPercent(400)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := b.run(ctx, flag.Args())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(ctx context.Context, names []string) error {
	if b.measure < time.Second || b.measure > maxMeasure {
		return fmt.Errorf("-measure is from 1s to %s, not %s", maxMeasure, b.measure)
	}
	if min(b.connections, b.entrants) < minConnections || max(b.connections, b.entrants) > maxConnections {
		return fmt.Errorf("-connections and -entrants are from %d to %d", minConnections, maxConnections)
	}
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	var rows []row
	for _, s := range chosen {
		began, before := time.Now(), readTicks()
		measured, failure := b.runOne(ctx, s)
		fmt.Fprintf(os.Stderr, "%s took %.0f s, and the host stole %.1f%% of the processors' time\n",
			s.name, time.Since(began).Seconds(), readTicks().percentStolenSince(before))
		rows = append(rows, measured...)
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", s.name, failure))
		}
		if ctx.Err() != nil {
			break
		}
	}
	printTable(os.Stdout, rows)
	return err
}

func (b *bench) runOne(ctx context.Context, s scenario) (_ []row, err error) {
	b.scenario = s.name
	if b.scratch, err = os.MkdirTemp("", "bench"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(b.scratch)
	ctx, cancel := context.WithTimeout(ctx, scenarioTimeout)
	defer cancel()
	return s.run(b, ctx)
}

func choose(names []string) ([]scenario, error) {
	if len(names) == 0 {
		return scenarios, nil
	}
	var known []string
	for _, s := range scenarios {
		known = append(known, s.name)
	}
	var chosen []scenario
	for _, name := range names {
		i := slices.Index(known, name)
		if i < 0 {
			return nil, fmt.Errorf("there is no scenario %q; choose from %s", name, strings.Join(known, ", "))
		}
		chosen = append(chosen, scenarios[i])
	}
	return chosen, nil
}
