package app

import (
	"context"

	"hellapagos/internal/domain"
	"hellapagos/internal/people/chat"
	"hellapagos/internal/pipeline/coordinator"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/play/botrunner"
	"hellapagos/internal/play/tables"
	"hellapagos/internal/protocol"
)

var tablesFeature = feature{
	kind: &domain.Kind,
	coordinate: func(p *Process, role *coordinator.Coordinator) error {
		say := func(ctx context.Context, game, bot string, command protocol.Command) error {
			_, err := chat.Say(ctx, p.Bus, game, bot, command)
			return err
		}
		role.Companions = append(role.Companions, func(*coordinator.Partition) coordinator.Companion { return botrunner.New(p.Bus, say) })
		return nil
	},
	project: func(p *Process, role *projector.Projector) error {
		role.Models = append(role.Models, func(partition *projector.Partition) projector.Model { return tables.NewModel(partition, p.Players) })
		return nil
	},
	serve: func(p *Process, role front) error {
		routes := &tables.Routes{Gateway: role.Gateway, Say: chat.Mount(role.Gateway)}
		routes.Mount()
		p.Go(routes.Run)
		tables.MountClock(role.Gateway)
		tables.MountQR(role.Gateway)
		return nil
	},
}
