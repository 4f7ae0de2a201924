package service

import (
	"context"
	"slices"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/play/export"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/listing"
	"hellapagos/internal/tournament/rules"
	"hellapagos/internal/tournament/texts"
)

// ownMessages of the longest fit one answer.
const ownMessages = 50

var ownQuery = rpc.Read[Question, export.Entry]{Name: "tournament-own"}

// Entries gives what the tournaments keep of a player, for their export.
func Entries(ctx context.Context, conn *bus.Conn, player string) ([]export.Entry, error) {
	tournaments, err := listing.Of(ctx, conn, player)
	entries := make([]export.Entry, len(tournaments))
	for i, id := range tournaments {
		for more := true; more && err == nil; {
			var part export.Entry
			part, err = Ask(ctx, conn, ownQuery, Question{Tournament: id, By: player, After: len(entries[i].Messages)})
			more, part.Messages = len(part.Messages) == ownMessages, append(entries[i].Messages, part.Messages...)
			entries[i] = part
		}
		if protocol.CodeOf(err) == protocol.Parked {
			err = nil
		}
	}
	return slices.DeleteFunc(entries, func(entry export.Entry) bool { return entry.Tournament == "" }), err
}

func (s *Service) own(ctx context.Context, q Question) (export.Entry, error) {
	entry := export.Entry{Tournament: q.Tournament}
	t, err := s.OpenFold(ctx, q.Tournament)
	if err != nil {
		return entry, err
	}
	var entrant rules.Entrant
	var messages []texts.Ref
	t.View(func(state *rules.State) {
		if entry.Entrant = state.NumberOf(q.By); entry.Entrant == 0 {
			return
		}
		entrant = *state.Entrant(entry.Entrant)
		if label := t.register.Label(entry.Entrant); entrant.Import != 0 {
			entry.RosterName, entry.Team, entry.Ref = label.Name, label.Team, label.Ref
		}
		for _, number := range entrant.Messages[min(q.After, len(entrant.Messages)):min(q.After+ownMessages, len(entrant.Messages))] {
			entry.Messages = append(entry.Messages, protocol.Announcement{Number: number, At: state.Audit[number-1].At})
			messages = append(messages, texts.OfLine(t.ID, state.Audit[number-1]))
		}
	})
	if entry.Entrant != 0 {
		entry.Answer, err = s.Texts.Answer(ctx, t.ID, entrant)
	}
	for i := 0; i < len(messages) && err == nil; i++ {
		entry.Messages[i].Text, err = t.load(ctx, func(*rules.State) texts.Ref { return messages[i] })
	}
	return entry, err
}
