package desk

import (
	"context"
	"errors"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/bus"
	"hellapagos/internal/protocol"
)

const summariesAtOnce = 8

// note puts a tournament on a player's list. It comes before the command that gives them a part
// in it, so that an erasure misses none. The list checks each against its log.
func (d *Desk) note(ctx context.Context, player, id string) error {
	return createOnce(ctx, d.index, player+"."+id, nil)
}

// createOnce leaves a key that exists as it is.
func createOnce(ctx context.Context, bucket bus.Bucket, key string, value []byte) error {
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

func listOf(ctx context.Context, bucket bus.Bucket, pattern string) (all []listed, err error) {
	err = bucket.Each(ctx, pattern, 0, func(key string, _ []byte, revision uint64) error {
		all = append(all, listed{key[strings.LastIndexByte(key, '.')+1:], int(revision)})
		return nil
	})
	return all, err
}

func (d *Desk) list(ctx context.Context, q Question) (protocol.TournamentList, error) {
	bucket, pattern := d.publicIndex, "*"
	if q.By != "" {
		bucket, pattern = d.index, q.By+".*"
	}
	all, err := listOf(ctx, bucket, pattern)
	if err != nil {
		return protocol.TournamentList{}, err
	}
	pager, found := newPager(q), make([]*protocol.TournamentSummary, len(all))
	var asks errgroup.Group
	asks.SetLimit(summariesAtOnce)
	for i, entry := range slices.Backward(all) {
		if (q.After == 0 || entry.position < q.After) && pager.takes(entry.position) {
			asks.Go(func() (err error) {
				found[i], err = Ask(ctx, d.conn, summary, Question{Tournament: entry.id, By: q.By})
				return err
			})
		}
	}
	err = asks.Wait()
	page := protocol.TournamentList{Tournaments: []protocol.TournamentSummary{}, Next: pager.next}
	for _, one := range slices.Backward(found) {
		if one != nil {
			page.Tournaments = append(page.Tournaments, *one)
		}
	}
	return page, err
}

// summary is nil for a tournament that doesn't belong on the list: By's, or else the public one.
func (d *Desk) summary(ctx context.Context, q Question) (*protocol.TournamentSummary, error) {
	found, err := read(ctx, d, q.Tournament, func(b *book) (*protocol.TournamentSummary, error) {
		s := b.state
		if belongs := (q.By == "" && s.Plan.Public) || s.IsOrganiser(q.By) || s.NumberOf(q.By) != 0; !belongs {
			return nil, nil
		}
		name, err := b.publicWords(ctx, s.Named)
		return &protocol.TournamentSummary{
			ID: b.id, Name: name, Status: s.Status, Entry: s.Plan.Entry, Entrants: s.Census.Listed, StartsAt: s.Plan.StartsAt, Created: s.Created,
		}, err
	})
	if errors.Is(err, errNoTournament) || errors.Is(err, errUnreadable) {
		return nil, nil
	}
	return found, err
}
