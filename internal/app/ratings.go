package app

import (
	"hellapagos/internal/people/rating"
	"hellapagos/internal/pipeline/projector"
)

var ratingsFeature = feature{
	project: func(p *Process, role *projector.Projector) error {
		role.Models = append(role.Models, func(partition *projector.Partition) projector.Model {
			if partition.Number != rating.Partition {
				return nil
			}
			return ratingsModel{rating.New(p.Bus, p.Players, p.Telemetry.Log)}
		})
		return nil
	},
	serve: func(_ *Process, role front) error {
		rating.Mount(role.Gateway)
		return nil
	},
}

// ratingsModel borrows a partition's lease. It reads the results stream, and none of the partition's logs.
type ratingsModel struct{ *rating.Ratings }

func (ratingsModel) Observe(projector.Change) {}
