package commands

import (
	"cmp"
	"context"
	"slices"
	"time"

	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/codes"
	"hellapagos/internal/tournament/qualifiers"
	"hellapagos/internal/tournament/recurrence"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
	"hellapagos/internal/tournament/texts"
)

// ownID is the ID of a command that the service makes up. No client would choose it.
func ownID(parts ...string) string { return ids.Derive(append([]string{"desk"}, parts...)...) }

func (s *Service) create(ctx context.Context, r service.Request[protocol.NewTournament]) (created protocol.TournamentCreated, _ error) {
	last, err := s.Bus.LastSeq(ctx, rules.Log(r.Tournament))
	if err == nil && last == 0 {
		err = s.checkPlan(ctx, r)
	}
	if err == nil && last == 0 {
		err = CreateNew(ctx, s.Stores, r, rules.Order{})
	}
	if err != nil {
		return created, err
	}
	t, err := s.OpenFold(ctx, r.Tournament)
	if err != nil {
		return created, err
	}
	return protocol.TournamentCreated{ID: t.ID, RecoveryCode: t.Key.Recovery(0)}, nil
}

// checkPlan checks what the rules cannot: the times against the clock, and whatever the plan names.
func (s *Service) checkPlan(ctx context.Context, r service.Request[protocol.NewTournament]) error {
	err := cmp.Or(checkStart(r.Body.StartsAt), s.Seasons.Admit(ctx, r.Body.Season, r.By, r.Tournament))
	if err == nil {
		_, err = rules.CompletePlan(r.Body.TournamentPlan)
	}
	for i, stage := range r.Body.Stages {
		if wrong := checkStart(stage.StartsAt); wrong != nil {
			err = cmp.Or(err, rules.InStage(i+1, protocol.AsRefusal(wrong)))
		}
	}
	if err != nil {
		return err
	}
	return qualifiers.Check(ctx, s.Bus, r.Tournament, r.By, r.Body.Qualifiers)
}

// CreateNew stages a tournament's key and texts, and sends its first command. A series' next one has
// its occurrence and its organisers in order.
func CreateNew(ctx context.Context, stores service.Stores, r service.Request[protocol.NewTournament], order rules.Order) error {
	words, badWords := texts.TakeFromPlan(&r.Body)
	plan := r.Body.TournamentPlan
	_, badPlan := rules.CompletePlan(plan)
	if badPlan == nil && plan.Repeat != nil {
		_, badPlan = recurrence.Zone(plan.Repeat.Zone)
	}
	if err := cmp.Or(badWords, badPlan); err != nil {
		return err
	}
	stage := vault.NewStage()
	prefix := stage.ID + "-"
	codes.StageKey(stores.Bus, stage, r.Tournament, prefix)
	for field, text := range words {
		if text == "" {
			continue
		}
		if err := stores.Texts.Stage(ctx, stage, texts.OfPlan(r.Tournament, prefix+field, r.By), text); err != nil {
			return err
		}
	}
	order.Type, order.ID, order.TextKey, order.Plan = protocol.DoCreate, ownID(r.Tournament, "create"), prefix+texts.Name, &plan
	_, err := stage.Send(ctx, stores.Bus, service.CommandOf(r.Tournament, r.By, order))
	return err
}

// checkStart catches a wrong date, which would start the tournament with its first three entrants.
func checkStart(start *time.Time) error {
	const slack = 10 * time.Minute
	switch {
	case start == nil:
	case time.Since(*start) > slack:
		return protocol.Because("start_passed", "field", "starts_at").Refuse(protocol.BadOption, "starts_at is in the past")
	case start.After(time.Now().AddDate(10, 0, 0)):
		return protocol.Because("start_too_far", "field", "starts_at").Refuse(protocol.BadOption, "starts_at is more than ten years away")
	}
	return nil
}

// CopyOf gives the request that creates a tournament like one that an organiser was shown.
// It doesn't repeat, has no qualifiers, and has start times only if the original is still waiting for its own.
func CopyOf(shown protocol.Tournament) protocol.NewTournament {
	like := protocol.NewTournament{Name: shown.Name, TournamentPlan: shown.TournamentPlan}
	like.Repeat, like.Qualifiers, like.Conditions.HasPassword = nil, nil, false
	if shown.Status != protocol.TournamentOpen || like.StartsAt != nil && like.StartsAt.Before(time.Now()) {
		like.StartsAt, like.Stages = nil, MoveStages(shown, time.Time{})
	}
	return like
}

// MoveStages gives a tournament's stages for another start, each as long after that as it was after the
// tournament's own. If either start is unknown, they have no start times.
func MoveStages(shown protocol.Tournament, start time.Time) []protocol.Stage {
	stages, from, zone := slices.Clone(shown.Stages), cmp.Or(shown.StartsAt, shown.StartedAt), time.UTC
	if shown.Repeat != nil && shown.Repeat.Every != protocol.EveryHour {
		if own, err := recurrence.Zone(shown.Repeat.Zone); err == nil {
			zone = own
		}
	}
	earliest := start
	for i, stage := range stages {
		stages[i].StartsAt = nil
		if stage.StartsAt == nil || from == nil || start.IsZero() {
			continue
		}
		// One that was brought forward, or that the clocks skip, must not come before an earlier one.
		if moved := recurrence.Shift(*stage.StartsAt, *from, start, zone); !moved.Before(earliest) {
			stages[i].StartsAt, earliest = &moved, moved
		}
	}
	return stages
}
