package app

import (
	"hellapagos/internal/coordinator"
	"hellapagos/internal/desk"
	"hellapagos/internal/director"
	"hellapagos/internal/projector"
	"hellapagos/internal/tournament"
	"hellapagos/internal/tournamentapi"
)

var tournamentsFeature = feature{
	kind: &tournament.Kind,
	coordinate: func(p *Process, role *coordinator.Coordinator) error {
		role.Companions = append(role.Companions, director.New(p.Telemetry.Registry).Companion)
		return nil
	},
	project: func(p *Process, role *projector.Projector) error {
		role.Models = append(role.Models, desk.New(p.Bus, p.players).Model)
		return nil
	},
	serve: func(_ *Process, role front) error {
		tournamentapi.Mount(role.Gateway)
		return nil
	},
}
