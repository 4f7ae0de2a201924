package chat

import (
	"context"
	"errors"
	"sync"
	"time"

	"hellapagos/internal/people/account"
	"hellapagos/internal/people/names"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
)

// Post is a person's text for a room that is no table's, such as an event's. ID makes a retry safe.
type Post struct {
	Room, Player, ID, Text string
}

// Post stores a text once for each ID, if admit lets it. A retry is not put to admit again. Page and Each read the room.
func (s *Service) Post(ctx context.Context, p Post, admit func() error) (protocol.Message, error) {
	text, err := names.CleanText(p.Text)
	if err != nil {
		return protocol.Message{}, err
	}
	r := s.rooms.enter(p.Room)
	defer s.rooms.leave(r)
	admit = sync.OnceValue(admit)
	for {
		l, err := s.postOnce(ctx, r, p, words{Text: text}, admit)
		if err == nil {
			return s.open(ctx, l)
		}
		if !errors.Is(err, bus.ErrConflict) {
			return protocol.Message{}, err
		}
	}
}

func (s *Service) postOnce(ctx context.Context, r *room, p Post, said words, admit func() error) (line, error) {
	if err := r.catchUp(ctx); err != nil {
		return line{}, err
	}
	l := line{ID: r.lastID() + 1, Player: p.Player, Command: ids.Derive(p.Player, p.ID), At: time.Now().UTC()}
	// With no table to have a version, a line is answered with its own ID.
	l.Version = int(l.ID) //nolint:gosec // a count of messages
	if id, posted := r.versions[l.Command]; posted {
		stored, err := r.stream.Next(ctx, r.subject, r.seqOf(uint64(id-1))) //nolint:gosec // IDs count from 1
		if err != nil {
			return l, err
		}
		return decodeLine(stored)
	}
	if r.counts[p.Player] >= maxMessages {
		return l, protocol.Because("too_many_messages", "max", maxMessages).Refuse(protocol.TooLarge, "a player may post %d messages in one chat", maxMessages)
	}
	if err := admit(); err != nil {
		return l, err
	}
	if err := s.fill(ctx, &l, protocol.Seat{}, said); err != nil {
		return l, err
	}
	return l, r.append(ctx, l)
}

// BeforeLatest is the message ID after which a room's last few messages follow.
func (s *Service) BeforeLatest(ctx context.Context, room string, count int) (uint64, error) {
	r := s.rooms.enter(room)
	defer s.rooms.leave(r)
	err := r.catchUp(ctx)
	if before := len(r.places) - min(count, maxPage) - 1; before >= 0 {
		return r.places[before].id, err
	}
	return 0, err
}

// EachOf is Each for one speaker. It opens nobody else's words, of which a crowd's room has many.
func (s *Service) EachOf(ctx context.Context, room, player string, visit func(protocol.Message) error) error {
	if !ids.Valid(room) {
		return errNoGame
	}
	err := s.conn.Chat().Read(ctx, subjectOf(room), 0, func(stored bus.Message) error {
		l, err := decodeLine(stored)
		if err != nil || l.Player != player {
			return err
		}
		message, err := s.open(ctx, l)
		if err != nil {
			return err
		}
		return visit(message)
	})
	if errors.Is(err, account.ErrErased) {
		return nil
	}
	return err
}
