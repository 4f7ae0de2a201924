package frames

import (
	"context"
	"encoding/json"
	"time"

	fastjson "github.com/go-json-experiment/json/v1"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/ids"
	"hellapagos/internal/protocol"
)

// askTimeout is short, so that a handler does not hold its slot for as long as a partition is down.
const askTimeout = 5 * time.Second

var errNoGame = protocol.Refuse(protocol.NotFound, "no such game")

func ask(ctx context.Context, conn *bus.Conn, question Question) (*Frame, error) {
	if !ids.Valid(question.Game) {
		return nil, errNoGame
	}
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	return Current.AskOwner(ctx, conn, conn.PartitionOf(question.Game), question)
}

// View is what a spectator sees of a table as it stands in the log now.
func View(ctx context.Context, conn *bus.Conn, game string) (view protocol.View, err error) {
	frame, err := ask(ctx, conn, Question{Game: game, PublicOnly: true})
	if err == nil {
		err = fastjson.Unmarshal(frame.Public, &view)
	}
	return view, err
}

// Tables implements chat.Tables.
type Tables struct{ Bus *bus.Conn }

// View is the package's View.
func (t Tables) View(ctx context.Context, game string) (protocol.View, error) {
	return View(ctx, t.Bus, game)
}

// Announce sends a stored message to the gateways that follow the table.
func (t Tables) Announce(game string, message protocol.Message) error {
	data, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return topic.Publish(t.Bus, game, append([]byte{tagChat}, data...))
}
