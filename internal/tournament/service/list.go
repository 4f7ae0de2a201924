package service

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/pipeline/vault"
	"hellapagos/internal/protocol"
	"hellapagos/internal/tournament/rules"
)

const (
	summariesAtOnce = 8
	maxListings     = 1000
)

// note puts a tournament on a player's list. It comes before the command that gives them a part
// in it, so that an erasure misses none. The list checks each against its log.
func (s *Service) note(ctx context.Context, player, id string) error {
	return createOnce(ctx, s.index, player+"."+id, nil)
}

// createOnce leaves a key that exists as it is.
func createOnce(ctx context.Context, bucket vault.Bucket, key string, value []byte) error {
	err := bucket.Create(ctx, key, value, 0)
	if errors.Is(err, bus.ErrConflict) {
		// The rival write may only be in flight, and could still fail.
		_, _, err = bucket.Get(ctx, key)
	}
	return err
}

type listed struct {
	id       string
	position int
}

// listOf adds to a list the keys that were written after its last.
func listOf(ctx context.Context, bucket vault.Bucket, pattern string, all []listed) ([]listed, error) {
	var after uint64
	if len(all) > 0 {
		after = uint64(all[len(all)-1].position)
	}
	err := bucket.Each(ctx, pattern, after, func(key string, _ []byte, revision uint64) error {
		all = append(all, listed{key[strings.LastIndexByte(key, '.')+1:], int(revision)})
		return nil
	})
	return all, err
}

// publicList is the public index as far as it has been read, so that a page doesn't cost all of it.
type publicList struct {
	mu  sync.Mutex
	all []listed
	// ended is the index of ended tournaments, public or not, up to endedRevision.
	ended         map[string]bool
	endedRevision uint64
}

// candidates are a player's tournaments, or the public ones for "", oldest first.
func (s *Service) candidates(ctx context.Context, player string) (_ []listed, err error) {
	if player != "" {
		return listOf(ctx, s.index, player+".*", nil)
	}
	s.public.mu.Lock()
	defer s.public.mu.Unlock()
	s.public.all, err = listOf(ctx, s.publicIndex, "*", s.public.all)
	return s.public.all, err
}

func (s *Service) list(ctx context.Context, q Question) (protocol.TournamentList, error) {
	all, err := s.candidates(ctx, q.By)
	if err != nil {
		return protocol.TournamentList{}, err
	}
	live, ended, err := s.inOrder(ctx, all, q.Upcoming)
	if err != nil {
		return protocol.TournamentList{}, err
	}
	switch {
	case q.After >= livePositions:
		live = live[min(q.After-livePositions, len(live)):]
	case q.After > 0:
		live, ended = nil, slices.DeleteFunc(ended, func(entry listed) bool { return entry.position >= q.After })
	}
	pager := newPager(q)
	var ids []string
	for _, entry := range slices.Concat(live, ended) {
		if !pager.takes(entry.position) {
			break
		}
		ids = append(ids, entry.id)
	}
	found := make([]*protocol.TournamentSummary, len(ids))
	var asks errgroup.Group
	asks.SetLimit(summariesAtOnce)
	for i, id := range ids {
		asks.Go(func() (err error) {
			found[i], err = Ask(ctx, s.conn, summary, Question{Tournament: id, By: q.By})
			return err
		})
	}
	err = asks.Wait()
	page := protocol.TournamentList{Tournaments: []protocol.TournamentSummary{}, Next: pager.next}
	for _, one := range found {
		if one != nil {
			page.Tournaments = append(page.Tournaments, *one)
		}
	}
	return page, err
}

// listing is a tournament's line in one list, as of a record of its log.
type listing struct {
	seq  uint64
	line *protocol.TournamentSummary
}

// summary is nil for a tournament that doesn't belong on the list: By's, or else the public one.
// It is kept until the log moves on, or a list would hold finished tournaments in memory for good.
func (s *Service) summary(ctx context.Context, q Question) (*protocol.TournamentSummary, error) {
	if q.By == "" {
		if unlisted, err := s.moderation.IsUnlisted(ctx, q.Tournament); err != nil || unlisted {
			return nil, err
		}
	}
	key := q.Tournament + "." + q.By
	if kept, found := s.listings.GetIfPresent(key); found {
		if last, err := s.conn.LastSeq(ctx, keyOf(q.Tournament)); err != nil || last == kept.seq {
			return kept.line, err
		}
	}
	t, err := s.Open(ctx, q.Tournament)
	if code := protocol.CodeOf(err); code == protocol.NotFound || code == protocol.Parked {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var fresh listing
	var named int
	t.View(func(state *rules.State) {
		fresh.seq, named = t.fold.LastSeq, state.Named
		if (q.By == "" && state.Plan.Public) || state.IsOrganiser(q.By) || state.NumberOf(q.By) != 0 {
			fresh.line = new(summaryOf(state))
		}
	})
	if fresh.line != nil {
		fresh.line.Name, err = t.Text(ctx, named)
	}
	if err == nil {
		s.listings.Set(key, fresh)
	}
	return fresh.line, err
}

// summaryOf has no name yet.
func summaryOf(state *rules.State) protocol.TournamentSummary {
	return protocol.TournamentSummary{
		ID: state.ID, Status: state.Status, Entry: state.Plan.Entry, Entrants: state.Census.Listed, StartsAt: state.Plan.StartsAt, Created: state.Created,
	}
}
