//go:build linux

package main

import (
	"fmt"
	"io"
	"slices"
	"time"
)

// row is one target, and how this run fared.
type row struct {
	what, ours string
	// frames is how many WebSocket frames the server sent a move, or 0 where that means nothing.
	frames float64
	beside string
	target string
	holds  string
}

const unjudged = "not run"

func verdict(holds bool) string {
	if holds {
		return "yes"
	}
	return "**no**"
}

// printTable writes Markdown.
func printTable(w io.Writer, rows []row) {
	fmt.Fprintln(w, "| what | ours | frames a move | in the same run | target | holds |")
	fmt.Fprintln(w, "|---|---|---|---|---|---|")
	for _, r := range rows {
		frames := ""
		if r.frames > 0 {
			frames = fmt.Sprintf("%.1f", r.frames)
		}
		fmt.Fprintf(w, "| %s | %s | %s | %s | %s | %s |\n", r.what, r.ours, frames, r.beside, r.target, r.holds)
	}
}

// latencies is never empty when it is asked for a quantile: a measurement without samples fails.
type latencies []time.Duration

// quantileMs picks its sample as the peers do.
func (l latencies) quantileMs(q float64) float64 {
	slices.Sort(l)
	return l[int(float64(len(l))*q)].Seconds() * 1000
}

func (l latencies) String() string {
	return fmt.Sprintf("p50 %.1f ms, p99 %.1f ms", l.quantileMs(0.5), l.quantileMs(0.99))
}

// cost is what some moves took.
type cost struct {
	moves, frames int
	elapsed, cpu  time.Duration
}

func (c *cost) add(more cost) {
	*c = cost{c.moves + more.moves, c.frames + more.frames, c.elapsed + more.elapsed, c.cpu + more.cpu}
}

func (c cost) microsPerMove() float64  { return float64(c.cpu.Microseconds()) / float64(c.moves) }
func (c cost) movesPerSecond() float64 { return float64(c.moves) / c.elapsed.Seconds() }
func (c cost) framesPerMove() float64  { return float64(c.frames) / float64(c.moves) }

func (c cost) String() string {
	return fmt.Sprintf("%.0f moves/s, %.0f µs a move", c.movesPerSecond(), c.microsPerMove())
}
