package mygames

import (
	"cmp"
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/people/account"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
)

const (
	// labelsTimeout keeps a tournament that is slow to open from holding up the list.
	labelsTimeout = time.Second
	labelsAtOnce  = 8
)

var namesQuery = rpc.Read[[]Game, []Game]{Name: "opponents-names"}

// Names gives opponents the names that their tables show.
type Names struct {
	Players *account.Directory
	Labels  func(context.Context, *protocol.Origin) (protocol.SeatLabels, error)
}

// Endpoints answer the gateways.
func (n Names) Endpoints() rpc.Service { return rpc.Service{namesQuery.By(n.fill)} }

func (n Names) fill(ctx context.Context, games []Game) ([]Game, error) {
	var players []string
	for _, game := range games {
		for _, opponent := range game.Opponents {
			if opponent.Name == "" {
				players = append(players, opponent.Player)
			}
		}
	}
	own, err := n.Players.Names(ctx, players)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, labelsTimeout)
	defer cancel()
	var reads errgroup.Group
	reads.SetLimit(labelsAtOnce)
	for i := range games {
		reads.Go(func() error {
			labels, err := n.Labels(ctx, games[i].Origin)
			if err != nil {
				games[i].Opponents = nil // An organiser may have hidden one of the names.
			}
			for seat, opponent := range games[i].Opponents {
				games[i].Opponents[seat].Name = labels[opponent.Player].Shown(cmp.Or(opponent.Name, own[opponent.Player]))
			}
			return nil
		})
	}
	return games, reads.Wait()
}
