package entry

import (
	"context"
	"crypto/hmac"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"hellapagos/internal/people/history"
	"hellapagos/internal/people/names"
	"hellapagos/internal/people/signin"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/service"
	"hellapagos/internal/tournament/texts"
)

var errNoProvider = protocol.RefuseEntry("provider",
	"this tournament is for players who sign in through the site's provider; add it to your account, and join again")

func checkPassword(ctx context.Context, t *service.Tournament, conditions protocol.Conditions, raw string) error {
	if !conditions.HasPassword {
		return nil
	}
	password, err := t.PlanText(ctx, texts.Password)
	typed, _ := texts.Tidy("password", raw, texts.MaxPassword)
	switch {
	case err != nil:
		return err
	case raw == "":
		return protocol.RefuseEntry("password", "this tournament needs a password; ask an organiser for it")
	case typed == "" || !hmac.Equal([]byte(asOneKeyboard(typed)), []byte(asOneKeyboard(password))):
		return protocol.RefuseEntry("password", "that is not the tournament's password; ask an organiser for it")
	}
	return nil
}

func (s *Service) checkAccount(ctx context.Context, conditions protocol.Conditions, player string) error {
	if !conditions.SignedIn && !conditions.Provider && conditions.MinAgeDays == 0 && conditions.MinGames == 0 {
		return nil
	}
	found, err := s.Players.Existing(ctx, player)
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
	played, err := history.Played(ctx, s.Bus, player)
	if err == nil && played < conditions.MinGames {
		return protocol.RefuseEntry("min_games", "this tournament takes players who have finished %d games; you have finished %d, so play %d more",
			conditions.MinGames, played, conditions.MinGames-played)
	}
	return err
}

// providerTags gives a tag for each of the player's accounts at the provider.
func (s *Service) providerTags(ctx context.Context, t *service.Tournament, stage *vault.Stage, player string) (tags []string, _ error) {
	methods, err := s.signIns.List(ctx, player)
	for _, method := range methods {
		if err == nil && method.Kind == signin.Provider {
			var tag string
			tag, err = s.tags.of(ctx, t, stage, "provider/"+method.ID)
			tags = append(tags, tag)
		}
	}
	if err == nil && tags == nil {
		err = errNoProvider
	}
	return tags, err
}

// asOneKeyboard forgives what a phone's layout does to a password: Persian or Arabic digits for Latin ones,
// and the Arabic forms of two Persian letters.
func asOneKeyboard(text string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case 'ي':
			return 'ی'
		case 'ك':
			return 'ک'
		}
		return names.LatinDigit(r)
	}, norm.NFKC.String(text))
}
