// Package moderation keeps players' reports of each other, for organisers and operators to act on.
package moderation

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"hellapagos/internal/people/account"
	"hellapagos/internal/people/chat"
	"hellapagos/internal/people/names"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/protocol"
)

const (
	retention = 90 * 24 * time.Hour
	// noTournament stands in the key of a report from an ordinary table.
	noTournament = "_"
)

// Service runs beside the storage. Any number of them may run at once.
type Service struct {
	tables  chat.Tables
	players *account.Directory
	chat    *chat.Service
	// reports has the keys TOURNAMENT.GAME.BY.ABOUT, so a second report replaces the first.
	reports bus.Bucket
}

// New makes a service. It answers gateways once its Endpoints are served.
func New(conn *bus.Conn, players *account.Directory, tables chat.Tables, talk *chat.Service) *Service {
	return &Service{tables, players, talk, conn.Bucket("report")}
}

type filing struct {
	Game   string `json:"game"`
	By     string `json:"by"`
	About  string `json:"about"`
	Reason string `json:"reason"`
}

type storedReport struct {
	Round int       `json:"round,omitempty"`
	Table int       `json:"table,omitempty"`
	At    time.Time `json:"at"`
	// Reason is sealed with the reporter's key.
	Reason []byte `json:"reason"`
}

var fileQuery = bus.Write[filing, struct{}]{Name: "report"}

// Endpoints are the requests that the service answers.
func (s *Service) Endpoints() bus.Service {
	return bus.Service{fileQuery.By(func(ctx context.Context, f filing) (struct{}, error) { return struct{}{}, s.file(ctx, f) })}
}

func (s *Service) file(ctx context.Context, f filing) error {
	table, err := s.tables.View(ctx, f.Game)
	if err != nil {
		return err
	}
	if err := s.checkParties(ctx, table, f); err != nil {
		return err
	}
	var reason string
	if strings.TrimSpace(f.Reason) != "" {
		if reason, err = names.CleanText(f.Reason); err != nil {
			return err
		}
	}
	origin := cmp.Or(table.Origin, &protocol.Origin{})
	report := storedReport{Round: origin.Round, Table: origin.Table, At: time.Now().UTC()}
	if report.Reason, err = s.players.Seal(ctx, f.By, reason); err != nil {
		return err
	}
	data, _ := json.Marshal(report)
	return s.reports.Put(ctx, keyOf(cmp.Or(origin.Tournament, noTournament), f.Game, f.By, f.About), data, retention)
}

func keyOf(tournament, game, by, about string) string {
	return tournament + "." + game + "." + by + "." + about
}

var errFound = errors.New("found")

func (s *Service) checkParties(ctx context.Context, table protocol.View, f filing) error {
	_, reporterSeated := table.Seat(f.By)
	seat, seated := table.Seat(f.About)
	switch {
	case !reporterSeated:
		return protocol.Refuse(protocol.NotSeated, "only those seated at a table may report there")
	case seat.Bot, f.About == f.By:
		return protocol.Refuse(protocol.Malformed, "a report is about another person")
	case seated:
		return nil
	}
	// Leaving a lobby after speaking there is no way out of a report.
	err := s.chat.Each(ctx, f.Game, 0, func(message protocol.Message) error {
		if message.Player == f.About {
			return errFound
		}
		return nil
	})
	if errors.Is(err, errFound) {
		return nil
	}
	return cmp.Or(err, protocol.Refuse(protocol.NotFound, "that player neither sits nor spoke at this table"))
}

// Erase is a step of a player's erasure. Reports about them go too, as a reason may name them.
func (s *Service) Erase(ctx context.Context, id string) error {
	remove := func(key string, _ []byte, _ uint64) error { return s.reports.Shred(ctx, key) }
	return errors.Join(
		s.reports.Each(ctx, keyOf("*", "*", id, "*"), 0, remove),
		s.reports.Each(ctx, keyOf("*", "*", "*", id), 0, remove),
	)
}
