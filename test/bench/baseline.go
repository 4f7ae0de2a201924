//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"hellapagos/internal/pipeline/bus"
)

// released is the bench with the baseline's programs.
func (b *bench) released() *bench {
	other := *b
	other.bin, other.profiles = b.baseline, ""
	return &other
}

// pacedBesideBaseline alternates light loads, as a machine's speed drifts.
func (b *bench) pacedBesideBaseline(ctx context.Context) ([]row, error) {
	sides := []*bench{b}
	if b.baseline != "" {
		sides = append(sides, b.released())
	}
	var sums [2]cost
	for range 2 {
		for i, side := range sides {
			spent, _, err := side.lightLoad(ctx, "always")
			if err != nil {
				return nil, err
			}
			sums[i].add(spent)
		}
	}
	r := row{what: "CPU a move at 200 moves a second, `--sync always`", ours: sums[0].String(), target: "no more than the baseline's", holds: unjudged}
	if b.baseline != "" {
		r.beside, r.holds = "the baseline: "+sums[1].String(), verdict(sums[0].microsPerMove() <= sums[1].microsPerMove())
	}
	if b.peersDir == "" {
		return []row{r}, nil
	}
	for _, name := range []string{colyseus, bgioInMemory, bgioOnDisk} {
		peer, err := b.peer(ctx, name)
		if err != nil {
			return []row{r}, err
		}
		r.beside += fmt.Sprintf("; `%s` %.0f µs", name, peer.Light.ServerCPUUsPerMove)
	}
	return []row{r}, nil
}

func (b *bench) saturatedBesideBaseline(ctx context.Context) ([]row, error) {
	if b.baseline == "" {
		return []row{{what: "CPU a move when saturated, beside the baseline", holds: unjudged}}, nil
	}
	saturate := func(side *bench) func(context.Context) (cost, error) {
		return func(ctx context.Context) (cost, error) {
			return side.saturateOne(ctx, "always", floorGames, side.longEnough)
		}
	}
	sums, err := inTurns(ctx, saturate(b), saturate(b.released()))
	if err != nil {
		return nil, err
	}
	return []row{{
		what: "CPU a move when saturated, `--sync always`", ours: sums[0].String(), frames: sums[0].framesPerMove(),
		beside: "the baseline: " + sums[1].String(), target: "no worse", holds: verdict(sums[0].microsPerMove() <= sums[1].microsPerMove()),
	}}, nil
}

// idleCPU is the milliseconds that an empty server spends each second, once its start is over.
func (b *bench) idleCPU(ctx context.Context) (float64, error) {
	const settling, measured = 5 * time.Second, 20 * time.Second
	s, err := b.serve(ctx, "always", "--rate-limit=true")
	if err != nil {
		return 0, err
	}
	defer s.stop()
	bus.Pause(ctx, settling)
	defer s.profile(ctx, "idle")()
	before := s.cpu()
	bus.Pause(ctx, measured)
	return 1000 * (s.cpu() - before).Seconds() / measured.Seconds(), ctx.Err()
}

func (b *bench) emptyServer(ctx context.Context) ([]row, error) {
	ours, err := b.idleCPU(ctx)
	r := row{what: "an empty server", ours: fmt.Sprintf("%.1f ms of CPU a second", ours), target: "under 5 ms", holds: verdict(ours < 5)}
	if b.baseline != "" {
		theirs, failure := b.released().idleCPU(ctx)
		r.beside, err = fmt.Sprintf("the baseline: %.1f ms", theirs), errors.Join(err, failure)
	}
	return []row{r}, err
}
