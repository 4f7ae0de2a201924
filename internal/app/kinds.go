package app

import (
	"hellapagos/internal/domain"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/tournament/rules"
)

// Kinds are the sorts of log that this release runs.
func Kinds() decider.Kinds {
	return decider.Kinds{domain.Kind.Name: domain.Kind, rules.Kind.Name: rules.Kind, sanction.Kind.Name: sanction.Kind}
}
