package app

import (
	"time"

	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/tournament/broadcast"
)

var castFeature = feature{
	project: func(p *Process, role *projector.Projector) error {
		now := p.FeedClock
		if now == nil {
			now = time.Now
		}
		role.Models = append(role.Models, func(partition *projector.Partition) projector.Model {
			return broadcast.NewModel(partition, p.Players, now)
		})
		return nil
	},
	serve: func(_ *Process, role front) error {
		broadcast.Mount(role.Gateway)
		return nil
	},
}
