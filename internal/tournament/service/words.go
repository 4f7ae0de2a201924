package service

import (
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"hellapagos/internal/people/account"
	"hellapagos/internal/people/names"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

const (
	maxNameRunes = 120
	maxTextRunes = 2000
)

func isName(action protocol.TournamentAction) bool {
	return action == protocol.DoCreate || action == protocol.DoRename
}

// cleanWords tidies a tournament's name, an announcement or a reason. All but a name may be empty.
func cleanWords(action protocol.TournamentAction, raw string) (string, error) {
	if isName(action) {
		name := strings.Join(strings.Fields(names.Tidy(raw)), " ")
		if _, blank := names.CleanText(name); blank != nil || utf8.RuneCountInString(name) > maxNameRunes {
			return "", protocol.Because("name_length", "field", "name", "max", maxNameRunes).Refuse(protocol.BadName, "a tournament's name has 1 to %d characters", maxNameRunes)
		}
		return name, nil
	}
	if action == protocol.DoDescribe {
		return tidy("text", raw, maxDescriptionRunes)
	}
	text := names.Tidy(raw)
	if utf8.RuneCountInString(text) > maxTextRunes {
		return "", protocol.Because("too_long", "field", rules.TextField(action), "max", maxTextRunes).Refuse(protocol.TooLarge, "%s holds at most %d characters", rules.TextField(action), maxTextRunes)
	}
	return text, nil
}

// storeWords keeps the first words that come under a key, so a retry can't change what was audited.
// They are sealed with their author's key, and die with it. A tournament's name outlives its author.
func (s *Service) storeWords(ctx context.Context, id string, line rules.Audited, text string) (err error) {
	data := []byte(text)
	if !isName(line.Action) {
		if data, err = s.players.Seal(ctx, line.By, text); err != nil {
			return err
		}
	}
	return createOnce(ctx, s.words, id+"."+line.Text, data)
}

// Text gives the words of a line of the audit log, or "" if they were erased.
func (t *Tournament) Text(ctx context.Context, number int) (string, error) {
	var line rules.Audited
	t.View(func(state *rules.State) { line = state.Audit[number-1] })
	if line.Text == "" || line.Redacted {
		return "", nil
	}
	return t.loadText(ctx, line)
}

func (t *Tournament) loadText(ctx context.Context, line rules.Audited) (string, error) {
	s := t.service
	return s.texts.Get(ctx, t.id+"."+line.Text, func(ctx context.Context, key string) (string, error) {
		data, _, err := s.words.Get(ctx, key)
		text := string(data)
		if err == nil && !isName(line.Action) {
			text, err = s.players.Unseal(ctx, line.By, data)
		}
		if errors.Is(err, bus.ErrNotFound) || errors.Is(err, account.ErrErased) {
			return "", nil
		}
		return text, err
	})
}
