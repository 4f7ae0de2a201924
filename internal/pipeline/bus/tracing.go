package bus

import "context"

// Tracer follows the commands that a connection sends.
type Tracer interface {
	// StartCommand gives the trace to carry with a command, if any. end takes its outcome.
	StartCommand(ctx context.Context, kind, id, commandType string) (carried string, end func(error))
}

// TraceWith is called before any command is sent.
func (c *Conn) TraceWith(tracer Tracer) { c.tracer = tracer }

func (c *Conn) trace(ctx context.Context, command *Command) (end func(error)) {
	if c.tracer == nil {
		return func(error) {}
	}
	command.Trace, end = c.tracer.StartCommand(ctx, command.Key.Kind, command.Key.ID, command.Type)
	return end
}
