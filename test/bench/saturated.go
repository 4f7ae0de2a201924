//go:build linux

package main

import (
	"context"
	"fmt"
	"time"

	"hellapagos/internal/pipeline/bus"
)

const (
	// baseTables is how many tables Colyseus plays at once.
	baseTables = 60
	// wavePause lets the server put one wave away before the next, as the peers' harness does.
	wavePause = 200 * time.Millisecond
	// turns is how often the sides of a comparison alternate, as a machine's speed drifts from one minute to the next.
	turns = 4
)

// wave rushes whole games, and leaves their set-up out of the cost.
func (s *service) wave(ctx context.Context, tables int) (cost, error) {
	c, err := s.gather(ctx, tables)
	if err != nil {
		return cost{}, err
	}
	spent, _, err := c.measure(s, "rush", c.rush)
	c.leave()
	bus.Pause(ctx, wavePause)
	return spent, err
}

// waves plays until there is enough.
func (s *service) waves(ctx context.Context, tables int, enough func(cost) bool) (sum cost, _ error) {
	for !enough(sum) {
		spent, err := s.wave(ctx, tables)
		if err != nil {
			return sum, err
		}
		sum.add(spent)
	}
	return sum, nil
}

// saturate warms a service up, measures it until there is enough, and stops it.
func (s *service) saturate(ctx context.Context, tables int, enough func(cost) bool) (cost, error) {
	defer s.stop()
	if _, err := s.wave(ctx, baseTables); err != nil {
		return cost{}, err
	}
	return s.waves(ctx, tables, enough)
}

func (b *bench) longEnough(sum cost) bool { return sum.elapsed >= b.measure }

func (b *bench) saturateOne(ctx context.Context, sync string, tables int, enough func(cost) bool) (cost, error) {
	s, err := b.serve(ctx, sync)
	if err != nil {
		return cost{}, err
	}
	return s.saturate(ctx, tables, enough)
}

func (b *bench) cpuPerMove(ctx context.Context) (rows []row, _ error) {
	ours, err := b.saturateOne(ctx, "interval", baseTables, b.longEnough)
	if err != nil {
		return nil, err
	}
	for _, target := range []struct {
		peer  string
		times float64
	}{{colyseus, 3}, {bgioInMemory, 0.75}} {
		r, err := b.besidePeer(ctx, row{
			what: "CPU a move, `--sync interval`", ours: ours.String(), frames: ours.framesPerMove(), target: fmt.Sprintf("at most %g×", target.times),
		}, target.peer, func(peer peerFigures) (string, bool) {
			ratio := ours.microsPerMove() / peer.Saturation.ServerCPUUsPerMove
			return fmt.Sprintf("%.0f µs: %.2f×", peer.Saturation.ServerCPUUsPerMove, ratio), ratio <= target.times
		})
		rows = append(rows, r)
		if err != nil {
			return rows, err
		}
	}
	return rows, nil
}

func besideFloor(what string, ours, floor cost, times float64) row {
	ratio := ours.movesPerSecond() / floor.movesPerSecond()
	return row{
		what: what, ours: ours.String(), frames: ours.framesPerMove(), beside: fmt.Sprintf("the floor %s: %.2f×", floor, ratio),
		target: fmt.Sprintf("at least %g×", times), holds: verdict(ratio >= times),
	}
}

// inTurns measures each side in turn, several times over, and gives the sum of each.
func inTurns(ctx context.Context, sides ...func(context.Context) (cost, error)) ([]cost, error) {
	sums := make([]cost, len(sides))
	for range turns {
		for i, side := range sides {
			spent, err := side(ctx)
			if err != nil {
				return nil, err
			}
			sums[i].add(spent)
		}
	}
	return sums, nil
}

func (b *bench) durableRate(ctx context.Context) ([]row, error) {
	const what = "moves a second, `--sync always`"
	sums, err := inTurns(ctx, func(ctx context.Context) (cost, error) {
		return b.saturateOne(ctx, "always", floorGames, b.longEnough)
	}, b.embeddedFloor)
	if err != nil {
		return nil, err
	}
	ours, floor := sums[0], sums[1]
	r, err := b.besidePeer(ctx, row{what: what, ours: ours.String(), frames: ours.framesPerMove(), target: "at least 2×"},
		bgioOnDisk, func(peer peerFigures) (string, bool) {
			ratio := ours.movesPerSecond() / peer.Saturation.MovesPerSec
			return fmt.Sprintf("%.0f moves/s: %.1f×", peer.Saturation.MovesPerSec, ratio), ratio >= 2
		})
	return []row{r, besideFloor(what, ours, floor, 1)}, err
}

func (b *bench) saturateCluster(ctx context.Context) (cost, error) {
	cluster, urls, err := b.startCluster(ctx, 3)
	if err != nil {
		return cost{}, err
	}
	s, err := b.serveRoles(ctx, cluster, urls)
	if err != nil {
		return cost{}, err
	}
	return s.saturate(ctx, floorGames, b.longEnough)
}

func (b *bench) threeReplicas(ctx context.Context) ([]row, error) {
	sums, err := inTurns(ctx, b.saturateCluster, b.clusteredFloor)
	if err != nil {
		return nil, err
	}
	return []row{besideFloor("moves a second, three replicas, each synced", sums[0], sums[1], 0.5)}, nil
}
