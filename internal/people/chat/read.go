package chat

import (
	"context"
	"errors"
	"strconv"
	"time"

	"hellapagos/internal/people/account"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
)

// maxPage keeps a page of the longest messages inside one answer.
const maxPage = 200

// Page is some of a table's messages, oldest first.
type Page struct {
	Messages []protocol.Message `json:"messages"`
	Next     string             `json:"next,omitempty" doc:"Send it as after, for more"`
}

type reading struct {
	Game   string `json:"game"`
	Reader string `json:"reader"`
	After  uint64 `json:"after"`
	Limit  int    `json:"limit"`
	// Latest stands in for After.
	Latest bool `json:"latest,omitempty"`
	// Allowed says that the gateway has seen that the reader may read, so an empty chat needs no look at the table.
	Allowed bool `json:"allowed,omitempty"`
}

var errPageFull = errors.New("the page is full")

func (s *Service) read(ctx context.Context, asked reading) (Page, error) {
	if asked.Allowed && ids.Valid(asked.Game) {
		if _, err := s.conn.Chat().Last(ctx, subjectOf(asked.Game)); errors.Is(err, bus.ErrNotFound) {
			return Page{Messages: []protocol.Message{}}, nil
		}
	}
	table, err := s.tables.View(ctx, asked.Game)
	if err != nil {
		return Page{}, err
	}
	if seat, seated := table.Seat(asked.Reader); (!seated || seat.Barred != "") && !table.OpenChat() {
		return Page{}, protocol.Refuse(protocol.NotSeated, "a private table's chat is for those seated there")
	}
	if asked.Latest {
		if asked.After, err = s.BeforeLatest(ctx, asked.Game, asked.Limit); err != nil {
			return Page{}, err
		}
	}
	page, err := s.PageFrom(ctx, asked.Game, table.ChatStart(asked.Reader), asked.After, asked.Limit)
	for i, message := range page.Messages {
		page.Messages[i] = asShownAt(&table, message)
	}
	return page, err
}

// Page gives up to 200 messages after a message ID. It is for the caller to check who asks.
func (s *Service) Page(ctx context.Context, game string, after uint64, limit int) (Page, error) {
	return s.PageFrom(ctx, game, time.Time{}, after, limit)
}

// PageFrom is a Page that leaves out what was said before a time.
func (s *Service) PageFrom(ctx context.Context, game string, start time.Time, after uint64, limit int) (Page, error) {
	limit = min(max(limit, 1), maxPage)
	page := Page{Messages: []protocol.Message{}}
	err := s.Each(ctx, game, after, func(message protocol.Message) error {
		if message.At.Before(start) {
			return nil
		}
		if len(page.Messages) == limit {
			page.Next = strconv.FormatUint(page.Messages[limit-1].ID, 10)
			return errPageFull
		}
		page.Messages = append(page.Messages, message)
		return nil
	})
	if errors.Is(err, errPageFull) {
		err = nil
	}
	return page, err
}

// Each visits a table's messages after a message ID, oldest first, leaving out those of erased
// and banned players. It is for the caller to check who asks.
func (s *Service) Each(ctx context.Context, game string, after uint64, visit func(protocol.Message) error) error {
	if !ids.Valid(game) {
		return errNoGame
	}
	seq, err := s.seqOf(ctx, game, after)
	if err != nil {
		return err
	}
	return s.conn.Chat().Read(ctx, subjectOf(game), seq, func(stored bus.Message) error {
		l, err := decodeLine(stored)
		if err != nil {
			return err
		}
		if banned, err := s.players.IsBanned(ctx, l.Player); err != nil || banned {
			return err
		}
		switch message, err := s.open(ctx, l); {
		case errors.Is(err, account.ErrErased):
			return nil
		case err != nil:
			return err
		default:
			return visit(message)
		}
	})
}

func (s *Service) seqOf(ctx context.Context, game string, id uint64) (uint64, error) {
	if id == 0 {
		return 0, nil
	}
	r := s.rooms.enter(game)
	defer s.rooms.leave(r)
	err := r.catchUp(ctx)
	return r.seqOf(id), err
}
