package rules

import "hellapagos/internal/events"

// tablesFormat is the oldest stored format that can hold the tables of a plan.
func (e *Created) tablesFormat() int {
	format := events.FormatFor(e.Plan.Preset, "")
	for _, stage := range e.Plan.Stages {
		format = max(format, events.FormatFor(stage.Preset, ""))
	}
	return format
}

// NeedsFormat implements events.Newer.
func (e *Created) NeedsFormat() int { return e.tablesFormat() }

// NeedsFormat implements events.Newer.
func (e *BotsAdded) NeedsFormat() int { return events.FormatFor("", e.Strength) }
