package commands

import (
	"context"

	"hellapagos/internal/pipeline/reactor"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
	"hellapagos/internal/tournament/texts"
)

// Handlers do what follows from organisers' commands.
func (s *Service) Handlers() []reactor.Handler {
	return []reactor.Handler{
		reactor.When("shred-text", func(line *rules.Audited) bool {
			return line.Action == protocol.DoRedact || line.Action == protocol.DoDescribe
		}, service.Opening(s.Service, s.shredText)),
		reactor.On("relabel", service.Relabel(s.Service, func(e *rules.Muted) int { return e.Entrant })),
		reactor.On("relabel", service.Relabel(s.Service, func(e *rules.NameHidden) int { return e.Entrant })),
		reactor.On("relabel", service.Relabel(s.Service, func(e *rules.TeamHidden) int { return e.Entrant })),
	}
}

// shredText removes a redacted line's words, or the first description once there is another. No line
// of the audit log holds that one, so nothing could redact it.
func (s *Service) shredText(ctx context.Context, t *service.Tournament, cause reactor.Cause[*rules.Audited]) error {
	var ref texts.Ref
	t.View(func(state *rules.State) {
		ref = texts.First(state, texts.Description)
		if cause.Event.Action == protocol.DoRedact {
			line := state.Audit[cause.Event.Redacts-1]
			line.Redacted = false
			ref = texts.OfLine(t.ID, line)
		}
	})
	return s.Texts.Shred(ctx, ref)
}
