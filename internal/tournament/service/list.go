package service

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"hellapagos/internal/pipeline/bus"
	"hellapagos/internal/protocol"
)

const (
	summariesAtOnce = 8
	maxListings     = 10_000
)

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

// listOf adds to a list the keys that were written after its last.
func listOf(ctx context.Context, bucket bus.Bucket, pattern string, all []listed) ([]listed, error) {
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
}

func (p *publicList) forget() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.all = nil
}

// candidates are a player's tournaments, or the public ones for "", oldest first.
func (d *Desk) candidates(ctx context.Context, player string) (_ []listed, err error) {
	if player != "" {
		return listOf(ctx, d.index, player+".*", nil)
	}
	d.public.mu.Lock()
	defer d.public.mu.Unlock()
	d.public.all, err = listOf(ctx, d.publicIndex, "*", d.public.all)
	return d.public.all, err
}

func (d *Desk) list(ctx context.Context, q Question) (protocol.TournamentList, error) {
	all, err := d.candidates(ctx, q.By)
	if err != nil {
		return protocol.TournamentList{}, err
	}
	pager := newPager(q)
	var ids []string
	for _, entry := range slices.Backward(all) {
		if q.After != 0 && entry.position >= q.After {
			continue
		}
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
			found[i], err = Ask(ctx, d.conn, summary, Question{Tournament: id, By: q.By})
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
// It is kept until the log moves on, or a list would hold the books of finished events in memory for good.
func (d *Desk) summary(ctx context.Context, q Question) (*protocol.TournamentSummary, error) {
	key := q.Tournament + "." + q.By
	if kept, found := d.listings.Get(key); found {
		if last, err := d.conn.LastSeq(ctx, keyOf(q.Tournament)); err != nil || last == kept.seq {
			return kept.line, err
		}
	}
	var seq uint64
	found, err := read(ctx, d, q.Tournament, func(b *book) (*protocol.TournamentSummary, error) {
		s := b.state
		seq = b.fold.LastSeq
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
	if err == nil {
		d.listings.Add(key, listing{seq, found})
	}
	return found, err
}
