package page

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// histogram holds the count of each bucket. The last bound is infinite.
type histogram struct {
	bounds, counts []float64
	sum            float64
}

// sample is the process's histograms at one time, by their labels' values joined with spaces.
type sample struct {
	at         time.Time
	histograms map[string]histogram
}

func takeSample(from prometheus.Gatherer, at time.Time) sample {
	s := sample{at, map[string]histogram{}}
	families, _ := from.Gather()
	for _, family := range families {
		for _, metric := range family.GetMetric() {
			var values []string
			for _, label := range metric.GetLabel() {
				values = append(values, label.GetValue())
			}
			h, below := histogram{sum: metric.GetHistogram().GetSampleSum()}, uint64(0)
			for _, bucket := range metric.GetHistogram().GetBucket() {
				if !math.IsInf(bucket.GetUpperBound(), 1) {
					h.bounds, h.counts = append(h.bounds, bucket.GetUpperBound()), append(h.counts, float64(bucket.GetCumulativeCount()-below))
					below = bucket.GetCumulativeCount()
				}
			}
			h.bounds, h.counts = append(h.bounds, math.Inf(1)), append(h.counts, float64(metric.GetHistogram().GetSampleCount()-below))
			s.histograms[strings.Join(values, " ")] = h
		}
	}
	return s
}

// since is what one histogram gained after an earlier sample.
func (s sample) since(earlier sample, key string) histogram {
	h, before := s.histograms[key], earlier.histograms[key]
	h.counts, h.sum = slices.Clone(h.counts), h.sum-before.sum
	for i, count := range before.counts {
		h.counts[i] -= count
	}
	return h
}

func (h histogram) count() (total float64) {
	for _, count := range h.counts {
		total += count
	}
	return total
}

// quantile estimates as Prometheus does: evenly within a bucket, and no higher than the last finite bound.
func (h histogram) quantile(q float64) float64 {
	rank, lower := q*h.count(), 0.0
	for i, count := range h.counts {
		if math.IsInf(h.bounds[i], 1) {
			break
		}
		if count > 0 && rank <= count {
			return lower + (h.bounds[i]-lower)*rank/count
		}
		rank, lower = rank-count, h.bounds[i]
	}
	return lower
}
