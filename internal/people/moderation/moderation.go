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
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/changes"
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
	// Describe is set by the process that answers moderators. It refuses an unknown tournament or season.
	Describe func(ctx context.Context, on sanction.Subject, id string) (Event, error)
}

// Event is a tournament or a season, as a moderator needs to know it.
type Event struct {
	Name     string          `json:"name"`
	Owner    protocol.Person `json:"owner"`
	Public   bool            `json:"public,omitempty" doc:"Its organiser has put it on the public list"`
	Official bool            `json:"official,omitempty" doc:"It is marked itself, or its series is"`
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
	// Reason is sealed with the reporter's key. If SealedTwice, that is sealed again with the reported
	// player's, as it may name them. So the erasure of either takes the words, and leaves the report.
	Reason      []byte `json:"reason"`
	SealedTwice bool   `json:"sealed_twice,omitempty"`
}

var (
	fileQuery         = rpc.Write[filing, struct{}]{Name: "report"}
	fileFromPageQuery = rpc.Write[filing, struct{}]{Name: "report-from-page"}
)

// Endpoints are the requests that the service answers.
func (s *Service) Endpoints() rpc.Service {
	return rpc.Service{
		fileQuery.By(s.fileAtTable), fileFromPageQuery.By(s.fileFromPage),
		casesQuery.By(s.cases), logQuery.By(s.readLog), actQuery.By(s.actAsModerator), subjectQuery.By(s.subject),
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
		_, err = s.Describe(ctx, sanction.Tournament, f.About)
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

func (s *Service) store(ctx context.Context, f filing, origin *protocol.Origin) error {
	reason, err := cleanReason(f.Reason)
	if err != nil {
		return err
	}
	report := storedReport{Round: origin.Round, Table: origin.Table, At: time.Now().UTC(), OfTournament: f.OfTournament, SealedTwice: !f.OfTournament}
	if report.Reason, err = s.players.Seal(ctx, f.By, reason); err != nil {
		return err
	}
	if report.SealedTwice {
		if report.Reason, err = s.players.Seal(ctx, f.About, string(report.Reason)); err != nil && !errors.Is(err, account.ErrErased) {
			return err
		}
	}
	data, _ := json.Marshal(report)
	defer changes.Publish(s.conn, changes.Moderation)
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
	err := s.chat.EachOf(ctx, f.Game, f.About, func(protocol.Message) error { return errFound })
	if errors.Is(err, errFound) {
		return nil
	}
	return cmp.Or(err, protocol.Refuse(protocol.NotFound, "that player neither sits nor spoke at this table"))
}

// eraseReports is for reports from formats 1 and 2, which only the reporter's key seals.
func (s *Service) eraseReports(ctx context.Context, id string) error {
	return s.reports.Each(ctx, keyOf("*", "*", "*", id), 0, func(key string, data []byte, _ uint64) error {
		var report storedReport
		if json.Unmarshal(data, &report) == nil && report.SealedTwice {
			return nil
		}
		report.Reason, report.SealedTwice = nil, true
		data, _ = json.Marshal(report)
		if err := s.reports.Shred(ctx, key); err != nil {
			return err
		}
		return s.reports.Put(ctx, key, data, max(time.Until(report.At.Add(retention)).Truncate(time.Second), time.Second))
	})
}
