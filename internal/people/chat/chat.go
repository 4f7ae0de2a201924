// Package chat keeps what is said at tables, apart from the log.
package chat

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"hellapagos/internal/people/account"
	"hellapagos/internal/people/names"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

// maxMessages is the most that one player may say at one table.
const maxMessages = 2000

// Tables is what chat needs of the tables.
type Tables interface {
	// View is what a spectator sees of a table now.
	View(ctx context.Context, game string) (protocol.View, error)
	// Announce sends a stored message to those who follow the table.
	Announce(game string, message protocol.Message) error
}

// Service runs beside the storage. Any number of them may run at once.
type Service struct {
	conn    *bus.Conn
	players *account.Directory
	tables  Tables
	rooms   *rooms
}

// New makes a service. It answers gateways once its Endpoints are served.
func New(conn *bus.Conn, players *account.Directory, tables Tables) *Service {
	return &Service{conn: conn, players: players, tables: tables, rooms: newRooms(conn.Chat())}
}

type post struct {
	Game    string           `json:"game"`
	Player  string           `json:"player"`
	Command protocol.Command `json:"command"`
}

var (
	sayQuery  = rpc.Write[post, int]{Name: "chat-say"}
	readQuery = rpc.Read[reading, Page]{Name: "chat-read"}

	errNoGame = protocol.Refuse(protocol.NotFound, "no such game")
)

// Endpoints are the requests that the service answers.
func (s *Service) Endpoints() rpc.Service {
	return rpc.Service{readQuery.By(s.read)}
}

// Look gives what a spectator sees of a table now.
type Look func(ctx context.Context, game string) (protocol.View, error)

// SayEndpoint is for the owner of a partition, which has its tables at hand.
func (s *Service) SayEndpoint(look Look) rpc.Endpoint {
	return sayQuery.By(func(ctx context.Context, p post) (int, error) { return s.say(ctx, p, look) })
}

// Say posts the say command of a seated person or bot, once for each command ID. It gives the
// table's version at the time, which chat does not change.
func Say(ctx context.Context, conn *bus.Conn, game, speaker string, command protocol.Command) (int, error) {
	if !ids.Valid(game) {
		return 0, errNoGame
	}
	if command.ID == "" {
		command.ID = ids.New()
	}
	return sayQuery.AskOwner(ctx, conn, conn.PartitionOf(game), post{game, speaker, command})
}

func (s *Service) say(ctx context.Context, p post, look Look) (int, error) {
	if !ids.Valid(p.Game) {
		return 0, errNoGame
	}
	r := s.rooms.enter(p.Game)
	defer s.rooms.leave(r)
	// The room is nearly always up to date. If it is not, the append fails.
	for caughtUp := false; ; caughtUp = true {
		// A retry gets its first answer, even if the speaker has died since.
		if version, said := r.versions[ids.Derive(p.Player, p.Command.ID)]; said {
			return version, nil
		}
		version, err := s.sayOnce(ctx, r, p, look)
		if err == nil || caughtUp && !errors.Is(err, bus.ErrConflict) {
			return version, err
		}
		if err := r.catchUp(ctx); err != nil {
			return 0, err
		}
	}
}

func (s *Service) sayOnce(ctx context.Context, r *room, p post, look Look) (int, error) {
	table, err := look(ctx, p.Game)
	if err != nil {
		return 0, err
	}
	seat, err := speakerAt(table, p.Player)
	if err != nil {
		return 0, err
	}
	said, err := wordsOf(table, p.Command)
	if err != nil {
		return 0, err
	}
	if r.counts[p.Player] >= maxMessages {
		return 0, protocol.Because("too_many_messages", "max", maxMessages).Refuse(protocol.TooLarge, "a player may post %d messages at one table", maxMessages)
	}
	l := line{ID: r.lastID() + 1, Player: p.Player, Command: ids.Derive(p.Player, p.Command.ID), Version: table.Version, At: time.Now().UTC()}
	if err := s.fill(ctx, &l, seat, said); err != nil {
		return 0, err
	}
	if err := r.append(ctx, l); err != nil {
		return 0, err
	}
	// The message is stored, so a reader who misses it here finds it among the earlier ones.
	if message, err := s.open(ctx, l); err == nil {
		_ = s.tables.Announce(p.Game, asShownAt(&table, message))
	}
	s.passToBots(&table, p.Player, said)
	return table.Version, nil
}

func (s *Service) fill(ctx context.Context, l *line, seat protocol.Seat, said words) (err error) {
	if seat.Bot {
		l.Bot = &botLine{Name: seat.Name, words: said}
		return nil
	}
	data, _ := json.Marshal(said)
	if l.Sealed, err = s.players.Seal(ctx, l.Player, string(data)); errors.Is(err, account.ErrErased) {
		return protocol.Refuse(protocol.Unauthenticated, "the player was erased")
	}
	return err
}

func speakerAt(table protocol.View, speaker string) (protocol.Seat, error) {
	seat, seated := table.Seat(speaker)
	switch {
	case !seated, seat.Barred != "":
		return seat, protocol.Refuse(protocol.NotSeated, "only those seated at a table may post there")
	case seat.Muted:
		return seat, protocol.Because("muted").Refuse(protocol.Forbidden, "an organiser has muted you in this tournament")
	case table.Playing() && seat.Status != protocol.Alive:
		return seat, protocol.Refuse(protocol.IllegalMove, "while the game runs, only the living may post")
	}
	return seat, nil
}

var (
	pointedPhrases = []protocol.Phrase{protocol.PhraseExpel, protocol.PhraseSuspect, protocol.PhraseThanks}
	plainPhrases   = []protocol.Phrase{
		protocol.PhraseHello, protocol.PhraseBuild, protocol.PhraseNeedWater, protocol.PhraseNeedFood,
		protocol.PhraseVoteNo, protocol.PhraseTrustMe, protocol.PhraseSorry, protocol.PhraseGoodGame,
	}
)

func wordsOf(table protocol.View, command protocol.Command) (words, error) {
	pointed := slices.Contains(pointedPhrases, command.Phrase)
	_, seated := table.Seat(command.Player)
	switch {
	case command.Phrase != "" && command.Text != "":
		return words{}, protocol.Refuse(protocol.Malformed, "say takes a text or a phrase, not both")
	case command.Phrase != "" && !pointed && !slices.Contains(plainPhrases, command.Phrase):
		return words{}, protocol.Refuse(protocol.Malformed, "the phrase is none of %v", slices.Concat(plainPhrases, pointedPhrases))
	case command.Player != "" && !pointed:
		return words{}, protocol.Refuse(protocol.Malformed, "only the phrases %v may be about a player", pointedPhrases)
	case command.Player != "" && !seated:
		return words{}, protocol.Refuse(protocol.Malformed, "the phrase is about someone who has no seat at this table")
	case command.Phrase != "":
		return words{Phrase: command.Phrase, About: command.Player}, nil
	}
	text, err := names.CleanText(command.Text)
	return words{Text: text}, err
}
