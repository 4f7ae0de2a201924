//go:build linux

package main

import (
	"context"
	"fmt"
)

const (
	sampleMoves = 25_000
	// youngHistory is about what a new server has stored after its warm-up and one sample.
	youngHistory = 36_000
)

func movesReach(moves int) func(cost) bool {
	return func(sum cost) bool { return sum.moves >= moves }
}

// tenTimes compares a young server with one that has ten times its tables, and one that has ten times its history.
func (b *bench) tenTimes(ctx context.Context) ([]row, error) {
	aged, err := b.serve(ctx, "interval")
	if err != nil {
		return nil, err
	}
	defer aged.stop()
	history, err := aged.waves(ctx, 10*baseTables, movesReach(10*youngHistory))
	if err != nil {
		return nil, err
	}
	sampled := movesReach(sampleMoves)
	sums, err := inTurns(ctx,
		func(ctx context.Context) (cost, error) { return b.saturateOne(ctx, "interval", 10*baseTables, sampled) },
		func(ctx context.Context) (cost, error) { return b.saturateOne(ctx, "interval", baseTables, sampled) },
		func(ctx context.Context) (cost, error) { return aged.waves(ctx, baseTables, sampled) },
	)
	if err != nil {
		return nil, err
	}
	crowded, young, old := sums[0], sums[1], sums[2]
	compare := func(what string, ours cost, base string) row {
		change := 100 * (ours.microsPerMove()/young.microsPerMove() - 1)
		return row{
			what: what, ours: fmt.Sprintf("%.0f µs a move", ours.microsPerMove()), frames: ours.framesPerMove(),
			beside: fmt.Sprintf("%.0f µs %s: %+.0f%%", young.microsPerMove(), base, change), target: "at most +20%", holds: verdict(change <= 20),
		}
	}
	return []row{
		compare(fmt.Sprintf("ten times the tables (%d)", 10*baseTables), crowded, fmt.Sprintf("with %d", baseTables)),
		compare(fmt.Sprintf("ten times the history (from %d moves)", history.moves), old, fmt.Sprintf("up to about %d", youngHistory)),
	}, nil
}
