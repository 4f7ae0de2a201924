package app

import (
	"hellapagos/internal/pipeline/coordinator"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/projector"
)

// feature is what one feature adds to each role. Any of its fields may be nil.
type feature struct {
	kind       *decider.Kind
	coordinate func(*Process, *coordinator.Coordinator) error
	project    func(*Process, *projector.Projector) error
	serve      func(*Process, front) error
}

var features = []feature{
	tablesFeature,
	operationsFeature,
	chatFeature,
	archiveFeature,
	tournamentsFeature,
	castFeature,
	linksFeature,
	quickMatchFeature,
	moderationFeature,
	ratingsFeature,
}

// Kinds are the sorts of log that this release runs.
func Kinds() decider.Kinds {
	kinds := decider.Kinds{}
	for _, f := range features {
		if f.kind != nil {
			kinds[f.kind.Name] = *f.kind
		}
	}
	return kinds
}
