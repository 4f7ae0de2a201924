// Package season adds up the points of a club's tournaments. It stores no points: it asks each tournament's
// service, and again whenever that log has moved on, so a season follows every ruling and needs no rebuild.
package season

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"hellapagos/internal/people/names"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/listing"
)

const (
	// MaxEvents is ten years of weekly events.
	MaxEvents    = 520
	maxNameRunes = 120
)

var (
	errNoSeason  = protocol.Refuse(protocol.NotFound, "there is no such season")
	errTakenDown = protocol.Because("taken_down").Refuse(protocol.Forbidden, "the site's moderators have taken this season down")
)

// Store keeps the seasons.
type Store struct {
	conn *bus.Conn
	// owned has "OWNER.SEASON".
	seasons, owned vault.Bucket
}

// NewStore needs no set-up.
func NewStore(conn *bus.Conn) Store {
	return Store{conn, vault.NewBucket(conn, "season"), vault.NewBucket(conn, "season-of")}
}

// Stored is a season as it is kept.
type Stored struct {
	protocol.SeasonSummary
	Owner string `json:"owner"`
}

// Get refuses an unknown ID. A season that is taken down has no name.
func (s Store) Get(ctx context.Context, id string) (Stored, error) {
	found, err := vault.Load[Stored](ctx, s.seasons, id)
	if err != nil || found.ID == "" {
		return found, cmp.Or(err, errNoSeason)
	}
	log, err := sanction.Read(ctx, s.conn, id)
	if log.TakenDown {
		found.Name, found.TakenDown = "", true
	}
	return found, err
}

// Admit refuses to let a tournament count for a season that is full or taken down, or is not the player's.
// No season is fine, and so is no player: a series stays in its season, whoever owns it now.
func (s Store) Admit(ctx context.Context, id, player, tournament string) error {
	if id == "" {
		return nil
	}
	found, err := s.Get(ctx, id)
	if err != nil {
		return err
	}
	if found.TakenDown {
		return errTakenDown
	}
	if player != "" && found.Owner != player {
		return protocol.Refuse(protocol.Forbidden, `only a season's owner may add events to it; send "season": "" for none`)
	}
	others, err := listing.InSeason(ctx, s.conn, id)
	others = slices.DeleteFunc(others, func(line listing.Line) bool { return line.Summary.ID == tournament })
	if err == nil && len(others) >= MaxEvents {
		return protocol.Because("too_many", "max", MaxEvents).Refuse(protocol.Conflict, "a season holds at most %d events", MaxEvents)
	}
	return err
}

// Erase forgets which seasons are a player's. They stay, as their tournaments do.
func (s Store) Erase(ctx context.Context, player string) error {
	return s.owned.Each(ctx, player+".*", 0, func(key string, _ []byte, _ uint64) error { return s.owned.Delete(ctx, key) })
}

func lastParts(ctx context.Context, bucket vault.Bucket, pattern string) (parts []string, err error) {
	err = bucket.Each(ctx, pattern, 0, func(key string, _ []byte, _ uint64) error {
		parts = append(parts, key[strings.LastIndexByte(key, '.')+1:])
		return nil
	})
	return parts, err
}

func (s *Stored) apply(edit protocol.SeasonEdit) error {
	if edit.Name != nil {
		s.Name = strings.Join(strings.Fields(names.Tidy(*edit.Name)), " ")
	}
	if edit.Best != nil {
		s.Best = *edit.Best
	}
	if _, blank := names.CleanText(s.Name); blank != nil || utf8.RuneCountInString(s.Name) > maxNameRunes {
		return protocol.Because("name_length", "field", "name", "max", maxNameRunes).Refuse(protocol.BadName, "a season's name has 1 to %d characters", maxNameRunes)
	}
	if s.Best < 0 || s.Best > MaxEvents {
		return protocol.Because("out_of_range", "field", "best", "min", 0, "max", MaxEvents).Refuse(protocol.BadOption, "best must be from 0 to %d, not %d", MaxEvents, s.Best)
	}
	return nil
}
