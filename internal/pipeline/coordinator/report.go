package coordinator

import (
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/telemetry"
)

func (p *Partition) count(verdict Verdict) {
	command := verdict.Command
	// An earlier owner may have judged and counted it, unless it is only now stored.
	if command.Seq <= p.inheritedSeq && !verdict.Stored {
		return
	}
	result := telemetry.Accepted
	switch {
	case verdict.Repeat:
		result = telemetry.Repeated
	case verdict.Refusal != nil:
		result = string(verdict.Refusal.Code)
	}
	if command.Key.Kind != decider.Game {
		command.Type = command.Key.Kind + "_" + command.Type
	}
	p.Telemetry.CountCommand(command.Type, result)
	if !verdict.DecidedAt.IsZero() {
		p.Telemetry.Stage(telemetry.StageBus, command.Trace, command.Time, verdict.DecidedAt)
	}
}

func (p *Partition) countParked(parked int) {
	if parked != p.parked {
		p.Telemetry.Parked.WithLabelValues(role).Add(float64(parked - p.parked))
		p.parked = parked
	}
}
