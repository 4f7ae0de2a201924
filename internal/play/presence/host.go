// Package presence tells a table what its log cannot know: that its host has shown up, or that a player will never come back.
package presence

import (
	"context"

	"hellapagos/internal/domain"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/projector"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

type presence struct {
	Game   string `json:"game"`
	Player string `json:"player"`
}

// presenceQuery says that a player has shown up at a table in a way that no log holds: by a stream, a
// request for the view, or chat. It goes through a projector, as a gateway may not speak for the service.
var presenceQuery = rpc.Write[presence, struct{}]{Name: "table-presence"}

type tables struct{ partition *projector.Partition }

// Serve is a projector.Worker.
func Serve(ctx context.Context, partition *projector.Partition) error {
	t := tables{partition}
	return rpc.Service{presenceQuery.By(t.notePresence), seatedAtQuery.By(t.seatedAt)}.RunOwner(ctx, partition.Bus, partition.Number)
}

// notePresence ends a claim on the role of a host who has shown up.
func (t tables) notePresence(ctx context.Context, shown presence) (none struct{}, _ error) {
	claimed := false
	err := t.partition.Peek(ctx, decider.GameKey(shown.Game), func(fold *decider.Fold) error {
		state, _ := fold.State.(*domain.State)
		claimed = state.HostClaim != nil && state.Host() == shown.Player
		return nil
	})
	if err != nil || !claimed {
		return none, err
	}
	return none, t.partition.Bus.Post(aboutHost(shown.Game, protocol.KeepHost, shown.Player))
}

func aboutHost(game string, action protocol.CommandType, host string) bus.Command {
	return bus.GameCommand(game, "", protocol.Order{Command: protocol.Command{Type: action, Player: host}})
}

// Report says that a player has shown up. It does not wait for the answer. The request is sent again until it has one, or times out.
func Report(conn *bus.Conn, game, player string) {
	go func() {
		_, _ = presenceQuery.AskOwner(context.Background(), conn, conn.PartitionOf(game), presence{game, player})
	}()
}
