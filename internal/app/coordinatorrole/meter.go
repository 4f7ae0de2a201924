package coordinatorrole

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"hellapagos/internal/app"
	"hellapagos/internal/pipeline/bus"
)

const usageTimeout = 2 * time.Second

var (
	partitionsMetric = prometheus.NewDesc("hellapagos_partitions", "Partitions that the installation has.", nil, nil)
	copiesMetric     = prometheus.NewDesc("hellapagos_nats_copies_behind", "NATS nodes with a copy of a stream that is down or catching up.", nil, nil)
	pressureMetric   = prometheus.NewDesc("hellapagos_storage_pressure", "1 while storage is too full for new tables, and 2 while it is too full for moves.", nil, nil)
	storageMetric    = prometheus.NewDesc("hellapagos_storage_bytes",
		"The installation's file storage, used and at most. Each copy of a stream counts.", []string{"kind"}, nil)
)

// installationMeter reports, at each scrape, what is the same in every coordinator.
type installationMeter struct{ *app.Process }

func (installationMeter) Describe(descriptions chan<- *prometheus.Desc) {
	descriptions <- partitionsMetric
	descriptions <- copiesMetric
	descriptions <- storageMetric
	descriptions <- pressureMetric
}

func (m installationMeter) Collect(metrics chan<- prometheus.Metric) {
	metrics <- prometheus.MustNewConstMetric(partitionsMetric, prometheus.GaugeValue, float64(m.Bus.Partitions()))
	ctx, cancel := context.WithTimeout(context.Background(), usageTimeout)
	defer cancel()
	if behind, err := m.Bus.CopiesBehind(ctx); err == nil {
		metrics <- prometheus.MustNewConstMetric(copiesMetric, prometheus.GaugeValue, float64(behind))
	}
	usage := m.Bus.Usage()
	if usage == (bus.Usage{}) {
		return
	}
	metrics <- prometheus.MustNewConstMetric(pressureMetric, prometheus.GaugeValue, float64(usage.Pressure()))
	metrics <- prometheus.MustNewConstMetric(storageMetric, prometheus.GaugeValue, float64(usage.UsedBytes), "used")
	if usage.LimitBytes > 0 {
		metrics <- prometheus.MustNewConstMetric(storageMetric, prometheus.GaugeValue, float64(usage.LimitBytes), "limit")
	}
}
