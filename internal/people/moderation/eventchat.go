package moderation

import (
	"cmp"
	"context"
	"errors"

	"hellapagos/internal/protocol"
)

// FileInEventChat reports someone who spoke in a tournament's own chat, to its organisers and the
// moderators. It is for the caller to check who asks.
func (s *Service) FileInEventChat(ctx context.Context, tournament, by, about, reason string) error {
	if about == by {
		return protocol.Refuse(protocol.Malformed, "a report is about another person")
	}
	err := s.chat.EachOf(ctx, tournament, about, func(protocol.Message) error { return errFound })
	if !errors.Is(err, errFound) {
		return cmp.Or(err, protocol.Refuse(protocol.NotFound, "that player has said nothing in this chat"))
	}
	return s.store(ctx, filing{By: by, About: about, Reason: reason}, &protocol.Origin{Tournament: tournament})
}
