package service

import (
	"context"
	"crypto/hmac"
	"slices"
	"strconv"
	"time"

	"hellapagos/internal/people/history"
	"hellapagos/internal/people/signin"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
)

var (
	errNoProvider = protocol.RefuseEntry("provider",
		"this tournament is for players who sign in through the site's provider; add it to your account, and join again")
	errProviderUsed = &protocol.Refusal{
		Code: protocol.ConditionUnmet, Condition: "provider", Cause: protocol.Because("provider_used"),
		Detail: "your account at the provider has been used to join this tournament as another player",
	}
)

func (t *Tournament) checkPassword(ctx context.Context, conditions protocol.Conditions, raw string) error {
	if !conditions.HasPassword {
		return nil
	}
	password, err := t.planText(ctx, passwordKey)
	typed, _ := tidy("password", raw, maxPasswordRunes)
	switch {
	case err != nil:
		return err
	case raw == "":
		return protocol.RefuseEntry("password", "this tournament needs a password; ask an organiser for it")
	case typed == "" || !hmac.Equal([]byte(typed), []byte(password)):
		return protocol.RefuseEntry("password", "that is not the tournament's password; ask an organiser for it")
	}
	return nil
}

func (s *Service) checkAccount(ctx context.Context, conditions protocol.Conditions, player string) error {
	if !conditions.SignedIn && !conditions.Provider && conditions.MinAgeDays == 0 && conditions.MinGames == 0 {
		return nil
	}
	found, err := s.players.Existing(ctx, player)
	oldEnough := found.Created.AddDate(0, 0, conditions.MinAgeDays)
	switch {
	case err != nil:
		return err
	// A recovery code does not count: any guest gets one with a single request.
	case conditions.SignedIn && !slices.Contains(found.SignIns, signin.Passkey) && !slices.Contains(found.SignIns, signin.Provider):
		return protocol.RefuseEntry("signed_in", "this tournament is for signed-in players; add a passkey or the site's provider to your account, and join again")
	case conditions.Provider && !slices.Contains(found.SignIns, signin.Provider):
		return errNoProvider
	case oldEnough.After(time.Now()):
		return protocol.RefuseEntry("min_age_days", "this tournament takes accounts that are %d days old; yours will be on %s, or ask an organiser for a personal link",
			conditions.MinAgeDays, oldEnough.Format(time.DateOnly))
	case conditions.MinGames == 0:
		return nil
	}
	played, err := history.Played(ctx, s.conn, player)
	if err == nil && played < conditions.MinGames {
		return protocol.RefuseEntry("min_games", "this tournament takes players who have finished %d games; you have finished %d, so play %d more",
			conditions.MinGames, played, conditions.MinGames-played)
	}
	return err
}

// noteProviders stores whom the player's accounts at the provider let in. An account can be moved from
// player to player, and would otherwise let each of them in.
func (t *Tournament) noteProviders(ctx context.Context, player string) error {
	methods, err := t.service.signIns.List(ctx, player)
	if err != nil {
		return err
	}
	methods = slices.DeleteFunc(methods, func(method signin.Method) bool { return method.Kind != signin.Provider })
	if len(methods) == 0 {
		return errNoProvider
	}
	for _, method := range methods {
		key := t.id + "." + derive(t.key, "provider/"+method.ID, 0, 0)
		_, err := vault.Update(ctx, t.service.providers, key, networkLifetime, func(entered *string) error {
			if *entered != "" && *entered != player {
				return errProviderUsed
			}
			*entered = player
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// shredProviders forgets which accounts at the provider let an erased player in.
func (t *Tournament) shredProviders(ctx context.Context, erased string) error {
	return t.service.providers.Each(ctx, t.id+".*", 0, func(key string, entered []byte, _ uint64) error {
		if string(entered) == strconv.Quote(erased) {
			return t.service.providers.Shred(ctx, key)
		}
		return nil
	})
}
