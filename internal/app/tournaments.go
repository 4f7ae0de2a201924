package app

import (
	"hellapagos/internal/pipeline/coordinator"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/tournament/api"
	"hellapagos/internal/tournament/director"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
)

var tournamentsFeature = feature{
	kind: &rules.Kind,
	coordinate: func(p *Process, role *coordinator.Coordinator) error {
		role.Companions = append(role.Companions, director.New(p.Telemetry.Registry).Companion)
		return nil
	},
	project: func(p *Process, role *projector.Projector) error {
		role.Models = append(role.Models, service.New(p.Bus, p.Players).Model)
		return nil
	},
	serve: func(_ *Process, role front) error {
		api.Mount(role.Gateway)
		return nil
	},
}
