package rules

import (
	"cmp"
	"maps"
	"slices"

	"hellapagos/internal/domain"
	"hellapagos/internal/protocol"
)

// MaxEntrants is the most numbers that a tournament gives out.
const MaxEntrants = 250_000

const (
	usualTable     = 5
	maxStages      = 16
	secondsPerDay  = 86_400
	minCasterDelay = 60
)

// CompletePlan checks a plan, and fills in its defaults.
func CompletePlan(plan protocol.TournamentPlan) (protocol.TournamentPlan, error) {
	if places := placesOf(plan.Qualifiers); places > 0 {
		plan.Entry = cmp.Or(plan.Entry, protocol.EntryRoster)
		if len(plan.Stages) > 0 && plan.Stages[0].Format == protocol.FormatFinal {
			plan.TableSize = cmp.Or(plan.TableSize, min(max(places, usualTable), maxTable))
		}
	}
	plan.TableSize = cmp.Or(plan.TableSize, usualTable)
	plan.Preset, plan.Record = cmp.Or(plan.Preset, protocol.PresetContest), cmp.Or(plan.Record, protocol.RecordOpen)
	plan.Entry = cmp.Or(plan.Entry, protocol.EntryOpen)
	plan.MaxEntrants = cmp.Or(plan.MaxEntrants, MaxEntrants)
	plan.Stages = slices.Clone(plan.Stages)
	if len(plan.Stages) == 0 {
		plan.Stages = []protocol.Stage{{Format: protocol.FormatSwiss}}
	}
	if err := checkWhole(plan); err != nil {
		return plan, err
	}
	for i := range plan.Stages {
		if err := cmp.Or(completeStage(plan.Stages, i), checkTables(plan, i+1)); err != nil {
			return plan, InStage(i+1, protocol.AsRefusal(err))
		}
	}
	if plan.Stages[0].Format == protocol.FormatFinal {
		// Nothing has ranked the entrants yet, so only as many may enter as the final seats.
		plan.MaxEntrants = min(plan.MaxEntrants, tableSizeOf(plan, 1))
	}
	return plan, cmp.Or(checkStarts(plan.StartsAt, plan.Stages), checkQualifiers(plan))
}

func checkWhole(plan protocol.TournamentPlan) error {
	if plan.Entry != protocol.EntryOpen && plan.Entry != protocol.EntryApproval && plan.Entry != protocol.EntryRoster {
		return badOption("entry must be open, approval or roster, not %.40q", plan.Entry)
	}
	if plan.CasterDelay != 0 && (plan.CasterDelay < minCasterDelay || plan.CasterDelay > secondsPerDay) {
		return protocol.Because("out_of_range", "field", "caster_delay", "min", minCasterDelay, "max", secondsPerDay).Refuse(protocol.BadOption, "caster_delay must be 0, or from %d to %d seconds, not %d", minCasterDelay, secondsPerDay, plan.CasterDelay)
	}
	return cmp.Or(
		within("table_size", plan.TableSize, minTable, maxTable),
		within("the number of stages", len(plan.Stages), 1, maxStages),
		within("break_seconds", plan.BreakSeconds, 0, secondsPerDay),
		within("max_entrants", plan.MaxEntrants, minTable, MaxEntrants),
		within("conditions.min_age_days", plan.Conditions.MinAgeDays, 0, 3650),
		within("conditions.min_games", plan.Conditions.MinGames, 0, 10_000),
		within("conditions.max_per_network", plan.Conditions.MaxPerNetwork, 0, MaxEntrants),
		checkRepeat(plan),
		domain.CheckSettings(settingsOf(plan.TableRules, protocol.TableRules{})),
	)
}

func completeStage(stages []protocol.Stage, i int) error {
	stage, last := &stages[i], i == len(stages)-1
	switch stage.Format {
	case protocol.FormatSwiss:
		stage.Rounds = cmp.Or(stage.Rounds, 3)
		return cmp.Or(takesOnly(stage, "rounds"), within("rounds", stage.Rounds, 1, 30))
	case protocol.FormatArena:
		stage.Seconds, stage.Games = cmp.Or(stage.Seconds, 1800), cmp.Or(stage.Games, 30)
		return cmp.Or(takesOnly(stage, "seconds", "games"),
			within("seconds", stage.Seconds, 1, 7*secondsPerDay), within("games", stage.Games, 1, 100))
	case protocol.FormatCut:
		if i == 0 || last || stages[i-1].Format == protocol.FormatCut {
			return protocol.Because("misplaced_cut").Refuse(protocol.BadOption, "a cut stands between two stages that have games")
		}
		return cmp.Or(takesOnly(stage, "top"), within("top", stage.Top, minTable, MaxEntrants))
	case protocol.FormatFinal:
		if !last {
			return protocol.Because("misplaced_final").Refuse(protocol.BadOption, "a final is the last stage")
		}
		if i > 0 && stage.TableSize == 0 && stages[i-1].Top <= maxTable {
			stage.TableSize = stages[i-1].Top
		}
		stage.Games, stage.ExtraGames = cmp.Or(stage.Games, 3), cmp.Or(stage.ExtraGames, new(2))
		return cmp.Or(takesOnly(stage, "games", "extra_games"),
			within("games", stage.Games, 1, 15), within("extra_games", *stage.ExtraGames, 0, 15))
	}
	return badOption("format must be swiss, arena, cut or final, not %.40q", stage.Format)
}

// takesOnly refuses a field that the stage's format would pass over in silence.
func takesOnly(stage *protocol.Stage, allowed ...string) error {
	for _, field := range []struct {
		name string
		set  bool
	}{
		{"rounds", stage.Rounds != 0}, {"seconds", stage.Seconds != 0}, {"games", stage.Games != 0},
		{"extra_games", stage.ExtraGames != nil}, {"top", stage.Top != 0},
	} {
		if field.set && !slices.Contains(allowed, field.name) {
			return badOption("the %s format takes %q, not %q", stage.Format, allowed, field.name)
		}
	}
	return nil
}

func checkTables(plan protocol.TournamentPlan, stage int) error {
	return cmp.Or(
		within("table_size", tableSizeOf(plan, stage), minTable, maxTable),
		domain.CheckSettings(settingsOf(plan.TableRules, plan.Stages[stage-1].TableRules)),
	)
}

func within(field string, value, least, most int) error {
	if value < least || value > most {
		return protocol.Because("out_of_range", "field", field, "min", least, "max", most).Refuse(protocol.BadOption, "%s must be from %d to %d, not %d", field, least, most, value)
	}
	return nil
}

func tableSizeOf(plan protocol.TournamentPlan, stage int) int {
	return cmp.Or(plan.Stages[stage-1].TableSize, plan.TableSize)
}

// settingsOf lays a stage's rules over the tournament's, field by field.
func settingsOf(all, own protocol.TableRules) protocol.Settings {
	return protocol.Settings{
		Preset: cmp.Or(own.Preset, all.Preset),
		Record: cmp.Or(own.Record, all.Record),
		Options: protocol.Options{
			Life:      cmp.Or(own.Options.Life, all.Options.Life),
			Water:     cmp.Or(own.Options.Water, all.Options.Water),
			Food:      cmp.Or(own.Options.Food, all.Options.Food),
			BoatWood:  cmp.Or(own.Options.BoatWood, all.Options.BoatWood),
			BoatSeats: cmp.Or(own.Options.BoatSeats, all.Options.BoatSeats),
			MaxRounds: cmp.Or(own.Options.MaxRounds, all.Options.MaxRounds),
			Deck:      cmp.Or(own.Options.Deck, all.Options.Deck),
		},
		Timers: protocol.Timers{
			Choose: cmp.Or(own.Timers.Choose, all.Timers.Choose),
			Vote:   cmp.Or(own.Timers.Vote, all.Timers.Vote),
			Board:  cmp.Or(own.Timers.Board, all.Timers.Board),
		},
	}
}

// InStage adds to a refusal which stage it is about.
func InStage(stage int, refusal *protocol.Refusal) error {
	cause := protocol.Cause{Reason: refusal.Reason, Values: map[string]any{"stage": stage}}
	maps.Copy(cause.Values, refusal.Values)
	return cause.Refuse(protocol.BadOption, "stage %d: %s", stage, refusal.Detail)
}
