package page

import (
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/stretchr/testify/assert"
)

func TestQuantilesAreOfTheTimeBetweenTwoSamples(t *testing.T) {
	registry := prometheus.NewRegistry()
	durations := prometheus.NewHistogram(prometheus.HistogramOpts{Name: "seconds", Buckets: []float64{1, 2, 4}})
	registry.MustRegister(durations)
	durations.Observe(0.5)
	before := takeSample(registry, time.Time{})
	for _, seconds := range []float64{1.5, 3, 3} {
		durations.Observe(seconds)
	}
	// An exemplar makes the infinite bucket explicit.
	durations.(prometheus.ExemplarObserver).ObserveWithExemplar(100, prometheus.Labels{"trace_id": "1"})

	gained := takeSample(registry, time.Time{}).since(before, "")
	assert.Equal(t, []float64{0, 1, 2, 1}, gained.counts)
	assert.Equal(t, 107.5, gained.sum)
	assert.Equal(t, 3.0, gained.quantile(.5))
	assert.Equal(t, 4.0, gained.quantile(.99))
}

func TestReadable(t *testing.T) {
	for seconds, want := range map[float64]string{0: "0", 1e-5: "10 µs", 0.012345: "12.3 ms", 45.678: "45.7 s", 3725: "1h2m5s"} {
		assert.Equal(t, want, readable(seconds))
	}
}
