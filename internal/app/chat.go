package app

import (
	"hellapagos/internal/people/chat"
	"hellapagos/internal/pipeline/projector"
)

// chatFeature's routes are mounted by tablesFeature, as say is one of a table's commands.
var chatFeature = feature{
	project: func(p *Process, _ *projector.Projector) error {
		return p.answer(chat.New(p.Bus, p.Players).Answerers()...)
	},
}
