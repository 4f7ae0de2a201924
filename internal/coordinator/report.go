package coordinator

import (
	"hellapagos/internal/telemetry"
)

func (p *Partition) count(verdict Verdict) {
	result := "accepted"
	switch {
	case verdict.Repeat:
		result = "repeated"
	case verdict.Refusal != nil:
		result = string(verdict.Refusal.Code)
	}
	p.Telemetry.Commands.WithLabelValues(verdict.Command.Type, result).Inc()
	if !verdict.DecidedAt.IsZero() && !verdict.Repeat {
		p.Telemetry.Stage(telemetry.StageBus, verdict.Command.Trace, verdict.Command.Time, verdict.DecidedAt)
	}
}

func (p *Partition) countParked(parked int) {
	if parked != p.parked {
		p.Telemetry.Parked.WithLabelValues(role).Add(float64(parked - p.parked))
		p.parked = parked
	}
}
