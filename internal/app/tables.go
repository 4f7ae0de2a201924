package app

import (
	"context"

	"hellapagos/internal/aids"
	"hellapagos/internal/botrunner"
	"hellapagos/internal/chat"
	"hellapagos/internal/coordinator"
	"hellapagos/internal/domain"
	"hellapagos/internal/projector"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tables"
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
		role.Models = append(role.Models, func(partition *projector.Partition) projector.Model { return tables.NewModel(partition, p.players) })
		return nil
	},
	serve: func(p *Process, role front) error {
		routes := &tables.Routes{Gateway: role.Gateway, Say: chat.Mount(role.Gateway)}
		routes.Mount()
		p.Go(routes.Run)
		aids.Mount(role.Gateway)
		return nil
	},
}
