//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"time"

	"hellapagos/internal/pipeline/bus"
)

const (
	// The peers' light load.
	lightTables, lightRate, lightSeconds = 40, 200, 10

	// humanSeconds takes in a ping and a token check of every connection.
	humanSeconds = 20
)

// humanPaces are how often each player moves: with a third of the default clock to spare, and with no talk.
var humanPaces = []time.Duration{30 * time.Second, 10 * time.Second}

func (b *bench) lightLoad(ctx context.Context, sync string) (cost, timings, error) {
	s, err := b.serve(ctx, sync)
	if err != nil {
		return cost{}, timings{}, err
	}
	defer s.stop()
	// The peers, too, are warm from their saturated run.
	if _, err = s.wave(ctx, baseTables); err != nil {
		return cost{}, timings{}, err
	}
	c, err := s.gather(ctx, lightTables)
	if err != nil {
		return cost{}, timings{}, err
	}
	defer c.leave()
	return c.measure(s, "paced", func() error { return c.pace(lightRate*lightSeconds, lightRate) })
}

func pacedRow(what string, spent cost, timed timings, target string) row {
	return row{what: what, ours: fmt.Sprintf("%s, %.0f µs a move", timed.toAll, spent.microsPerMove()), frames: spent.framesPerMove(), target: target}
}

func (b *bench) latency(ctx context.Context) ([]row, error) {
	spent, timed, err := b.lightLoad(ctx, "interval")
	if err != nil {
		return nil, err
	}
	interval, err := b.besidePeer(ctx, pacedRow("200 moves a second, `--sync interval`", spent, timed, "p99 no worse"),
		bgioInMemory, func(peer peerFigures) (string, bool) {
			beside := fmt.Sprintf("p50 %.1f ms, p99 %.1f ms; ours timed its way: %s", peer.Light.P50ms, peer.Light.P99ms, timed.toMover)
			return beside, timed.toAll.quantileMs(0.99) <= peer.Light.P99ms
		})
	if err == nil {
		spent, timed, err = b.lightLoad(ctx, "always")
	}
	if err != nil {
		return []row{interval}, err
	}
	always := pacedRow("200 moves a second, `--sync always`", spent, timed, "p99 under 15 ms")
	always.holds = verdict(timed.toAll.quantileMs(0.99) < 15)
	return []row{interval, always}, nil
}

func (b *bench) manyPlayers(ctx context.Context) (rows []row, _ error) {
	s, err := b.serve(ctx, "always")
	if err != nil {
		return nil, err
	}
	defer s.stop()
	emptyKB := s.residentKB()
	c, err := s.gather(ctx, b.connections/seatsPerTable)
	if err != nil {
		return nil, err
	}
	defer c.leave()
	for _, pace := range humanPaces {
		rate := float64(b.connections) / pace.Seconds()
		spent, timed, err := c.measure(s, "paced-"+pace.String(), func() error { return c.pace(int(rate)*humanSeconds, rate) })
		if err != nil {
			return rows, err
		}
		what := fmt.Sprintf("%d players who each move every %.0f s, `--sync always`", b.connections, pace.Seconds())
		speed := pacedRow(what, spent, timed, "p99 under 50 ms")
		speed.holds = verdict(timed.toAll.quantileMs(0.99) < 50)
		rows = append(rows, speed)
	}
	return append(rows, memoryRow("a player", emptyKB, s.residentKB(), b.connections, 40)), nil
}

func memoryRow(whose string, emptyKB, fullKB float64, connections int, limitKB float64) row {
	each := (fullKB - emptyKB) / float64(connections)
	return row{
		what: "memory " + whose, ours: fmt.Sprintf("%.1f KB", each),
		beside: fmt.Sprintf("%.0f MB resident, %.0f MB before", fullKB/1024, emptyKB/1024),
		target: fmt.Sprintf("at most %g KB", limitKB), holds: verdict(each <= limitKB),
	}
}

// logSize plays whole games so slowly that hardly any moves share a record, and weighs the
// files of the event streams, with the lobbies and JetStream's own overhead.
func (b *bench) logSize(ctx context.Context) ([]row, error) {
	const tables, rate = 20, 500
	s, err := b.serve(ctx, "always")
	if err != nil {
		return nil, err
	}
	defer s.stop()
	c, err := s.gather(ctx, tables)
	if err != nil {
		return nil, err
	}
	defer c.leave()
	spent, _, err := c.measure(s, "paced", func() error { return c.pace(math.MaxInt, rate) })
	if !errors.Is(err, errGamesOver) {
		return nil, err
	}
	bus.Pause(ctx, wavePause)
	blocks, _ := filepath.Glob(filepath.Join(s.data, "jetstream", "*", "streams", "EVT_*", "msgs", "*.blk"))
	size := 0
	for _, block := range blocks {
		if info, err := os.Stat(block); err == nil {
			size += int(info.Size())
		}
	}
	if size == 0 {
		return nil, fmt.Errorf("found no event streams in %s", s.data)
	}
	return []row{{
		what: "the event log on disk", ours: fmt.Sprintf("%d bytes a move", size/spent.moves), frames: spent.framesPerMove(),
		beside: fmt.Sprintf("%d moves a game", spent.moves/tables), target: "under 500 bytes", holds: verdict(size < 500*spent.moves),
	}}, nil
}
