// Package moderation keeps players' reports, and carries out and logs what moderators and the operator do about them.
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
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
)

const (
	retention = 90 * 24 * time.Hour
	// none stands in a report's key for a tournament or a game that it is not from.
	none = "_"
)

// Service runs beside the storage. Any number of them may run at once.
type Service struct {
	tables  chat.Tables
	players *account.Directory
	chat    *chat.Service
	// reports has the keys TOURNAMENT.GAME.BY.ABOUT, so a second report replaces the first.
	reports vault.Bucket
	conn    *bus.Conn
}

// New makes a service. It answers gateways once its Endpoints are served.
func New(conn *bus.Conn, players *account.Directory, tables chat.Tables, talk *chat.Service) *Service {
	return &Service{tables: tables, players: players, chat: talk, conn: conn, reports: vault.NewBucket(conn, "report")}
}

type filing struct {
	Game         string `json:"game"`
	By           string `json:"by"`
	About        string `json:"about"`
	OfTournament bool   `json:"of_tournament,omitempty"`
	Reason       string `json:"reason"`
}

type storedReport struct {
	Round int       `json:"round,omitempty"`
	Table int       `json:"table,omitempty"`
	At    time.Time `json:"at"`
	// OfTournament says that the key's ABOUT is a tournament, whose organisers must not read this.
	OfTournament bool `json:"of_tournament,omitempty"`
	// Reason is sealed with the reporter's key.
	Reason []byte `json:"reason"`
}

var (
	fileQuery         = rpc.Write[filing, struct{}]{Name: "report"}
	fileFromPageQuery = rpc.Write[filing, struct{}]{Name: "report-from-page"}
)

// Endpoints are the requests that the service answers.
func (s *Service) Endpoints() rpc.Service {
	return rpc.Service{
		fileQuery.By(s.fileAtTable), fileFromPageQuery.By(s.fileFromPage),
		casesQuery.By(s.cases), logQuery.By(s.readLog), actQuery.By(s.actAsModerator),
	}
}

func (s *Service) fileAtTable(ctx context.Context, f filing) (done struct{}, _ error) {
	table, err := s.tables.View(ctx, f.Game)
	if err != nil {
		return done, err
	}
	if err := s.checkParties(ctx, table, f); err != nil {
		return done, err
	}
	return done, s.store(ctx, f, cmp.Or(table.Origin, &protocol.Origin{}))
}

// fileFromPage takes a report of a player or a tournament from anyone who has seen its page.
func (s *Service) fileFromPage(ctx context.Context, f filing) (done struct{}, err error) {
	switch {
	case strings.TrimSpace(f.Reason) == "":
		err = protocol.Because("blank", "field", "text").Refuse(protocol.Malformed, "a report with no game to look at needs a reason")
	case f.OfTournament:
		err = s.checkTournament(ctx, f.About)
	case f.About == f.By:
		err = protocol.Refuse(protocol.Malformed, "a report is about another person")
	default:
		_, err = s.players.Existing(ctx, f.About)
	}
	if err != nil {
		return done, err
	}
	return done, s.store(ctx, f, &protocol.Origin{})
}

func (s *Service) checkTournament(ctx context.Context, id string) (err error) {
	var last uint64
	if ids.Valid(id) {
		last, err = s.conn.LastSeq(ctx, decider.Key{Kind: decider.Tournament, ID: id})
	}
	if err == nil && last == 0 {
		return protocol.Refuse(protocol.NotFound, "there is no such tournament")
	}
	return err
}

func (s *Service) store(ctx context.Context, f filing, origin *protocol.Origin) error {
	reason, err := cleanReason(f.Reason)
	if err != nil {
		return err
	}
	report := storedReport{Round: origin.Round, Table: origin.Table, At: time.Now().UTC(), OfTournament: f.OfTournament}
	if report.Reason, err = s.players.Seal(ctx, f.By, reason); err != nil {
		return err
	}
	data, _ := json.Marshal(report)
	return s.reports.Put(ctx, keyOf(cmp.Or(origin.Tournament, none), cmp.Or(f.Game, none), f.By, f.About), data, retention)
}

// cleanReason lets a reason be empty.
func cleanReason(raw string) (string, error) {
	if strings.TrimSpace(raw) == "" {
		return "", nil
	}
	return names.CleanText(raw)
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

// eraseReports takes the reports about a player too, as a reason may name them.
func (s *Service) eraseReports(ctx context.Context, id string) error {
	return errors.Join(s.reports.ShredAll(ctx, keyOf("*", "*", id, "*")), s.reports.ShredAll(ctx, keyOf("*", "*", "*", id)))
}
