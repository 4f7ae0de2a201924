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

func (s *service) playMoves(ctx context.Context, tables, moves int) (cost, error) {
	return s.waves(ctx, tables, func(sum cost) bool { return sum.moves >= moves })
}

// sampleYoung measures a new server, after a warm-up.
func (b *bench) sampleYoung(ctx context.Context, tables int) (cost, error) {
	s, err := b.serve(ctx, "interval")
	if err != nil {
		return cost{}, err
	}
	defer s.stop()
	if _, err := s.wave(ctx, baseTables); err != nil {
		return cost{}, err
	}
	return s.playMoves(ctx, tables, sampleMoves)
}

// tenTimes compares a young server with one that has ten times its tables, and one that has ten times its history.
func (b *bench) tenTimes(ctx context.Context) ([]row, error) {
	aged, err := b.serve(ctx, "interval")
	if err != nil {
		return nil, err
	}
	defer aged.stop()
	history, err := aged.playMoves(ctx, 10*baseTables, 10*youngHistory)
	if err != nil {
		return nil, err
	}
	sums, err := inTurns(ctx,
		func(ctx context.Context) (cost, error) { return b.sampleYoung(ctx, 10*baseTables) },
		func(ctx context.Context) (cost, error) { return b.sampleYoung(ctx, baseTables) },
		func(ctx context.Context) (cost, error) { return aged.playMoves(ctx, baseTables, sampleMoves) },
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
