package director

import (
	"context"
	"errors"
	"sync"
	"time"

	"hellapagos/internal/play/rounds"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/ballots"
	"hellapagos/internal/tournament/rules"
)

// ballotsTimeout is how long a partition with no projector holds up the director's other work.
const ballotsTimeout = time.Second

var errUnweighed = errors.New("the ballots of some games could not be read")

// weighBallots adds to each score how its pairs of people voted. It sets apart those whose ballots are out of reach.
func (r *run) weighBallots(ctx context.Context, scores []rules.GameScore) (weighed, unweighed []rules.GameScore) {
	ctx, cancel := context.WithTimeout(ctx, ballotsTimeout)
	defer cancel()
	failures := make([]error, len(scores))
	var reads sync.WaitGroup
	for i := range scores {
		score, g := &scores[i], r.games[scores[i].Place]
		if g == nil || !g.weighed || score.Seated == nil {
			continue
		}
		reads.Go(func() {
			var cast []protocol.Round
			if cast, failures[i] = rounds.Ballots(ctx, r.partition.Bus, g.id); failures[i] == nil {
				score.Ballots = ballots.Weigh(len(score.Seated), cast)
			}
		})
	}
	reads.Wait()
	for i, score := range scores {
		// A log that was pruned or can't be read gives no evidence, and its result still counts.
		if protocol.CodeOf(failures[i]) == protocol.Unavailable {
			unweighed = append(unweighed, score)
		} else {
			weighed = append(weighed, score)
		}
	}
	return weighed, unweighed
}
