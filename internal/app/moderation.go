package app

import (
	"context"

	"hellapagos/internal/people/chat"
	"hellapagos/internal/people/moderation"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/play/tables"
)

var moderationFeature = feature{
	project: func(p *Process, _ *projector.Projector) error {
		reports := p.Reports()
		p.Players.OnErase(reports.Erase)
		p.Players.OnErase(func(ctx context.Context, id string) error { return tables.Withdraw(ctx, p.Bus, id) })
		return p.answer(reports.Answerers()...)
	},
	serve: func(_ *Process, role front) error {
		moderation.Mount(role.Gateway)
		return nil
	},
}

// Reports gives the store of what players have reported.
func (p *Process) Reports() *moderation.Service {
	return moderation.New(p.Bus, p.Players, chat.New(p.Bus, p.Players))
}
