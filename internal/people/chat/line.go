package chat

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/protocol"
)

// line is a message as it is stored, on the subject of its table.
type line struct {
	// ID counts one table's messages. A stream's sequence would tell of talk at other tables.
	ID     uint64    `json:"id"`
	Player string    `json:"player"`
	At     time.Time `json:"at"`
	// Command is a hash of the speaker and their command's ID, and Version is what it was answered with.
	Command string `json:"command"`
	Version int    `json:"version"`
	// Sealed is a person's words, under the key that their erasure destroys.
	Sealed []byte   `json:"sealed,omitempty"`
	Bot    *botLine `json:"bot,omitempty"`
}

type words struct {
	Text   string          `json:"text,omitempty"`
	Phrase protocol.Phrase `json:"phrase,omitempty"`
	About  string          `json:"about,omitempty"`
}

type botLine struct {
	Name string `json:"name"`
	words
}

func subjectOf(game string) string { return "chat." + game }

func decodeLine(message bus.Message) (line, error) {
	var l line
	if json.Unmarshal(message.Data, &l) != nil {
		return l, fmt.Errorf("chat message %d is damaged", message.Seq)
	}
	return l, nil
}

// open gives a line as readers see it, or account.ErrErased.
func (s *Service) open(ctx context.Context, l line) (protocol.Message, error) {
	if l.Bot != nil {
		return l.message(l.Bot.Name, l.Bot.words), nil
	}
	data, err := s.players.Unseal(ctx, l.Player, l.Sealed)
	if err != nil {
		return protocol.Message{}, err
	}
	var said words
	if json.Unmarshal([]byte(data), &said) != nil {
		return protocol.Message{}, fmt.Errorf("the words of chat message %d are damaged", l.ID)
	}
	name, err := s.players.Name(ctx, l.Player)
	return l.message(name, said), err
}

func (l line) message(name string, said words) protocol.Message {
	return protocol.Message{ID: l.ID, Player: l.Player, Name: name, Text: said.Text, Phrase: said.Phrase, About: said.About, At: l.At}
}

// asShownAt names a speaker as their seat does: by a roster's name, or by none if it is hidden. Whoever has
// handed a tournament's seat on is nameless too, as their own name may be the one that an organiser has hidden.
func asShownAt(table *protocol.View, message protocol.Message) protocol.Message {
	if seat, seated := table.Seat(message.Player); seated {
		message.Name = seat.Name
	} else if table.InTournament() {
		message.Name = ""
	}
	return message
}
