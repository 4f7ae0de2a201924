package service

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/pipeline/decider"
	"hellapagos/internal/pipeline/rpc"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

const (
	// A list's cursor is a revision of its index for a tournament that has ended, and else livePositions
	// plus a place in the order.
	livePositions = 1 << 50
	timingsAtOnce = 1000
	// overdue is how long after its start time a tournament that never started still counts as upcoming.
	overdue = time.Hour
)

// timing is what places a tournament in a list. Status is empty if it cannot be read.
type timing struct {
	ID     string                    `json:"id"`
	Status protocol.TournamentStatus `json:"status"`
	Start  time.Time                 `json:"start,omitzero"`
}

var timingsQuery = rpc.Read[[]string, []timing]{Name: "tournament-timings"}

// startOf is when a tournament started, or is to.
func startOf(state *rules.State) *time.Time {
	if len(state.Rounds) > 0 {
		return new(state.Rounds[0].Began)
	}
	return state.Plan.StartsAt
}

// timings reads no names, and notes the tournaments that have ended, so that no list asks about them again.
func (s *Service) timings(ctx context.Context, tournaments []string) ([]timing, error) {
	found := make([]timing, len(tournaments))
	for i, id := range tournaments {
		var ended bool
		found[i].ID = id
		err := s.partition.Peek(ctx, keyOf(id), func(fold *decider.Fold) error {
			state, _ := fold.State.(*rules.State)
			ended, found[i].Status, found[i].Start = state.Ended(), state.Status, *cmp.Or(startOf(state), &time.Time{})
			return nil
		})
		if protocol.CodeOf(err) == protocol.Unavailable {
			return nil, err
		}
		if ended {
			_ = s.endedIndex.Put(ctx, id, nil, 0) // Without it, the next list only asks again.
		}
	}
	return found, nil
}

// group is the part of a list that a tournament stands in.
type group int

const (
	groupRunning group = iota
	groupScheduled
	groupUnscheduled
	groupOverdue
	groupEnded
)

func (t timing) group(now time.Time) group {
	switch {
	case t.Status == protocol.TournamentRunning || t.Status == protocol.TournamentPaused:
		return groupRunning
	case t.Status != protocol.TournamentOpen:
		return groupEnded
	case t.Start.IsZero():
		return groupUnscheduled
	case now.Sub(t.Start) > overdue:
		return groupOverdue
	}
	return groupScheduled
}

// inOrder puts running tournaments first and then upcoming ones, by their start, and the rest newest first.
func (s *Service) inOrder(ctx context.Context, all []listed, upcomingOnly bool) (live, ended []listed, _ error) {
	timings, err := s.timingsOf(ctx, all)
	if err != nil {
		return nil, nil, err
	}
	now := time.Now()
	for _, entry := range slices.Backward(all) {
		switch group := timings[entry.id].group(now); {
		case upcomingOnly && group >= groupOverdue:
		case group == groupEnded:
			ended = append(ended, entry)
		default:
			live = append(live, entry)
		}
	}
	slices.SortStableFunc(live, func(a, b listed) int {
		one, other := timings[a.id], timings[b.id]
		return cmp.Or(cmp.Compare(one.group(now), other.group(now)), one.Start.Compare(other.Start))
	})
	for i := range live {
		live[i].position = livePositions + i + 1
	}
	return live, ended, nil
}

// timingsOf asks each partition about those that are not known to have ended.
func (s *Service) timingsOf(ctx context.Context, all []listed) (map[string]timing, error) {
	byPartition := map[int][]string{}
	s.public.mu.Lock()
	err := s.endedIndex.Each(ctx, "*", s.public.endedRevision, func(id string, _ []byte, revision uint64) error {
		s.public.ended[id], s.public.endedRevision = true, revision
		return nil
	})
	for _, entry := range all {
		if !s.public.ended[entry.id] {
			partition := s.conn.PartitionOf(entry.id)
			byPartition[partition] = append(byPartition[partition], entry.id)
		}
	}
	s.public.mu.Unlock()
	var asks errgroup.Group
	var answers []*[]timing
	for partition, tournaments := range byPartition {
		for some := range slices.Chunk(tournaments, timingsAtOnce) {
			answer := new([]timing)
			answers = append(answers, answer)
			asks.Go(func() (err error) {
				*answer, err = timingsQuery.AskOwner(ctx, s.conn, partition, some)
				return err
			})
		}
	}
	err = errors.Join(err, asks.Wait())
	timings := map[string]timing{}
	for _, answer := range answers {
		for _, one := range *answer {
			timings[one.ID] = one
		}
	}
	return timings, err
}
