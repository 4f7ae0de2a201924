package app

import (
	"context"

	"hellapagos/internal/pipeline/coordinator"
	"hellapagos/internal/play/quickmatch"
)

var quickMatchFeature = feature{
	coordinate: func(p *Process, role *coordinator.Coordinator) error {
		role.Companions = append(role.Companions, func(partition *coordinator.Partition) coordinator.Companion {
			if partition.Number != quickmatch.Partition {
				return nil
			}
			return quickMatcher{p}
		})
		return nil
	},
	serve: func(_ *Process, role front) error {
		quickmatch.Mount(role.Gateway)
		return nil
	},
}

// quickMatcher is a companion only for the sake of the partition's lease.
type quickMatcher struct{ *Process }

func (quickMatcher) Observe(coordinator.Change) {}

func (q quickMatcher) Run(ctx context.Context) error {
	return quickmatch.Run(ctx, q.Bus, q.Telemetry.Log)
}
