// Package export gives a player what the service keeps of them, as one file.
package export

import (
	"context"
	"errors"
	"net/http"
	"time"

	"hellapagos/internal/people/account"
	"hellapagos/internal/people/chat"
	"hellapagos/internal/people/history"
	"hellapagos/internal/people/moderation"
	"hellapagos/internal/people/signin"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/gateway"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/play/mygames"
	"hellapagos/internal/play/push"
	"hellapagos/internal/protocol"
)

const (
	// An export reads every game of the player's.
	exportsPerSecond = 1.0 / 60
	exportBurst      = 5
	gamesAtOnce      = 200
	// linesAtOnce keeps a page of the longest messages inside one answer.
	linesAtOnce = 200
)

// File is the whole export.
type File struct {
	Player      Player               `json:"player"`
	Rating      protocol.RatedPlayer `json:"rating"`
	Games       []Game               `json:"games" doc:"Their moves are in each game's record"`
	Tournaments []Entry              `json:"tournaments"`
	Reports     []Report             `json:"reports" doc:"Those that the player made"`
}

// Entry is a tournament that the player has had a part in.
type Entry struct {
	Tournament string                  `json:"tournament"`
	Entrant    int                     `json:"entrant,omitempty"`
	RosterName string                  `json:"roster_name,omitempty"`
	Team       string                  `json:"team,omitempty"`
	Ref        string                  `json:"ref,omitempty"`
	Answer     string                  `json:"answer,omitempty"`
	Messages   []protocol.Announcement `json:"messages,omitempty" doc:"The organisers' to the player"`
	Chat       []protocol.Message      `json:"chat,omitempty" doc:"What the player said in the event's chat"`
}

// Report is a complaint of the player's. It names whom it is about by ID alone.
type Report struct {
	Game       string    `json:"game,omitempty"`
	Tournament string    `json:"tournament,omitempty"`
	About      string    `json:"about,omitempty"`
	Reason     string    `json:"reason"`
	At         time.Time `json:"at"`
}

// Entries is the tournaments' part of an export, less the chat.
type Entries func(ctx context.Context, conn *bus.Conn, player string) ([]Entry, error)

// Player is the account itself.
type Player struct {
	ID            string          `json:"id"`
	Name          string          `json:"name"`
	FirstName     string          `json:"first_name" doc:"The name that they signed up with"`
	Created       time.Time       `json:"created,omitzero" doc:"To the hour"`
	SignIns       []signin.Method `json:"sign_ins"`
	Keys          []protocol.Key  `json:"keys,omitempty"`
	PushEndpoints []string        `json:"push_endpoints,omitempty" doc:"Where their browsers are sent pushes"`
	Moderator     bool            `json:"moderator,omitempty"`
	NameHidden    bool            `json:"name_hidden,omitempty"`
	Banned        bool            `json:"banned,omitempty"`
	BannedUntil   time.Time       `json:"banned_until,omitzero"`
	BanReason     string          `json:"ban_reason,omitempty"`
}

// Game is a table, with what the player said there.
type Game struct {
	mygames.Game
	Chat []protocol.Message `json:"chat,omitempty"`
}

type linesQuestion struct {
	Game   string `json:"game"`
	Player string `json:"player"`
	Skip   int    `json:"skip"`
}

type reportsQuestion struct {
	Player string `json:"player"`
	After  string `json:"after"`
}

var (
	playerQuery  = rpc.Read[string, Player]{Name: "export-player"}
	reportsQuery = rpc.Read[reportsQuestion, moderation.Page]{Name: "export-reports"}
	linesQuery   = rpc.Read[linesQuestion, []protocol.Message]{Name: "export-chat"}
)

// Service runs beside the storage.
type Service struct {
	Players *account.Directory
	SignIns *signin.Store
	Chat    *chat.Service
	Reports *moderation.Service
	Pushes  *push.Service
}

// Endpoints answer the gateways.
func (s Service) Endpoints() rpc.Service {
	return rpc.Service{playerQuery.By(s.player), linesQuery.By(s.lines), reportsQuery.By(s.reports)}
}

func (s Service) player(ctx context.Context, id string) (Player, error) {
	found, unread := s.Players.Existing(ctx, id)
	first, unnamed := s.Players.FirstName(ctx, id)
	methods, unlisted := s.SignIns.List(ctx, id)
	keys, unopened := s.Players.Keys(ctx, id)
	endpoints, unsent := s.Pushes.EndpointsOf(ctx, id)
	return Player{
		ID: id, Name: found.Name, FirstName: first, Created: found.Created, SignIns: methods, Keys: keys, Moderator: found.Moderator,
		NameHidden: found.NameHidden, Banned: found.IsBanned(), BannedUntil: found.BannedUntil, BanReason: found.BanReason, PushEndpoints: endpoints,
	}, errors.Join(unread, unnamed, unlisted, unopened, unsent)
}

func (s Service) lines(ctx context.Context, asked linesQuestion) ([]protocol.Message, error) {
	lines, err := s.Chat.LinesOf(ctx, asked.Game, asked.Player)
	lines = lines[min(asked.Skip, len(lines)):]
	return lines[:min(linesAtOnce, len(lines))], err
}

func (s Service) reports(ctx context.Context, asked reportsQuestion) (moderation.Page, error) {
	return s.Reports.Page(ctx, moderation.Scope{By: asked.Player}, asked.After, linesAtOnce)
}

// Mount adds the route.
func Mount(gw *gateway.Gateway, entriesOf Entries) {
	exports := gw.NewLimiter(exportsPerSecond, exportBurst)
	gateway.Handle(gw, gateway.Route{
		Name: "export-me", Method: http.MethodGet, Path: "/v1/me/export", SignedIn: true, EvenIfBanned: true,
		Summary: "The caller's account, rating, games, tournaments, chat and reports",
	}, func(ctx context.Context, caller gateway.Caller, _ *struct{}) (*gateway.Reply[File], error) {
		if err := exports.Allow(caller.ID); err != nil {
			return nil, err
		}
		player, unread := playerQuery.Ask(ctx, gw.Bus, caller.ID)
		rated, unrated := history.PageOf(ctx, gw.Bus, caller.ID)
		games, unlisted := gamesOf(ctx, gw.Bus, caller.ID)
		reports, unreported := reportsOf(ctx, gw.Bus, caller.ID)
		entries, err := entriesOf(ctx, gw.Bus, caller.ID)
		for i := 0; i < len(entries) && err == nil; i++ {
			entries[i].Chat, err = chatIn(ctx, gw.Bus, entries[i].Tournament, caller.ID)
		}
		return gateway.Answer(File{player, rated.RatedPlayer, games, entries, reports}, errors.Join(unread, unrated, unlisted, unreported, err))
	})
}

func reportsOf(ctx context.Context, conn *bus.Conn, player string) ([]Report, error) {
	reports := []Report{}
	for asked := (reportsQuestion{Player: player}); ; {
		page, err := reportsQuery.Ask(ctx, conn, asked)
		for _, r := range page.Reports {
			reports = append(reports, Report{r.Game, r.Tournament, r.About.Player, r.Reason, r.At})
		}
		if err != nil || page.Next == "" {
			return reports, err
		}
		asked.After = page.Next
	}
}

func gamesOf(ctx context.Context, conn *bus.Conn, player string) ([]Game, error) {
	games := []Game{}
	for asked := (mygames.Question{Limit: gamesAtOnce}); ; {
		page, err := mygames.List(ctx, conn, player, asked)
		for i := 0; err == nil && i < len(page.Games); i++ {
			game := Game{Game: page.Games[i]}
			game.Opponents = nil // The file is about its player alone.
			game.Chat, err = chatAt(ctx, conn, game.Game, player)
			games = append(games, game)
		}
		if err != nil || page.Next == "" {
			return games, err
		}
		asked.After = page.Next
	}
}

func chatAt(ctx context.Context, conn *bus.Conn, game mygames.Game, player string) ([]protocol.Message, error) {
	// People talk on for a while after a game.
	if game.Phase == protocol.PhaseOver && time.Since(game.At) > 2*bus.ChatRetention {
		return nil, nil
	}
	return chatIn(ctx, conn, game.ID, player)
}

func chatIn(ctx context.Context, conn *bus.Conn, room, player string) (lines []protocol.Message, _ error) {
	for {
		more, err := linesQuery.Ask(ctx, conn, linesQuestion{room, player, len(lines)})
		lines = append(lines, more...)
		if err != nil || len(more) < linesAtOnce {
			return lines, err
		}
	}
}
