package tables

import (
	"context"

	"hellapagos/internal/domain"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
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

// notePresence ends a claim on the role of a host who has shown up.
func (m *Model) notePresence(ctx context.Context, shown presence) (none struct{}, _ error) {
	claimed := false
	err := m.partition.Peek(ctx, gameKey(shown.Game), func(fold *decider.Fold) error {
		state, _ := fold.State.(*domain.State)
		claimed = state.HostClaim != nil && state.Host() == shown.Player
		return nil
	})
	if err != nil || !claimed {
		return none, err
	}
	return none, m.partition.Bus.Post(aboutHost(shown.Game, protocol.KeepHost, shown.Player))
}

func aboutHost(game string, action protocol.CommandType, host string) bus.Command {
	return bus.GameCommand(game, "", protocol.Order{Command: protocol.Command{Type: action, Player: host}})
}

// reportPresence does not wait for the answer. The request is sent again until it has one, or times out.
func (r *Routes) reportPresence(game, player string) {
	conn := r.Gateway.Bus
	go func() {
		_, _ = presenceQuery.AskOwner(context.Background(), conn, conn.PartitionOf(game), presence{game, player})
	}()
}
