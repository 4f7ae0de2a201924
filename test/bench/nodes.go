//go:build linux

package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/events"
	"hellapagos/internal/people/token"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/placement"
)

const (
	// All of a process's messages pass through the node that it is connected to. A cluster that needs six nodes
	// has many processes, so each size gets six of each role, connected to the nodes in turn.
	processesPerRole = 6
	// There are enough tables that the partitions get about equal shares of the moves.
	tablesPerGateway = 60
	nodesRate        = 480
	nodesTurns       = 2
)

// spreadService is a cluster whose streams are spread evenly, with a crowd at each gateway.
type spreadService struct {
	nodes, roles processes
	crowds       []*crowd
	// moves have cost each node so much CPU, and so many bytes read and written on its sockets and files.
	moves int
	cpu   []time.Duration
	bytes []int64
}

// sixNodes compares what a move costs the busiest NATS node of six, and of three.
func (b *bench) sixNodes(ctx context.Context) ([]row, error) {
	three, six := &spreadService{}, &spreadService{}
	defer three.stop()
	defer six.stop()
	var starting errgroup.Group
	starting.Go(func() error { return three.start(ctx, b, 3) })
	starting.Go(func() error { return six.start(ctx, b, 6) })
	if err := starting.Wait(); err != nil {
		return nil, err
	}
	for _, s := range slices.Repeat([]*spreadService{three, six}, nodesTurns) {
		if err := s.play(b.measure); err != nil {
			return nil, err
		}
	}
	compare := func(what, format string, perMove func(*spreadService) []float64) row {
		ofSix, ofThree := perMove(six), perMove(three)
		ratio := slices.Max(ofSix) / slices.Max(ofThree)
		describe := func(nodes []float64) string { return fmt.Sprintf(format, slices.Max(nodes), slices.Min(nodes)) }
		return row{
			what: fmt.Sprintf("the busiest of six NATS nodes' %s, at %d moves a second", what, nodesRate), ours: describe(ofSix),
			beside: fmt.Sprintf("of three %s: %.2f×", describe(ofThree), ratio), target: "at most 0.6×", holds: verdict(ratio <= 0.6),
		}
	}
	return []row{
		compare("CPU", "%.0f µs a move (the idlest %.0f)", func(s *spreadService) []float64 { return divided(s.cpu, 1000*s.moves) }),
		compare("bytes", "%.0f bytes a move (the idlest %.0f)", func(s *spreadService) []float64 { return divided(s.bytes, s.moves) }),
	}, nil
}

func divided[T ~int64](amounts []T, by int) (shares []float64) {
	for _, amount := range amounts {
		shares = append(shares, float64(amount)/float64(by))
	}
	return shares
}

func (s *spreadService) start(ctx context.Context, b *bench, count int) error {
	nodes, urls, err := b.startCluster(ctx, count)
	if err != nil {
		return err
	}
	s.nodes, s.cpu, s.bytes = nodes, make([]time.Duration, count), make([]int64, count)
	if err := installEvenly(ctx, urls, count); err != nil {
		return err
	}
	var sites []*site
	for _, role := range [][]string{{"coordinator"}, {"projector"}, append([]string{"gateway", "--token-key", token.NewKey()}, gatewayFlags...)} {
		for i := range processesPerRole {
			node := strings.Split(urls, ",")[i%count]
			up, err := s.roles.start(b.command(ctx, role[0], slices.Concat(role[1:], []string{"--nats", node})...))
			if err != nil {
				return err
			}
			if up.URL != "" {
				sites = append(sites, newSite(up.URL))
			}
		}
	}
	// The last projector takes its share a moment after its start.
	for ready := false; !ready; ready = sites[0].call(ctx, http.MethodGet, "/v1/games", "", nil, nil) == nil {
		if !bus.Pause(ctx, 2*time.Second) {
			return ctx.Err()
		}
	}
	for _, site := range sites {
		c, err := site.gather(ctx, tablesPerGateway)
		if err != nil {
			return err
		}
		s.crowds = append(s.crowds, c)
	}
	return nil
}

// installEvenly makes the moves that a coordinator would, which is quicker before there are readers. It spreads
// the leaders of three nodes too, which a coordinator leaves as they fall, so that no bad luck there flatters six.
func installEvenly(ctx context.Context, urls string, count int) error {
	conn, err := bus.Connect(bus.Options{URLs: urls})
	if err != nil {
		return err
	}
	defer conn.Close()
	err = conn.Install(ctx, 3, events.Format)
	var servers []bus.Server
	for err == nil && len(servers) < count {
		servers, err = conn.Servers(ctx)
	}
	for err == nil && bus.Pause(ctx, 10*time.Millisecond) {
		layout, unanswered := conn.Layout(ctx)
		if unanswered != nil || placement.Obstacle(servers, layout) != nil {
			continue
		}
		move := placement.Next(servers, layout)
		if move == nil {
			return nil
		}
		err = move.Make(ctx, conn, servers)
	}
	return cmp.Or(err, ctx.Err())
}

// play has the crowds move for a while, and adds up what that cost.
func (s *spreadService) play(duration time.Duration) error {
	const rate = nodesRate / processesPerRole
	moves := int(rate * duration.Seconds())
	for i, node := range s.nodes {
		s.cpu[i] -= cpuOf(node.Process.Pid)
		s.bytes[i] -= bytesOf(node.Process.Pid)
	}
	var playing errgroup.Group
	for _, c := range s.crowds {
		playing.Go(func() error { return c.pace(moves, rate) })
		s.moves += moves
		time.Sleep(time.Second / nodesRate)
	}
	err := playing.Wait()
	for i, node := range s.nodes {
		s.cpu[i] += cpuOf(node.Process.Pid)
		s.bytes[i] += bytesOf(node.Process.Pid)
	}
	return err
}

func bytesOf(pid int) int64 {
	var read, written int64
	counters, _ := os.ReadFile(fmt.Sprintf("/proc/%d/io", pid))
	_, _ = fmt.Sscanf(string(counters), "rchar: %d\nwchar: %d", &read, &written)
	return read + written
}

func (s *spreadService) stop() {
	for _, c := range s.crowds {
		c.leave()
	}
	s.roles.stop()
	s.nodes.stop()
}
