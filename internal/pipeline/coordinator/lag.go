package coordinator

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"hellapagos/internal/pipeline/bus"
)

const lagTimeout = 2 * time.Second

var (
	lagSeconds = prometheus.NewDesc("hellapagos_lag_seconds",
		"How long the oldest message has waited for the role, in this coordinator's partitions.", []string{"role"}, nil)
	lagMessages = prometheus.NewDesc("hellapagos_lag_messages",
		"How many messages wait for the role, in this coordinator's partitions.", []string{"role"}, nil)
)

// lagMeter asks the streams at each scrape how far their readers are behind. A projector's lag is
// measured here too, so that it shows when the projector is gone.
type lagMeter struct {
	partitions sync.Map
}

func (m *lagMeter) Describe(descriptions chan<- *prometheus.Desc) {
	descriptions <- lagSeconds
	descriptions <- lagMessages
}

func (m *lagMeter) Collect(metrics chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), lagTimeout)
	defer cancel()
	var commands, records lag
	var asking sync.WaitGroup
	for _, value := range m.partitions.Range {
		p, _ := value.(*Partition)
		asking.Go(func() { commands.add(ctx, p.streams.Commands, p.checkpoint.Load()) })
		asking.Go(func() { records.add(ctx, p.streams.Events, p.projectedSeq.Load()) })
	}
	asking.Wait()
	commands.report(metrics, role)
	records.report(metrics, "projector")
}

type lag struct {
	mu       sync.Mutex
	age      time.Duration
	messages uint64
	unknown  bool
}

func (l *lag) add(ctx context.Context, stream bus.Stream, readSeq uint64) {
	var last bus.Message
	oldest, err := stream.Next(ctx, ">", readSeq)
	if err == nil {
		last, err = stream.Last(ctx, ">")
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if err == nil {
		l.age, l.messages = max(l.age, time.Since(oldest.Time)), l.messages+max(last.Seq, oldest.Seq)-oldest.Seq+1
	} else if !errors.Is(err, bus.ErrNotFound) {
		l.unknown = true
	}
}

// report gives nothing if a stream did not answer, as any figure might be too low.
func (l *lag) report(metrics chan<- prometheus.Metric, role string) {
	if !l.unknown {
		metrics <- prometheus.MustNewConstMetric(lagSeconds, prometheus.GaugeValue, l.age.Seconds(), role)
		metrics <- prometheus.MustNewConstMetric(lagMessages, prometheus.GaugeValue, float64(l.messages), role)
	}
}
