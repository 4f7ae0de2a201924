package broadcast

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"hellapagos/internal/people/chat"
	"hellapagos/internal/protocol"
)

const linesOnAir = 50

// talk is the latest of a table's chat that is due and may be shown. It holds nothing newer.
type talk struct {
	// speakers sums up who could be shown, and under what name, when the lines were read.
	speakers string
	lines    []protocol.Message
	// after is the ID of the last message read, and next is when the one that it stopped at was said.
	after uint64
	next  time.Time
}

func (t *talk) draw(ctx context.Context, messages *chat.Service, table *protocol.View, shown extent) (json.RawMessage, error) {
	if speakers := speakersAt(table, shown.airing); speakers != t.speakers {
		*t = talk{speakers: speakers, lines: []protocol.Message{}}
	}
	if t.next.IsZero() || shown.isDue(t.next) {
		if err := t.catchUp(ctx, messages, table, shown); err != nil {
			return nil, err
		}
	}
	return json.Marshal(Talk{table.Game, t.lines})
}

func (t *talk) catchUp(ctx context.Context, messages *chat.Service, table *protocol.View, shown extent) error {
	t.next = time.Time{}
	err := messages.Each(ctx, table.Game, t.after, func(stored protocol.Message) error {
		if !shown.isDue(stored.At) {
			t.next = stored.At
			return errNotDue
		}
		t.after = stored.ID
		if message, allowed := shown.airing.Show(table, stored); allowed {
			t.lines = append(t.lines[max(0, len(t.lines)+1-linesOnAir):], message)
		}
		return nil
	})
	if errors.Is(err, errNotDue) {
		return nil
	}
	return err
}

func speakersAt(table *protocol.View, airing chat.Airing) string {
	var speakers []byte
	for _, seat := range table.Seats {
		speakers = fmt.Appendln(speakers, seat.Player, seat.Name, seat.Muted, seat.Barred, airing.MutedAt[seat.Player].UnixNano())
	}
	return string(speakers)
}
