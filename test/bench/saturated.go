//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"hellapagos/internal/bus"
)

const (
	// baseTables is how many tables Colyseus plays at once.
	baseTables = 60
	// wavePause lets the server put one wave away before the next, as the peers' harness does.
	wavePause = 200 * time.Millisecond
	// turns is how often the server and the floor alternate, as a disk's speed drifts from one minute to the next.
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

// saturate warms a service up, measures it, and stops it.
func (b *bench) saturate(ctx context.Context, s *service, tables int) (cost, error) {
	defer s.stop()
	if _, err := s.wave(ctx, baseTables); err != nil {
		return cost{}, err
	}
	return s.waves(ctx, tables, func(sum cost) bool { return sum.elapsed >= b.measure })
}

func (b *bench) saturateOne(ctx context.Context, sync string, tables int) (cost, error) {
	s, err := b.serve(ctx, sync)
	if err != nil {
		return cost{}, err
	}
	return b.saturate(ctx, s, tables)
}

func (b *bench) cpuPerMove(ctx context.Context) (rows []row, _ error) {
	ours, err := b.saturateOne(ctx, "interval", baseTables)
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
		if rows = append(rows, r); err != nil {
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

func (b *bench) durableRate(ctx context.Context) ([]row, error) {
	const what = "moves a second, `--sync always`"
	var ours, floor cost
	for range turns {
		oursNow, err := b.saturateOne(ctx, "always", floorGames)
		if err != nil {
			return nil, err
		}
		floorNow, err := b.embeddedFloor(ctx)
		if err != nil {
			return nil, err
		}
		ours.add(oursNow)
		floor.add(floorNow)
	}
	r, err := b.besidePeer(ctx, row{what: what, ours: ours.String(), frames: ours.framesPerMove(), target: "at least 2×"},
		bgioOnDisk, func(peer peerFigures) (string, bool) {
			ratio := ours.movesPerSecond() / peer.Saturation.MovesPerSec
			return fmt.Sprintf("%.0f moves/s: %.1f×", peer.Saturation.MovesPerSec, ratio), ratio >= 2
		})
	return []row{r, besideFloor(what, ours, floor, 1)}, err
}

func (b *bench) threeReplicas(ctx context.Context) ([]row, error) {
	cluster, urls, err := b.startCluster(ctx)
	if err != nil {
		return nil, err
	}
	s, err := b.serveRoles(ctx, cluster, urls)
	if err != nil {
		return nil, err
	}
	ours, err := b.saturate(ctx, s, floorGames)
	if err != nil {
		return nil, err
	}
	floor, err := b.clusteredFloor(ctx)
	if err != nil {
		return nil, err
	}
	return []row{besideFloor("moves a second, three replicas, each synced", ours, floor, 0.5)}, nil
}

// tenTimes measures one server when it is young, with ten times the tables, and when it has ten
// times the history that it had after the first measurement.
func (b *bench) tenTimes(ctx context.Context) ([]row, error) {
	const sampleMoves = 25_000
	s, err := b.serve(ctx, "interval")
	if err != nil {
		return nil, err
	}
	defer s.stop()
	history := 0
	play := func(tables, moves int) cost {
		sum, failure := s.waves(ctx, tables, func(sum cost) bool { return err != nil || sum.moves >= moves })
		history, err = history+sum.moves, errors.Join(err, failure)
		return sum
	}
	play(baseTables, 1)
	young := play(baseTables, sampleMoves)
	youngHistory := history
	crowded := play(10*baseTables, 10*youngHistory-history)
	oldHistory := history
	old := play(baseTables, sampleMoves)
	if err != nil {
		return nil, err
	}
	compare := func(what string, ours cost, base string) row {
		change := 100 * (ours.microsPerMove()/young.microsPerMove() - 1)
		return row{
			what: what, ours: fmt.Sprintf("%.0f µs a move", ours.microsPerMove()), frames: ours.framesPerMove(),
			beside: fmt.Sprintf("%.0f µs %s: %+.0f%%", young.microsPerMove(), base, change), target: "at most +20%", holds: verdict(change <= 20),
		}
	}
	return []row{
		compare(fmt.Sprintf("ten times the tables (%d)", 10*baseTables), crowded, fmt.Sprintf("with %d", baseTables)),
		compare(fmt.Sprintf("ten times the history (%d moves)", oldHistory), old, fmt.Sprintf("up to %d", youngHistory)),
	}, nil
}
