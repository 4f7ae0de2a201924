package page

import (
	"fmt"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
)

// figure is one gauge's value now.
type figure struct {
	Title, Label, Value string
	Bad                 bool
}

type gauge struct {
	metric, title string
	format        func(float64) string
	// badAbove is unused if it is 0.
	badAbove float64
}

var gauges = []gauge{
	{"hellapagos_games_live", "Live games", whole, 0},
	{"hellapagos_tournament_tables_open", "Tournament tables", whole, 0},
	{"hellapagos_connections", "Connections", whole, 0},
	{"hellapagos_partitions_owned", "Partitions", whole, 0},
	{"hellapagos_lag_seconds", "Lag", readable, 2},
	{"hellapagos_parked_tables", "Parked tables", whole, 0.5},
	{"hellapagos_storage_bytes", "Storage", size, 0},
}

func whole(value float64) string { return strconv.FormatFloat(value, 'f', 0, 64) }

func size(bytes float64) string {
	if bytes >= 1e9 {
		return fmt.Sprintf("%.1f GB", bytes/1e9)
	}
	return fmt.Sprintf("%.1f MB", bytes/1e6)
}

// figures gives those of the gauges that this process has.
func figures(from prometheus.Gatherer) (all []figure) {
	families, _ := from.Gather()
	for _, g := range gauges {
		for _, family := range families {
			if family.GetName() != g.metric {
				continue
			}
			for _, metric := range family.GetMetric() {
				value := metric.GetGauge().GetValue()
				f := figure{Title: g.title, Value: g.format(value), Bad: g.badAbove > 0 && value > g.badAbove}
				for _, label := range metric.GetLabel() {
					f.Label = label.GetValue()
				}
				all = append(all, f)
			}
		}
	}
	return all
}
