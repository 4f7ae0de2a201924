package director

import (
	"context"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/domain/view"
	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/ballots"
	"hellapagos/internal/tournament/rules"
)

const logsAtOnce = 16

// weighBallots adds to each score how its pairs of people voted, which only the game's own log tells.
func (r *run) weighBallots(ctx context.Context, scores []rules.GameScore) error {
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(logsAtOnce)
	for i := range scores {
		score, g := &scores[i], r.games[scores[i].Place]
		if g == nil || !g.weighed || score.Seated == nil {
			continue
		}
		reads.Go(func() error {
			log, err := r.partition.Bus.Log(ctx, decider.Key{Kind: decider.Game, ID: g.id})
			if err != nil && protocol.CodeOf(err) == protocol.Unavailable {
				return err
			}
			// A log that was pruned or can't be read gives no evidence, and its result still counts.
			if rounds, err := view.Review(g.id, log); err == nil {
				score.Ballots = ballots.Weigh(len(score.Seated), rounds)
			}
			return nil
		})
	}
	return reads.Wait()
}
