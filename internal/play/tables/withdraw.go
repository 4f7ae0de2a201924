package tables

import (
	"context"
	"errors"
	"slices"
	"time"

	"hellapagos/internal/domain"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

const withdrawTimeout = 10 * time.Second

var seatedAtQuery = rpc.Read[string, []string]{Name: "seated-at"}

// Withdraw leaves every live table on behalf of a player who cannot come back, so that nobody
// waits for their moves, or for them as a host. It needs no coordinator to be up.
func Withdraw(ctx context.Context, conn *bus.Conn, player string) error {
	ctx, cancel := context.WithTimeout(ctx, withdrawTimeout)
	defer cancel()
	games, err := seatedAtQuery.AskOwners(ctx, conn, player)
	for _, game := range slices.Concat(games...) {
		err = errors.Join(err, conn.Post(aboutHost(game, protocol.PassHost, player)))
		err = errors.Join(err, conn.Post(bus.GameCommand(game, player, protocol.Order{Command: protocol.Command{Type: protocol.Leave}})))
	}
	return err
}

// seatedAt scans, as it is asked too rarely to be worth an index.
func (m *Model) seatedAt(ctx context.Context, player string) (games []string, _ error) {
	if err := m.partition.CatchUp(ctx); err != nil {
		return nil, err
	}
	m.partition.EachLive(func(fold *decider.Fold) {
		if state, isGame := fold.State.(*domain.State); isGame && !state.Finished() {
			if _, seated := state.SeatOf(player); seated {
				games = append(games, state.ID)
			}
		}
	})
	return games, nil
}
