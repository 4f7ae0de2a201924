package commands

import (
	"cmp"
	"context"
	"time"

	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/codes"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/service"
	"hellapagos/internal/tournament/texts"
	"hellapagos/internal/tournament/weekly"
)

// ownID is the ID of a command that the service makes up. No client would choose it.
func ownID(parts ...string) string { return ids.Derive(append([]string{"desk"}, parts...)...) }

func (s *Service) create(ctx context.Context, r service.Request[protocol.NewTournament]) (created protocol.TournamentCreated, _ error) {
	last, err := s.Bus.LastSeq(ctx, rules.Log(r.Tournament))
	if err == nil && last == 0 {
		err = cmp.Or(checkStart(r.Body.StartsAt), s.Seasons.Admit(ctx, r.Body.Season, r.By, r.Tournament))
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

// CreateNew stages a tournament's key and texts, and sends its first command. A series' next one has
// its occurrence and its organisers in order.
func CreateNew(ctx context.Context, stores service.Stores, r service.Request[protocol.NewTournament], order rules.Order) error {
	words, badWords := texts.TakeFromPlan(&r.Body)
	plan := r.Body.TournamentPlan
	_, badPlan := rules.CompletePlan(plan)
	if badPlan == nil && plan.Repeat != nil {
		_, badPlan = weekly.Zone(plan.Repeat.Zone)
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
// It doesn't repeat, and has a start only if the original is still waiting for that.
func CopyOf(shown protocol.Tournament) protocol.NewTournament {
	like := protocol.NewTournament{Name: shown.Name, TournamentPlan: shown.TournamentPlan}
	like.Repeat, like.Conditions.HasPassword = nil, false
	if shown.Status != protocol.TournamentOpen || like.StartsAt != nil && like.StartsAt.Before(time.Now()) {
		like.StartsAt = nil
	}
	return like
}
