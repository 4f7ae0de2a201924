package director

import (
	"context"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/play/rounds"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/ballots"
	"hellapagos/internal/tournament/rules"
)

const gamesAtOnce = 16

// weighBallots adds to each score how its pairs of people voted.
func (r *run) weighBallots(ctx context.Context, scores []rules.GameScore) error {
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(gamesAtOnce)
	for i := range scores {
		score, g := &scores[i], r.games[scores[i].Place]
		if g == nil || !g.weighed || score.Seated == nil {
			continue
		}
		reads.Go(func() error {
			cast, err := rounds.Ballots(ctx, r.partition.Bus, g.id)
			switch {
			case err == nil:
				score.Ballots = ballots.Weigh(len(score.Seated), cast)
			case protocol.CodeOf(err) == protocol.Unavailable:
				return err
			}
			// A log that was pruned or can't be read gives no evidence, and its result still counts.
			return nil
		})
	}
	return reads.Wait()
}
