package page

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"hellapagos/internal/events"
	"hellapagos/internal/ops/timeline"
	"hellapagos/internal/pipeline/telemetry"
)

// phaseChart is a histogram of one phase's durations, stacked by what closed it.
type phaseChart struct {
	Name    string
	Count   float64
	Mean    float64
	Closers []closerCount
	Columns []column
}

type closerCount struct {
	By    events.Closer
	Count float64
	// Percent is of the tallest column.
	Percent float64
}

type column struct {
	Label string
	Parts []closerCount
}

func phaseCharts(first, last sample) (charts []phaseChart) {
	for _, phase := range timeline.Timed {
		chart, tallest := phaseChart{Name: string(phase)}, 1.0
		heights := map[int]float64{}
		for _, closer := range timeline.Closers {
			h := last.since(first, string(closer)+" "+string(phase))
			chart.Count, chart.Mean = chart.Count+h.count(), chart.Mean+h.sum
			chart.Closers = append(chart.Closers, closerCount{By: closer, Count: h.count()})
			for i, count := range h.counts {
				if i == len(chart.Columns) {
					chart.Columns = append(chart.Columns, column{Label: boundLabel(h.bounds[i])})
				}
				chart.Columns[i].Parts = append(chart.Columns[i].Parts, closerCount{By: closer, Count: count})
				heights[i] += count
				tallest = max(tallest, heights[i])
			}
		}
		for _, column := range chart.Columns {
			for i := range column.Parts {
				column.Parts[i].Percent = 100 * column.Parts[i].Count / tallest
			}
		}
		chart.Mean /= max(chart.Count, 1)
		charts = append(charts, chart)
	}
	return charts
}

func boundLabel(seconds float64) string {
	switch {
	case math.IsInf(seconds, 1):
		return "∞"
	case seconds >= 3600:
		return fmt.Sprint(seconds/3600, "h")
	case seconds >= 120:
		return fmt.Sprint(seconds/60, "m")
	default:
		return fmt.Sprint(seconds)
	}
}

// The latency chart's scale is logarithmic, from 10 µs to 10 s.
const (
	lowestExponent = -5
	decades        = 6
)

type point struct{ X, Y float64 }

// stageLine is one stage's 99th percentile over time, in percent of the chart. A quiet spell breaks the line.
type stageLine struct {
	Name               telemetry.Stage
	Count, Median, P99 float64
	Dots               []point
	Segments           [][2]point
}

func stageLines(samples []sample) (lines []stageLine) {
	first, last := samples[0], samples[len(samples)-1]
	for _, stage := range telemetry.Stages {
		whole := last.since(first, string(stage))
		line, joined := stageLine{Name: stage, Count: whole.count(), Median: whole.quantile(.5), P99: whole.quantile(.99)}, false
		for i, s := range samples[1:] {
			part := s.since(samples[i], string(stage))
			if part.count() == 0 {
				joined = false
				continue
			}
			dot := point{percentOf(s.at.Sub(first.at), last.at.Sub(first.at)), heightOf(part.quantile(.99))}
			if joined {
				line.Segments = append(line.Segments, [2]point{line.Dots[len(line.Dots)-1], dot})
			}
			line.Dots, joined = append(line.Dots, dot), true
		}
		lines = append(lines, line)
	}
	return lines
}

func heightOf(seconds float64) float64 {
	return math.Round(1000-1000*min(max((math.Log10(seconds)-lowestExponent)/decades, 0), 1)) / 10
}

func percentOf(part, whole time.Duration) float64 {
	return math.Round(1000*float64(part)/float64(max(whole, 1))) / 10
}

func gridLines() (seconds []float64) {
	for exponent := range decades + 1 {
		seconds = append(seconds, math.Pow10(lowestExponent+exponent))
	}
	return seconds
}

// readable gives seconds to three digits, in a unit that suits them.
func readable(seconds float64) string {
	digits := func(value float64) string {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 3, 64), 64)
		return strconv.FormatFloat(rounded, 'f', -1, 64)
	}
	switch {
	case seconds <= 0:
		return "0"
	case seconds < 1e-3:
		return digits(seconds*1e6) + " µs"
	case seconds < 1:
		return digits(seconds*1e3) + " ms"
	case seconds < 120:
		return digits(seconds) + " s"
	default:
		return (time.Duration(seconds) * time.Second).String()
	}
}
