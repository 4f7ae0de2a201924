package app

import (
	"hellapagos/internal/link"
	"hellapagos/internal/projector"
)

var linksFeature = feature{
	project: func(p *Process, _ *projector.Projector) error { return p.answer(link.New(p.Bus).Answerers()...) },
	serve: func(_ *Process, role front) error {
		link.Mount(role.Gateway)
		return nil
	},
}
