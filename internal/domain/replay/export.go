package replay

import (
	"hellapagos/internal/domain"
	"hellapagos/internal/domain/record"
	"hellapagos/internal/events"
	"hellapagos/internal/pipeline/decider"
)

// Export gives a finished game's record, as NDJSON. A running game is refused with not_over.
func Export(id string, log []decider.Stored) ([]byte, error) {
	var text []byte
	state, err := domain.Walk(id, log, func(before *domain.State, _ events.Event, _ domain.Place) {
		if before.Phase == "" {
			before.OnLine(func(_ record.Line, line []byte) { text = append(text, line...) })
		}
	})
	if err != nil {
		return nil, err
	}
	if err := checkOver(state); err != nil {
		return nil, err
	}
	return text, nil
}
