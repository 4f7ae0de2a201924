package app

import (
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/play/invite"
)

var linksFeature = feature{
	project: func(p *Process, _ *projector.Projector) error { return p.answer(invite.New(p.Bus).Answerers()...) },
	serve: func(_ *Process, role front) error {
		invite.Mount(role.Gateway)
		return nil
	},
}
