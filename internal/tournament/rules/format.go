package rules

import (
	"hellapagos/internal/events"
	"hellapagos/internal/protocol"
)

// tablesFormat is the oldest stored format that can hold the tables of a plan.
func (e *Created) tablesFormat() int {
	format := events.FormatFor(e.Plan.Preset, "")
	for _, stage := range e.Plan.Stages {
		format = max(format, events.FormatFor(stage.Preset, ""))
	}
	return format
}

// NeedsFormat implements events.Newer.
func (e *Created) NeedsFormat() int {
	return max(e.tablesFormat(), format2If(IsClubPlan(e.Plan)), format2If(e.Ruleset > 1 || e.Plan.ChatOnAir || e.Plan.Question != "" || e.Plan.Conditions != protocol.Conditions{}))
}

// NeedsFormat implements events.Newer.
func (e *BotsAdded) NeedsFormat() int { return events.FormatFor("", e.Strength) }

func format2If(needed bool) int {
	if needed {
		return 2
	}
	return 1
}

// IsClubPlan is true of a plan with a description, a season, a repeat or no chat, which format 1 would pass over.
func IsClubPlan(plan protocol.TournamentPlan) bool {
	return plan.Description != "" || plan.Season != "" || plan.Repeat != nil || plan.NoChat
}
