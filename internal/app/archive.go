package app

import (
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/play/archive"
)

var archiveFeature = feature{
	project: func(p *Process, _ *projector.Projector) error {
		return p.answer(archive.Archive{Bus: p.Bus, Name: p.Players.Name}.Answerer())
	},
	serve: func(_ *Process, role front) error {
		archive.Mount(role.Gateway)
		return nil
	},
}
