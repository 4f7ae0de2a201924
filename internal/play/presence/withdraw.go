package presence

import (
	"context"
	"errors"
	"slices"
	"time"

	"hellapagos/internal/domain"
	"hellapagos/internal/people/account"
	"hellapagos/internal/people/sanction"
	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/reactor"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

const withdrawTimeout = 10 * time.Second

var seatedAtQuery = rpc.Read[string, []string]{Name: "seated-at"}

// Handlers take a banned or erased player from their tables.
func Handlers(conn *bus.Conn) []reactor.Handler {
	isBan := func(line *sanction.Acted) bool { return line.Action == sanction.Ban }
	return []reactor.Handler{
		account.OnErasure("seats", func(ctx context.Context, player string) error { return withdraw(ctx, conn, player) }),
		reactor.When("unseat-banned", isBan, func(ctx context.Context, ban reactor.Cause[*sanction.Acted]) error {
			if log, err := sanction.Read(ctx, conn, ban.ID); err != nil || !log.IsBanned() {
				return err
			}
			return withdraw(ctx, conn, ban.ID)
		}),
	}
}

// withdraw leaves every live table on behalf of a player who cannot come back, so that nobody
// waits for their moves, or for them as a host.
func withdraw(ctx context.Context, conn *bus.Conn, player string) error {
	ctx, cancel := context.WithTimeout(ctx, withdrawTimeout)
	defer cancel()
	games, err := seatedAtQuery.AskOwners(ctx, conn, player)
	for _, game := range slices.Concat(games...) {
		leave := bus.GameCommand(game, player, protocol.Order{Command: protocol.Command{Type: protocol.Leave}})
		for _, command := range []bus.Command{aboutHost(game, protocol.PassHost, player), leave} {
			_, failed := conn.Send(ctx, command)
			err = errors.Join(err, protocol.UnlessRefused(failed))
		}
	}
	return err
}

// seatedAt scans, as it is asked too rarely to be worth an index.
func (t tables) seatedAt(ctx context.Context, player string) (games []string, _ error) {
	if err := t.partition.CatchUp(ctx); err != nil {
		return nil, err
	}
	t.partition.EachLive(func(fold *decider.Fold) {
		if state, isGame := fold.State.(*domain.State); isGame && !state.Finished() {
			if _, seated := state.SeatOf(player); seated {
				games = append(games, state.ID)
			}
		}
	})
	return games, nil
}
